#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/fabric/register_set/register_map.h"

// Look-ups in the OBU's register map.

namespace obu {

using Peripheral = RegisterSpec;

inline bool is_readable(const Peripheral& peripheral) {
    return peripheral.access != RegisterAccess::Write;
}
inline bool is_writable(const Peripheral& peripheral) {
    return peripheral.access != RegisterAccess::Read;
}

/// In any letter case. Null if there is none.
const Peripheral* find_peripheral(std::string_view name);
const Peripheral* peripheral_at(std::uint8_t port);
std::vector<std::string> peripheral_names();

/// "FLAG_EVENT | FLAG_MULTI_HOP". Empty if the register has no name for the value.
std::string value_names(const Peripheral& peripheral, std::int64_t value);
/// "2A (42'd)", or "01 (UNIT_RADIO)" if the register, which may be null, has a name for the value.
std::string value_text(const Peripheral* peripheral, std::int64_t value);

}  // namespace obu
