#pragma once

#include "models/fabric/slots/event_fifo.h"
#include "models/fabric/slots/parser.h"
#include "models/fabric/slots/slot_bank.h"
#include "models/tlm/inlet.h"

namespace obu {

/// Takes secured messages off the wide BusNoC, parses them and puts them into slots.
class FrameInterface : public Inlet {
public:
    Probe<Activity> activity;

    FrameInterface(const sc_core::sc_module_name& name, double clock_mhz, const Parser& parser,
                   SlotBank& slots, EventFifo& events);

private:
    SimTime begin(const Message& message, SimTime start) override;
    void end(Message& message) override;
    void abandon(Message& message) override;

    Clock clock_;
    const Parser& parser_;
    SlotBank& slots_;
    EventFifo& events_;
    Descriptor descriptor_;
};

/// Takes the IPM's requests off the small BusNoC. The header of an own message is written as its bytes come
/// in.
class RequestInterface : public Inlet {
public:
    RequestInterface(const sc_core::sc_module_name& name, Parser& parser, SlotBank& slots, EventFifo& events);

private:
    SimTime begin(const Message& /*message*/, SimTime /*start*/) override { return {}; }
    void end(Message& message) override;
    void abandon(Message& message) override;

    Parser& parser_;
    SlotBank& slots_;
    EventFifo& events_;
};

}  // namespace obu
