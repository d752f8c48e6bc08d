#include "sw/debugger/console_views.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "models/processors/picoblaze/disassembler.h"
#include "models/processors/picoblaze/location.h"
#include "obusim/errors.h"
#include "sw/debugger/inspection.h"

namespace obu {
namespace {

/// On each side of the line that is listed.
constexpr unsigned kContextLines = 5;

std::string table(const std::vector<Item>& items) {
    std::size_t width = 0;
    for (const Item& item : items) {
        width = std::max(width, item.name.size());
    }
    std::string text;
    for (const Item& item : items) {
        text += fmt::format("{:<{}} = {}\n", item.name, width, item.value);
    }
    return text;
}

}  // namespace

std::string show_place(const Debugger& debugger) {
    const SourceMap& source = debugger.source();
    const auto address = debugger.address();
    return fmt::format("{} ({}) at {:.6f} ms\n    {}\n", source.location(address), source.symbol(address),
                       to_milliseconds(debugger.view().time), source.text(address));
}

std::string show_registers(const Debugger& debugger, std::string_view bank) {
    const std::string letter = to_lower(bank);
    if (letter.empty()) {
        return table(register_items(debugger, debugger.view().state.bank)) + show_flags(debugger);
    }
    if (letter != "a" && letter != "b") {
        throw InputError(fmt::format("the banks are A and B, not {}", shown(bank)));
    }
    return table(register_items(debugger, letter == "a" ? 0 : 1));
}

std::string show_flags(const Debugger& debugger) {
    std::string text;
    for (const Item& item : flag_items(debugger)) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", item.name, item.value);
    }
    return text + '\n';
}

std::string show_call_stack(const Debugger& debugger) {
    std::string text;
    unsigned level = 0;
    for (const StackFrame& frame : call_stack(debugger)) {
        text += fmt::format("#{} {} at {}\n", level++, frame.name, debugger.source().location(frame.address));
    }
    return text;
}

std::string show_scratchpad(const Debugger& debugger) {
    const auto& bytes = debugger.view().state.scratchpad;
    std::string text;
    for (unsigned row = 0; row < debugger.processor().scratchpad_bytes; row += 16) {
        text += fmt::format("{:02X}:", row);
        for (unsigned address = row; address < row + 16; ++address) {
            text += fmt::format(" {:02X}", bytes[address]);
        }
        text += '\n';
    }
    return text;
}

std::string show_peripherals(const Debugger& debugger, std::string_view part) {
    std::vector<Item> items;
    for (const Item& item : peripheral_items(debugger)) {
        if (to_lower(item.name).find(to_lower(part)) != std::string::npos) {
            items.push_back(item);
        }
    }
    if (items.empty()) {
        throw InputError(fmt::format("no readable register has {} in its name", shown(part)));
    }
    return table(items);
}

std::string show_source(const Debugger& debugger, std::uint16_t around) {
    const Program& program = debugger.source().program();
    const auto centre = source_line(program, around);
    if (!centre) {
        return show_disassembly(debugger, around);
    }
    const auto here = source_line(program, debugger.address());
    const auto& lines = program.files[centre->file].lines;
    std::string text;
    for (std::size_t line = std::max(centre->line, kContextLines + 1) - kContextLines;
         line <= std::min<std::size_t>(centre->line + kContextLines, lines.size()); ++line) {
        const bool is_here = here && here->file == centre->file && here->line == line;
        text += fmt::format("{} {:>4}  {}\n", is_here ? "=>" : "  ", line, lines[line - 1]);
    }
    return text;
}

std::string show_disassembly(const Debugger& debugger, std::uint16_t around) {
    const SourceMap& source = debugger.source();
    std::string text;
    for (unsigned address = std::max<unsigned>(around, kContextLines) - kContextLines;
         address <= std::min(around + kContextLines, kAddressSpaceWords - 1); ++address) {
        text += fmt::format("{} {:03X}  {:05X}  {:<22} {}\n", address == debugger.address() ? "=>" : "  ",
                            address, source.word(address), disassemble(source.word(address)),
                            source.symbol(address));
    }
    return text;
}

std::string show_history(const Debugger& debugger, std::uint64_t count) {
    const auto& history = debugger.history();
    std::string text;
    for (std::size_t index = history.size() - std::min<std::size_t>(count, history.size());
         index < history.size(); ++index) {
        const auto [time, address] = history[index];
        text += fmt::format("{:.6f} ms  {:<24} {}\n", to_milliseconds(time),
                            debugger.source().location(address), debugger.source().text(address));
    }
    return text;
}

std::string show_breakpoint(unsigned id, const Breakpoint& breakpoint) {
    constexpr std::array<std::string_view, 3> kAccesses{"writes to", "reads of", "accesses to"};
    std::string text =
        breakpoint.space == Breakpoint::Space::Code
            ? fmt::format("{} {} at ", breakpoint.message ? "Logpoint" : "Breakpoint", id)
            : fmt::format("Watchpoint {} on {} ", id, kAccesses[static_cast<std::size_t>(breakpoint.access)]);
    text += breakpoint.name;
    text += breakpoint.condition ? " if " + breakpoint.condition_text : "";
    text += breakpoint.is_temporary ? ", once" : "";
    text += breakpoint.hits > 0 ? fmt::format(", hits: {}", breakpoint.hits) : "";
    text += breakpoint.ignore > 0 ? fmt::format(", ignoring the next {}", breakpoint.ignore) : "";
    return text + '\n';
}

}  // namespace obu
