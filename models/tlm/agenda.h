#pragma once

#include <cstdint>
#include <functional>
#include <systemc>
#include <vector>

#include "models/tlm/clock.h"
#include "models/tlm/has_process.h"
#include "models/tlm/resettable.h"

namespace obu {

/// Runs actions at given times; those for one time in the order in which they were added.
class Agenda : public sc_core::sc_module, public Resettable {
public:
    explicit Agenda(const sc_core::sc_module_name& name);

    void add(SimTime time, std::function<void()> action);
    /// Forgets every action.
    void reset() override;
    bool is_empty() const { return entries_.empty(); }

private:
    OBU_HAS_PROCESS(Agenda);

    struct Entry {
        SimTime time;
        std::function<void()> action;
    };

    void run_due();

    /// The next one is last. There are only ever a few, and most new ones are due soonest.
    std::vector<Entry> entries_;
    sc_core::sc_event due_;
};

}  // namespace obu
