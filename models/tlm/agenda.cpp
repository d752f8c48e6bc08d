#include "models/tlm/agenda.h"

#include <utility>

namespace obu {

Agenda::Agenda(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(run_due);
    sensitive << due_;
    dont_initialize();
}

void Agenda::add(SimTime time, std::function<void()> action) {
    auto place = entries_.end();
    while (place != entries_.begin() && (place - 1)->time <= time) {
        --place;
    }
    entries_.insert(place, {time, std::move(action)});
    due_.notify(to_sc_time(entries_.back().time - now()));
}

void Agenda::reset() {
    entries_.clear();
    due_.cancel();
}

void Agenda::run_due() {
    const auto time = now();
    while (!entries_.empty() && entries_.back().time <= time) {
        const auto action = std::move(entries_.back().action);
        entries_.pop_back();
        action();
    }
    if (!entries_.empty()) {
        due_.notify(to_sc_time(entries_.back().time - time));
    }
}

}  // namespace obu
