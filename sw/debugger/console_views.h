#pragma once

#include <string>
#include <string_view>

#include "sw/debugger/debugger.h"

// The console's displays, each as whole lines. Those with an argument throw InputError if it is wrong.

namespace obu {

std::string show_place(const Debugger& debugger);
std::string show_registers(const Debugger& debugger, std::string_view bank);
std::string show_flags(const Debugger& debugger);
std::string show_call_stack(const Debugger& debugger);
std::string show_scratchpad(const Debugger& debugger);
/// Those whose name holds `part`.
std::string show_peripherals(const Debugger& debugger, std::string_view part);
std::string show_source(const Debugger& debugger, std::uint16_t around);
std::string show_disassembly(const Debugger& debugger, std::uint16_t around);
std::string show_history(const Debugger& debugger, std::uint64_t count);
std::string show_breakpoint(unsigned id, const Breakpoint& breakpoint);

}  // namespace obu
