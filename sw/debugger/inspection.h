#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sw/debugger/debugger.h"

// What a halted debugger shows, in the same words on every frontend.

namespace obu {

struct Item {
    std::string name;
    std::string value;
    /// The expression that gives the value, if there is one.
    std::string expression;
};

/// Of bank 0 (A) or 1 (B), with the names that NAMEREG gave.
std::vector<Item> register_items(const Debugger& debugger, unsigned bank);
/// Z, C and the rest of the processor's status.
std::vector<Item> flag_items(const Debugger& debugger);
std::vector<Item> scratchpad_items(const Debugger& debugger);
/// The readable ones.
std::vector<Item> peripheral_items(const Debugger& debugger);

struct StackFrame {
    std::uint16_t address;
    /// Such as "dispatch+3", or "idle (interrupted)".
    std::string name;
};

/// Innermost first.
std::vector<StackFrame> call_stack(const Debugger& debugger);

/// The value in hex and decimal, with its name if the expression is a register that names its values.
/// Throws InputError.
std::string evaluate(const Debugger& debugger, std::string_view expression);

}  // namespace obu
