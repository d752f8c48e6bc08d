#pragma once

#include <cstdint>
#include <memory>

#include "models/engines/rtl/bench/device.h"

namespace obu::rtl {

/// A master that makes one access at a time, and clocks the device meanwhile. An access throws CoreFault.
class Bus {
public:
    virtual ~Bus() = default;

    virtual unsigned word_bits() const = 0;
    /// The largest that the address port can carry.
    virtual std::uint64_t last_address() const = 0;
    virtual void write(std::uint64_t address, std::uint64_t word) = 0;
    virtual std::uint64_t read(std::uint64_t address) = 0;
};

/// Finds its ports, and leaves them idle. Throws InputError.
std::unique_ptr<Bus> connect_bus(Device& device, const BusDescription& description);

}  // namespace obu::rtl
