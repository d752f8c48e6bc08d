#include <fmt/core.h>

#include <map>

#include "models/fabric/host/host_map.h"
#include "models/fabric/register_set/register_export.h"
#include "models/lib/base/text.h"
#include "models/processors/rv32/memory_map.h"
#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"

namespace obu {
namespace {

ExitStatus print_registers(const Arguments& arguments) {
    const std::map<std::string, std::string (*)()> formats{
        {"c", [] { return register_map_as_c(rv32::kRegisterBase); }},
        {"host", host::map_as_markdown},
        {"host-c", host::map_as_c_header},
        {"markdown", register_map_as_markdown},
        {"psm", register_map_as_psm},
        {"verilog", register_map_as_verilog},
        {"vhdl", register_map_as_vhdl}};
    const auto name = arguments.value("FORMAT").value_or("markdown");
    const auto format = formats.find(to_lower(name));
    if (format == formats.end()) {
        throw InputError(
            fmt::format("unknown format \"{}\"; use markdown, c, psm, verilog, vhdl, host or host-c", name));
    }
    print_output(format->second());
    return ExitStatus::Done;
}

}  // namespace

Subcommand registers_command() {
    return {
        "registers",
        "Print the register map, as a manual page or as constants for firmware or HDL",
        {{Parameter::Kind::Optional, "FORMAT", "",
          "markdown (the default), c, psm, verilog or vhdl; host or host-c for the map that a host sees"}},
        {"obusim registers psm > registers.psm", "obusim registers c > obu_registers.h",
         "obusim registers vhdl > obu_registers.vhd"},
        print_registers};
}

}  // namespace obu
