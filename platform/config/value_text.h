#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/lib/base/text.h"
#include "obusim/key_spec.h"
#include "platform/config/layer.h"

namespace obu {

/// "a, b or c".
std::string listed(const std::vector<std::string>& names, std::string_view conjunction);
/// Without blanks at either end, and then without one pair of quotes.
std::string_view unquoted(std::string_view text);

/// The values that a key takes, such as "0 to 240" or "lt or at".
std::string allowed_values(const KeySpec& key);

/// What follows the equals sign after --set.
WrittenValue command_line_value(std::string_view text);
/// The assignment's value as the key's type, with paths made absolute. Throws InputError.
KeyValue typed_value(const KeySpec& key, const Assignment& assignment, const std::filesystem::path& folder);

}  // namespace obu
