#include "sw/gdb/gdb_target.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "models/processors/rv32/memory_map.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// GDB's own numbering puts the floating-point registers in between.
constexpr unsigned kFirstCsr = 65;

constexpr std::array<std::pair<const char*, rv32::Csr>, 13> kShownCsrs{{
    {"mstatus", rv32::Mstatus},
    {"misa", rv32::Misa},
    {"mie", rv32::Mie},
    {"mtvec", rv32::Mtvec},
    {"mscratch", rv32::Mscratch},
    {"mepc", rv32::Mepc},
    {"mcause", rv32::Mcause},
    {"mtval", rv32::Mtval},
    {"mip", rv32::Mip},
    {"mcycle", rv32::Mcycle},
    {"minstret", rv32::Minstret},
    {"mcycleh", rv32::Mcycleh},
    {"minstreth", rv32::Minstreth},
}};

std::string register_element(const char* name, unsigned number) {
    return fmt::format(R"(<reg name="{}" bitsize="32" regnum="{}"/>)", name, number);
}

}  // namespace

const Rv32Processor& as_gdb_processor(const Controller& controller) {
    const auto* processor = dynamic_cast<const Rv32Processor*>(&controller.core());
    if (processor == nullptr) {
        throw InputError(
            "--gdb needs an .elf in controller.firmware; leave it out to debug PicoBlaze firmware");
    }
    return *processor;
}

std::string GdbTarget::description() {
    // Without the ABI, GDB takes the program for one of Linux, and steps by guessing the next instruction.
    std::string xml = R"(<?xml version="1.0"?><target version="1.0"><architecture>riscv:rv32</architecture>)"
                      R"(<osabi>none</osabi><feature name="org.gnu.gdb.riscv.cpu">)";
    for (unsigned number = 0; number < rv32::kRegisters; ++number) {
        xml += register_element(rv32::register_name(number), number);
    }
    xml += register_element("pc", kPc) + R"(</feature><feature name="org.gnu.gdb.riscv.csr">)";
    for (const auto& [name, number] : kShownCsrs) {
        xml += register_element(name, kFirstCsr + number);
    }
    return xml + "</feature></target>";
}

rv32::Core& GdbTarget::core_to_change() {
    return dynamic_cast<Rv32Processor&>(controller_.core_to_change()).core();
}

std::optional<std::uint32_t> GdbTarget::read_register(unsigned number) const {
    if (number <= kPc) {
        return number == kPc ? core().pc() : core().x(number);
    }
    return number >= kFirstCsr ? processor_.csr(number - kFirstCsr) : std::nullopt;
}

bool GdbTarget::write_register(unsigned number, std::uint32_t value) {
    if (read_register(number) == value) {
        return true;
    }
    if (number > kPc) {
        return number >= kFirstCsr && core_to_change().set_csr(number - kFirstCsr, value);
    }
    number == kPc ? core_to_change().set_pc(value) : core_to_change().set_x(number, value);
    return true;
}

std::optional<std::uint8_t> GdbTarget::read_byte(std::uint32_t address) const {
    if (const std::uint32_t port = address - rv32::kRegisterBase; port < rv32::kRegisterBytes) {
        // GDB reads a structure whole, so a port with no answer must not fail it.
        return controller_.peek(port).value_or(0);
    }
    return core().memory().read(address, 1);
}

bool GdbTarget::write_byte(std::uint32_t address, std::uint8_t value) {
    return core().memory().find(address, 1) != nullptr && core_to_change().set_byte(address, value);
}

}  // namespace obu
