#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sw/debugger/expression.h"
#include "sw/debugger/peripherals.h"
#include "sw/debugger/source_map.h"

namespace obu {

/// An instruction to stop before, or a port or scratchpad byte to stop after an access to.
struct Breakpoint {
    enum class Space { Code, Port, Scratchpad };
    enum class Access { Write, Read, Any };

    Space space = Space::Code;
    std::uint16_t address = 0;
    Access access = Access::Any;
    /// If the port was named by its register.
    const Peripheral* peripheral = nullptr;
    /// "policy.psm:41 (dispatch+3)", "SLOT_SELECT" or "scratch[10]".
    std::string name;

    /// Empty: always.
    std::string condition_text;
    Expression condition;
    /// How many more hits are passed over.
    std::uint64_t ignore = 0;
    bool is_temporary = false;
    /// If set, the breakpoint prints this and does not stop.
    std::function<std::string(const MachineView&)> message;
    /// The times that it was reached with its condition true.
    std::uint64_t hits = 0;

    // Both throw InputError.
    void set_condition(std::string_view text, const PicoBlazeParams& processor);
    /// Each {expression} in the text stands for its value.
    void set_message(std::string_view text, const PicoBlazeParams& processor);
};

Breakpoint code_breakpoint(std::uint16_t address, const SourceMap& source);

/// On a peripheral register's name, `port[N]` or `scratch[N]`. Throws InputError.
Breakpoint watchpoint(std::string_view target, Breakpoint::Access access, const PicoBlazeParams& processor);

}  // namespace obu
