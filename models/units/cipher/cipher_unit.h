#pragma once

#include "models/tlm/bus_target.h"
#include "models/tlm/record.h"
#include "models/tlm/wires.h"
#include "obusim/probe.h"

namespace obu {

/// Given the secret that an engine agreed, unwraps the ECIES key and deciphers AES-128-CCM. It also
/// makes linkage values of a revoked vehicle's seeds. Keys and seeds are derived on a hash core of its own.
class CipherUnit : public BusTarget {
public:
    struct Params {
        double clock_mhz;
        unsigned cores;
    };

    sc_core::sc_port<DoneWire> done{"done"};
    Probe<Activity> activity;

    CipherUnit(const sc_core::sc_module_name& name, const Params& params, const Records& records)
        : BusTarget(name), records_(records), clock_(params.clock_mhz), cores_(params.cores) {}

    /// Ends its job, and wipes its output.
    void reset() override;

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;
    Status decipher(const Access& access, ByteSpan data);
    Status expand(const Access& access, ByteSpan data);
    Status work(const Access& access, Cycles cycles, std::string_view what);

    const Records& records_;
    Clock clock_;
    unsigned cores_;
    Bytes output_;
    std::uint32_t length_ = 0;
    SimTime ready_at_{};
};

}  // namespace obu
