#pragma once

#include "models/fabric/endpoints/reassembly.h"
#include "models/tlm/inlet.h"
#include "models/tlm/port.h"
#include "obusim/certificate.h"
#include "obusim/probe.h"
#include "obusim/secured_message.h"

namespace obu {

/// A node that consumes what it is sent. By itself, it is Routing.
class Sink : public Inlet {
public:
    Probe<Delivery> deliveries;

    /// `service` is how long it is busy with each message.
    Sink(const sc_core::sc_module_name& name, Endpoint endpoint, SimTime service = {});

private:
    SimTime begin(const Message& /*message*/, SimTime /*start*/) override { return service_; }
    void end(Message& message) override;
    /// It has been delivered; only the work on it is cut short.
    void abandon(Message& message) override { end(message); }

    Endpoint endpoint_;
    SimTime service_;
};

/// The wireless interface, on the wide BusNoC.
class Radio : public Sink {
public:
    struct Params {
        Port::Params port;
        /// The frames that it holds while the bus is busy.
        std::size_t frames;
        /// Nothing if it joins no fragments and no pieces.
        std::optional<Reassembly::Params> reassembly = {};
    };

    Port out;
    /// Of the frames that it drops.
    Probe<Verdict> verdicts;

    Radio(const sc_core::sc_module_name& name, const Params& params);

    void receive(MessageId id, ByteSpan message, bool has_envelope, Network network);
    /// Gives the message that a fragment completes.
    std::optional<Bytes> join(ByteSpan frame);
    /// Drops the frames that wait for the bus, and the parts that wait for the rest.
    void reset() override;

private:
    std::size_t frames_;
    std::optional<Reassembly> reassembly_;
};

/// The Information Processing Module, on the small BusNoC: the source and the destination of plain messages.
class Ipm : public Sink {
public:
    struct Params {
        Port::Params port;
        SimTime service;
    };

    /// The requests that it holds while the bus is busy.
    static constexpr std::size_t kBufferedRequests = 16;

    Port out;
    /// Of the requests that it drops.
    Probe<Verdict> verdicts;

    Ipm(const sc_core::sc_module_name& name, const Params& params);

    void send(MessageId id, ByteSpan payload, Psid psid, bool attach_certificate);
    void change_pseudonym();
    /// Drops the requests that wait for the bus.
    void reset() override;
};

}  // namespace obu
