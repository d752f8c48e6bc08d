#pragma once

#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>

#include "obusim/circuit.h"
#include "obusim/security_module.h"

namespace obu {

/// The security module as a peripheral of an application processor: the host writes commands into one ring,
/// and reads their completions from another. docs/host.md describes it, and sw/driver drives it.
class HostInterface : public sc_core::sc_module {
public:
    struct Params {
        /// Of each ring: a power of two, up to 64.
        std::uint32_t ring_entries = 16;
        /// For the inputs and outputs of commands.
        std::uint32_t data_bytes = 64 * 1024;
    };

    /// In gate equivalents. It comes on top of the security module's own.
    struct Area {
        Estimate logic;
        Estimate memory;
        std::uint64_t memory_bits;
    };

    /// Addresses count from 0 to window_bytes(). It never waits, and adds its time to the delay.
    tlm::tlm_target_socket<> bus{"bus"};
    /// Both are levels, and active high.
    sc_core::sc_out<bool> interrupt{"interrupt"};
    sc_core::sc_in<bool> reset{"reset"};

    /// It runs on ObuParams::module_clock_mhz. Throws InputError, naming each field that it cannot use.
    HostInterface(const sc_core::sc_module_name& name, const ObuParams& module_params, const Params& params);
    HostInterface(const sc_core::sc_module_name& name, const ObuParams& module_params)
        : HostInterface(name, module_params, Params()) {}
    ~HostInterface() override;

    static Area area(const Params& params);

    std::uint64_t window_bytes() const;
    /// They number the messages from 1, in the order of their commands.
    ObuProbes& probes();
    const SecurityModule& module() const;
    /// As in Obu.
    void allow_lead_until(SimTime time);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace obu
