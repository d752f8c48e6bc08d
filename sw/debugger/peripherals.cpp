#include "sw/debugger/peripherals.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"

namespace obu {
namespace {

template <typename Predicate>
const Peripheral* first_peripheral(const Predicate& matches) {
    const auto found = std::find_if(register_map().begin(), register_map().end(), matches);
    return found != register_map().end() ? &*found : nullptr;
}

}  // namespace

std::string value_names(const Peripheral& peripheral, std::int64_t value) {
    std::string names;
    for (const NamedValue& named : peripheral.values) {
        if (peripheral.has_flags ? (value & named.value) != 0 : value == named.value) {
            names += fmt::format("{}{}", names.empty() ? "" : " | ", named.name);
        }
    }
    return names;
}

const Peripheral* find_peripheral(std::string_view name) {
    return first_peripheral(
        [lower = to_lower(name)](const Peripheral& each) { return to_lower(each.name) == lower; });
}

const Peripheral* peripheral_at(std::uint8_t port) {
    return first_peripheral([port](const Peripheral& each) { return each.port == port; });
}

std::vector<std::string> peripheral_names() {
    std::vector<std::string> names;
    for (const Peripheral& peripheral : register_map()) {
        names.push_back(peripheral.name);
    }
    return names;
}

std::string value_text(const Peripheral* peripheral, std::int64_t value) {
    std::string note = peripheral != nullptr ? value_names(*peripheral, value) : "";
    if (note.empty() && (value < 0 || value > 9)) {
        note = fmt::format("{}'d", value);
    }
    return fmt::format("{:02X}", value) + (note.empty() ? "" : " (" + note + ")");
}

}  // namespace obu
