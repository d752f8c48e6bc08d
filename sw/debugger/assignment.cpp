#include "sw/debugger/assignment.h"

#include <fmt/core.h>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "sw/assembler/literals.h"

namespace obu {

StateChange parse_assignment(std::string_view target, std::string_view expression, unsigned bank,
                             const MachineView& view, const PicoBlazeParams& processor) {
    const std::string name(trim(target));
    const auto value_up_to = [&](std::int64_t largest) {
        const std::int64_t value = parse_expression(expression, processor)(view);
        if (value < 0 || value > largest) {
            throw InputError(fmt::format("{} takes 00 to {:02X}, not {:02X}", name, largest, value));
        }
        return static_cast<std::uint8_t>(value);
    };

    const auto& renamed = processor.program.register_names;
    if (const auto number = renamed.count(name) != 0 ? renamed.at(name) : psm::default_register(name)) {
        return [bank, index = *number, value = value_up_to(0xFF)](CoreState& state) {
            state.banks.at(bank).at(index) = value;
        };
    }
    const std::string lower = to_lower(name);
    if (lower == "z" || lower == "c") {
        return [flag = lower == "z" ? &CoreState::zero : &CoreState::carry,
                value = value_up_to(1)](CoreState& state) { state.*flag = value != 0; };
    }
    const auto open = lower.find('[');
    if (open == std::string::npos || lower.back() != ']' || trim(lower.substr(0, open)) != "scratch") {
        throw InputError(fmt::format("{} cannot be set; name a register, z, c or scratch[N]", shown(name)));
    }
    const std::int64_t address =
        parse_expression(name.substr(open + 1, name.size() - open - 2), processor)(view);
    if (address < 0 || address >= processor.scratchpad_bytes) {
        throw InputError(
            fmt::format("scratch[] takes 00 to {:02X}, not {:02X}", processor.scratchpad_bytes - 1, address));
    }
    return [address, value = value_up_to(0xFF)](CoreState& state) { state.scratchpad.at(address) = value; };
}

}  // namespace obu
