#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/processors/controller/controller.h"
#include "models/processors/rv32/rv32.h"

namespace obu {

/// Throws InputError for any other processor.
const Rv32Processor& as_gdb_processor(const Controller& controller);

/// The registers and memory of the controller's RV32 core, by GDB's numbers. Reading changes nothing.
class GdbTarget {
public:
    /// x0 to x31 come first.
    static constexpr unsigned kPc = rv32::kRegisters;

    explicit GdbTarget(Controller& controller)
        : controller_(controller), processor_(as_gdb_processor(controller)) {}

    static std::string description();
    const rv32::Core& core() const { return processor_.core(); }

    // Each gives nothing, or false, if there is no such thing to read or write.
    std::optional<std::uint32_t> read_register(unsigned number) const;
    bool write_register(unsigned number, std::uint32_t value);
    std::optional<std::uint8_t> read_byte(std::uint32_t address) const;
    bool write_byte(std::uint32_t address, std::uint8_t value);

private:
    rv32::Core& core_to_change();

    Controller& controller_;
    const Rv32Processor& processor_;
};

}  // namespace obu
