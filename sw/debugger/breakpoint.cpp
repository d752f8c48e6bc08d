#include "sw/debugger/breakpoint.h"

#include <fmt/core.h>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {
namespace {

Breakpoint watch_peripheral(std::string_view name, Breakpoint::Access access) {
    const Peripheral* peripheral = find_peripheral(name);
    if (peripheral == nullptr) {
        throw InputError(
            with_suggestion(fmt::format("{} is no peripheral register, port[N] or scratch[N]", shown(name)),
                            name, peripheral_names()));
    }
    if (access == Breakpoint::Access::Write && !is_writable(*peripheral)) {
        throw InputError(fmt::format("{} is read-only; watch its reads", peripheral->name));
    }
    if (access == Breakpoint::Access::Read && !is_readable(*peripheral)) {
        throw InputError(fmt::format("{} is write-only; watch its writes", peripheral->name));
    }
    return {Breakpoint::Space::Port, peripheral->port, access, peripheral, peripheral->name};
}

}  // namespace

void Breakpoint::set_condition(std::string_view text, const PicoBlazeParams& processor) {
    condition = trim(text).empty() ? Expression() : parse_expression(text, processor);
    condition_text = trim(text);
}

void Breakpoint::set_message(std::string_view text, const PicoBlazeParams& processor) {
    std::vector<std::pair<std::string, Expression>> parts;
    for (auto open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        const auto close = text.find('}', open);
        if (close == std::string_view::npos) {
            throw InputError("the message has a { without a }");
        }
        parts.emplace_back(text.substr(0, open),
                           parse_expression(text.substr(open + 1, close - open - 1), processor));
        text.remove_prefix(close + 1);
    }
    message = [parts = std::move(parts), end = std::string(text)](const MachineView& view) {
        std::string line;
        for (const auto& [before, value] : parts) {
            line += fmt::format("{}{:02X}", before, value(view));
        }
        return line + end;
    };
}

Breakpoint code_breakpoint(std::uint16_t address, const SourceMap& source) {
    return {Breakpoint::Space::Code, address, Breakpoint::Access::Any, nullptr,
            fmt::format("{} ({})", source.location(address), source.symbol(address))};
}

Breakpoint watchpoint(std::string_view target, Breakpoint::Access access, const PicoBlazeParams& processor) {
    const auto open = target.find('[');
    const std::string space = to_lower(trim(target.substr(0, open)));
    if (open == std::string_view::npos || target.back() != ']' || (space != "port" && space != "scratch")) {
        return watch_peripheral(target, access);
    }
    const bool is_port = space == "port";
    const auto address = parse_constant(target.substr(open + 1, target.size() - open - 2), processor);
    const unsigned size = is_port ? 256 : processor.scratchpad_bytes;
    if (address < 0 || address >= size) {
        throw InputError(fmt::format("{}[] takes 00 to {:02X}, not {:02X}", space, size - 1, address));
    }
    return {is_port ? Breakpoint::Space::Port : Breakpoint::Space::Scratchpad,
            static_cast<std::uint16_t>(address), access, nullptr, fmt::format("{}[{:02X}]", space, address)};
}

}  // namespace obu
