#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <memory>
#include <string>
#include <systemc>

namespace obu {

/// An application processor on which to run a driver: the controller's RV32IMC core, with the timing of Ibex,
/// one memory without wait states, and a bus for all other addresses.
///
/// A fault is reported as an error, with the source line, and halts the core.
class HostProcessor : public sc_core::sc_module {
public:
    struct Params {
        /// The path of an ELF file.
        std::string program;
        double clock_mhz = 200;
        std::uint32_t memory_base = 0x8000'0000;
        std::uint32_t memory_bytes = 1 << 20;
    };

    /// Blocking transport, made at the kernel's time. The target's delay stalls the core.
    tlm_utils::simple_initiator_socket<HostProcessor> bus{"bus"};
    /// The machine's external interrupt, a level. A running core sees it within 100 cycles.
    sc_core::sc_in<bool> interrupt{"interrupt"};

    /// Throws InputError if the program cannot be read, or does not fit the memory.
    HostProcessor(const sc_core::sc_module_name& name, const Params& params);
    ~HostProcessor() override;

    std::uint64_t instructions() const;
    /// Those in which it did not sleep.
    std::uint64_t awake_cycles() const;

private:
    class Machine;
    std::unique_ptr<Machine> machine_;
};

}  // namespace obu
