#include "models/fabric/register_set/register_export.h"

#include <fmt/core.h>

#include <map>

#include "models/fabric/register_set/register_map.h"
#include "models/lib/base/text.h"

namespace obu {
namespace {

constexpr std::string_view kOrigin = "The security module's register map, as `obusim registers` writes it.";

std::string_view name_of(RegisterAccess access) {
    if (access == RegisterAccess::ReadWrite) {
        return "read, write";
    }
    return access == RegisterAccess::Read ? "read" : "write";
}

struct Language {
    std::string_view comment;
    /// Takes the name and the value.
    std::string_view constant;
};

std::string constants_in(const Language& language) {
    const auto constant = [&](std::string_view name, unsigned value) {
        return fmt::format(fmt::runtime(language.constant), name, value);
    };
    std::string text;
    for (const auto& group : register_groups()) {
        for (const auto& reg : group.registers) {
            text += fmt::format("\n{} ({}) {}\n", language.comment, name_of(reg.access), reg.meaning);
            for (const auto& port : ports_of(reg)) {
                text += constant(port.name, port.port) + "\n";
            }
            for (const auto& value : reg.values) {
                text += fmt::format("    {} {} {}\n", constant(value.name, value.value), language.comment,
                                    value.meaning);
            }
        }
    }
    return text;
}

std::string table_of(const RegisterGroup& group) {
    std::string text = "| port | register | access | meaning |\n|---|---|---|---|\n";
    for (const auto& reg : group.registers) {
        const auto ports = ports_of(reg);
        const auto last_port = reg.bytes > 1 ? fmt::format("–{:02X}", ports.back().port) : "";
        const auto last_name = reg.bytes > 1 ? fmt::format(" to `_{}`", reg.bytes - 1) : "";
        text += fmt::format("| {:02X}{} | `{}`{} | {} | {} |\n", ports.front().port, last_port,
                            ports.front().name, last_name, name_of(reg.access), reg.meaning);
    }
    return text;
}

std::string values_of(const Register& reg) {
    auto text =
        fmt::format("\n| `{}` | {} | meaning |\n|---|---|---|\n", reg.name, reg.has_flags ? "bit" : "value");
    for (const auto& value : reg.values) {
        text += fmt::format("| `{}` | {:02X} | {} |\n", value.name, value.value, value.meaning);
    }
    return text;
}

/// Typed, so that a debugger shows a variable's value by its name.
std::string c_enumerations() {
    std::string text;
    for (const auto& group : register_groups()) {
        for (const auto& reg : group.registers) {
            if (reg.values.empty()) {
                continue;
            }
            text += fmt::format("\n// The {} of {}.\nenum obu_{} {{\n", reg.has_flags ? "bits" : "values",
                                reg.name, to_lower(reg.name));
            for (const auto& value : reg.values) {
                text += fmt::format("    {} = 0x{:02X},  // {}\n", value.name, value.value, value.meaning);
            }
            text += "};\n";
        }
    }
    return text;
}

std::string c_members() {
    std::map<unsigned, const Register*> by_port;
    for (const auto& group : register_groups()) {
        for (const auto& reg : group.registers) {
            by_port.emplace(static_cast<unsigned>(reg.first_port), &reg);
        }
    }
    std::string text;
    unsigned next_port = 0;
    for (const auto& [port, reg] : by_port) {
        if (port > next_port) {
            text += fmt::format("    const uint8_t unmapped_{:02X}[{}];\n", next_port, port - next_port);
        }
        text +=
            fmt::format("    // 0x{:02X} ({}) {}\n    {}volatile uint8_t {}{};\n", port, name_of(reg->access),
                        reg->meaning, reg->access == RegisterAccess::Read ? "const " : "", reg->name,
                        reg->bytes > 1 ? fmt::format("[{}]", reg->bytes) : "");
        next_port = port + reg->bytes;
    }
    return text;
}

}  // namespace

std::string register_map_as_c(std::uint32_t base) {
    return fmt::format(R"(// {}
// Write `OBU->VERDICT = VERDICT_PASS`. Every access is one byte wide, and byte 0 of a wider register is the
// least significant. The numbers in the comments are hex.
// clang-format off
#ifndef OBU_REGISTERS_H
#define OBU_REGISTERS_H

#include <stdint.h>

#ifndef OBU_BASE
#define OBU_BASE 0x{:08X}u
#endif
#define OBU ((struct obu_registers *)OBU_BASE)

struct obu_registers {{
{}}};
{}
#endif
)",
                       kOrigin, base, c_members(), c_enumerations());
}

std::string register_map_as_psm() {
    return fmt::format("; {}\n{}", kOrigin, constants_in({";", "CONSTANT {}, {:02X}"}));
}

// The prefix keeps names such as WAIT clear of the languages' own words.

std::string register_map_as_verilog() {
    return fmt::format("// {}\n// Include it inside a module.\n{}", kOrigin,
                       constants_in({"//", "localparam [7:0] OBU_{} = 8'h{:02X};"}));
}

std::string register_map_as_vhdl() {
    return fmt::format(
        "-- {}\nlibrary ieee;\nuse ieee.std_logic_1164.all;\n\npackage obu_registers is\n{}\nend package;\n",
        kOrigin, constants_in({"--", "constant OBU_{} : std_logic_vector(7 downto 0) := x\"{:02X}\";"}));
}

std::string register_map_as_markdown() {
    auto text = fmt::format(
        "# Registers\n\n{} [firmware.md](firmware.md) explains how to use it.\n\n"
        "Numbers are hex. `OUTPUTK` reaches the ports below 10. Byte 0 of a wider register is the least "
        "significant.\n",
        kOrigin);
    for (const auto& group : register_groups()) {
        text += fmt::format("\n## {}\n\n{}", group.title, table_of(group));
        for (const auto& reg : group.registers) {
            text += reg.values.empty() ? "" : values_of(reg);
        }
    }
    return text;
}

}  // namespace obu
