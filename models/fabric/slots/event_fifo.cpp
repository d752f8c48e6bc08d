#include "models/fabric/slots/event_fifo.h"

#include <algorithm>

#include "models/tlm/report_types.h"

namespace obu {
namespace {

// Each slot has at most a few events unread, unless firmware gives commands and never looks at their ends.
constexpr std::size_t kCapacity = 4096;

bool comes_before(const EventFifo::Event& a, const EventFifo::Event& b) {
    return a.time == b.time && a.unit < b.unit;
}

}  // namespace

void EventFifo::post(const Event& event) {
    if (events_.size() == kCapacity) {
        const auto text = "the event FIFO overflowed at " + sc_core::sc_time_stamp().to_string() +
                          "; firmware must read EVENT_UNIT for every arrival and completion";
        SC_REPORT_ERROR(report_type::kFirmware, text.c_str());
        return;
    }
    posts(event);
    events_.push_back(event);
    for (auto place = events_.end() - 1; place != events_.begin() && comes_before(*place, place[-1]);
         --place) {
        std::iter_swap(place, place - 1);
    }
    if (events_.size() == 1) {
        interrupt.raise();
    }
}

void EventFifo::post_once(Unit unit, UnitStatus status) {
    const auto is_same = [unit](const Event& event) { return event.unit == unit && event.slot == kNoSlot; };
    if (std::none_of(events_.begin(), events_.end(), is_same)) {
        post({unit, kNoSlot, status});
    }
}

EventFifo::Event EventFifo::pop() {
    const auto event = events_.front();
    events_.pop_front();
    if (events_.empty()) {
        interrupt.lower();
    }
    return event;
}

void EventFifo::reset() {
    events_.clear();
    interrupt.lower();
}

}  // namespace obu
