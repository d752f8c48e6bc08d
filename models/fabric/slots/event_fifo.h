#pragma once

#include <deque>
#include <systemc>

#include "models/fabric/slots/codes.h"
#include "models/fabric/slots/interrupt_line.h"
#include "models/tlm/clock.h"
#include "models/tlm/resettable.h"
#include "obusim/probe.h"

namespace obu {

/// Every arrival and completion, in order of time and then of unit, whichever the kernel serves first. The
/// interrupt is high while any is unread.
class EventFifo : public sc_core::sc_module, public Resettable {
public:
    struct Event {
        Unit unit = Unit::None;
        std::uint8_t slot = kNoSlot;
        UnitStatus status = UnitStatus::Ok;
        SimTime time = now();

        bool is_completion() const {
            return unit == Unit::Cache || unit == Unit::Hash || unit == Unit::Cipher || unit >= Unit::Engine;
        }
    };

    InterruptLine interrupt{"interrupt"};
    /// Just before each event enters.
    Probe<Event> posts;

    explicit EventFifo(const sc_core::sc_module_name& name) : sc_module(name) {}

    void post(const Event& event);
    /// For an event of no slot: it merges with an unread one of its unit, which bounds the FIFO.
    void post_once(Unit unit, UnitStatus status);
    /// The FIFO must not be empty.
    Event pop();
    void reset() override;
    Unit next_unit() const { return events_.empty() ? Unit::None : events_.front().unit; }
    std::size_t size() const { return events_.size(); }
    const std::deque<Event>& unread() const { return events_; }

private:
    std::deque<Event> events_;
};

}  // namespace obu
