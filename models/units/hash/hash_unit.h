#pragma once

#include "models/tlm/bus_target.h"
#include "models/tlm/wires.h"
#include "obusim/probe.h"
#include "obusim/sha2.h"

namespace obu {

/// SHA-224 and SHA-256. It pads the data itself, and starts once the last word is in its buffer.
class HashUnit : public BusTarget {
public:
    sc_core::sc_port<DoneWire> done{"done"};
    Probe<Activity> activity;

    HashUnit(const sc_core::sc_module_name& name, double clock_mhz) : BusTarget(name), clock_(clock_mhz) {}

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;

    Clock clock_;
    Digest result_{};
    SimTime ready_at_{};
};

}  // namespace obu
