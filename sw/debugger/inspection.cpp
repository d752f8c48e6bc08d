#include "sw/debugger/inspection.h"

#include <fmt/core.h>

#include "models/lib/base/text.h"

namespace obu {
namespace {

std::string time_text(SimTime time) {
    return fmt::format("{:.6f} ms", to_milliseconds(time));
}

}  // namespace

std::vector<Item> register_items(const Debugger& debugger, unsigned bank) {
    const CoreState& state = debugger.view().state;
    std::vector<Item> items;
    for (const std::uint8_t value : state.banks.at(bank)) {
        const auto name = fmt::format("s{:X}", items.size());
        items.push_back({name, value_text(nullptr, value), bank == state.bank ? name : ""});
    }
    for (const auto& [name, number] : debugger.processor().program.register_names) {
        items.at(number).name += " " + name;
    }
    return items;
}

std::vector<Item> flag_items(const Debugger& debugger) {
    const MachineView view = debugger.view();
    const CoreState& state = view.state;
    return {{"Z", state.zero ? "1" : "0", "z"},
            {"C", state.carry ? "1" : "0", "c"},
            {"IE", state.interrupts_enabled ? "1" : "0", "ie"},
            {"bank", state.bank == 0 ? "A" : "B", "bank"},
            {"pc", fmt::format("{:03X}", debugger.address()), "pc"},
            {"depth", std::to_string(state.depth), "depth"},
            {"time", time_text(view.time), "time"}};
}

std::vector<Item> scratchpad_items(const Debugger& debugger) {
    const CoreState& state = debugger.view().state;
    std::vector<Item> items;
    for (unsigned address = 0; address < debugger.processor().scratchpad_bytes; ++address) {
        const auto name = fmt::format("scratch[{:02X}]", address);
        items.push_back({name, value_text(nullptr, state.scratchpad[address]), name});
    }
    return items;
}

std::vector<Item> peripheral_items(const Debugger& debugger) {
    const MachineView view = debugger.view();
    std::vector<Item> items;
    for (const Peripheral& peripheral : register_map()) {
        if (is_readable(peripheral)) {
            const auto value = view.peek(peripheral.port);
            items.push_back({peripheral.name, value ? value_text(&peripheral, *value) : "not readable now",
                             peripheral.name});
        }
    }
    return items;
}

std::vector<StackFrame> call_stack(const Debugger& debugger) {
    const CoreState& state = debugger.view().state;
    std::vector<StackFrame> frames{{debugger.address(), debugger.source().symbol(debugger.address())}};
    for (unsigned depth = state.depth; depth-- > 0;) {
        const StackEntry& entry = state.stack[depth];
        frames.push_back({entry.address, debugger.source().symbol(entry.address) +
                                             (entry.is_interrupt ? " (interrupted)" : "")});
    }
    return frames;
}

std::string evaluate(const Debugger& debugger, std::string_view expression) {
    const auto value = parse_expression(expression, debugger.processor())(debugger.view());
    if (to_lower(trim(expression)) == "time" && value == debugger.view().time.count()) {
        return time_text(SimTime(value));
    }
    return value_text(find_peripheral(trim(expression)), value);
}

}  // namespace obu
