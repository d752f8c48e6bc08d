#pragma once

#include "models/tlm/bus_target.h"
#include "models/tlm/wires.h"
#include "obusim/probe.h"
#include "obusim/scheme.h"

namespace obu {

/// Computes the hashes of the schemes, one message at a time. It starts once the last word is in its buffer,
/// pads the data itself, and takes the cycles a block that the HashFunction states for a core with its rounds
/// a cycle.
class HashUnit : public BusTarget {
public:
    sc_core::sc_port<DoneWire> done{"done"};
    Probe<Activity> activity;

    HashUnit(const sc_core::sc_module_name& name, double clock_mhz, Schemes schemes,
             unsigned rounds_per_cycle = 1)
        : BusTarget(name),
          clock_(clock_mhz),
          schemes_(std::move(schemes)),
          rounds_per_cycle_(rounds_per_cycle) {}

    /// Ends its job.
    void reset() override;

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;

    Clock clock_;
    Schemes schemes_;
    unsigned rounds_per_cycle_;
    Digest result_;
    SimTime ready_at_{};
};

}  // namespace obu
