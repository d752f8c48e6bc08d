#include "obusim/key_spec.h"

#include <algorithm>
#include <utility>

namespace obu {

using Type = KeySpec::Type;

KeySpec flag_key(std::string name, bool default_value, std::string meaning) {
    return {std::move(name), Type::Flag, default_value, "", std::move(meaning)};
}

KeySpec integer_key(std::string name, std::int64_t default_value, std::int64_t min, std::int64_t max,
                    std::string unit, std::string meaning) {
    KeySpec key{std::move(name), Type::Integer, default_value, std::move(unit), std::move(meaning)};
    key.min = static_cast<double>(min);
    key.max = static_cast<double>(max);
    return key;
}

KeySpec integer_choice_key(std::string name, std::int64_t default_value,
                           const std::vector<std::int64_t>& choices, std::string unit, std::string meaning) {
    const auto [min, max] = std::minmax_element(choices.begin(), choices.end());
    auto key = integer_key(std::move(name), default_value, *min, *max, std::move(unit), std::move(meaning));
    for (const auto choice : choices) {
        key.choices.push_back(std::to_string(choice));
    }
    return key;
}

KeySpec number_key(std::string name, double default_value, double min, double max, std::string unit,
                   std::string meaning) {
    return {std::move(name), Type::Number, default_value, std::move(unit), std::move(meaning), min, max};
}

KeySpec choice_key(std::string name, std::vector<std::string> choices, std::string meaning) {
    KeySpec key{std::move(name), Type::Choice, choices.front(), "", std::move(meaning)};
    key.choices = std::move(choices);
    return key;
}

KeySpec choice_list_key(std::string name, std::vector<std::string> default_value,
                        std::vector<std::string> choices, std::string meaning) {
    return {std::move(name),   Type::ChoiceList, std::move(default_value), "", std::move(meaning), 0, 0,
            std::move(choices)};
}

KeySpec text_key(std::string name, std::string default_value, std::string meaning) {
    return {std::move(name), Type::Text, std::move(default_value), "", std::move(meaning)};
}

KeySpec path_key(std::string name, std::string meaning) {
    return {std::move(name), Type::Path, std::string(), "", std::move(meaning)};
}

KeySpec path_list_key(std::string name, std::string meaning) {
    return {std::move(name), Type::PathList, std::vector<std::string>(), "", std::move(meaning)};
}

KeyValues default_values(const std::vector<KeySpec>& keys) {
    KeyValues values;
    for (const auto& key : keys) {
        values[key.name] = key.default_value;
    }
    return values;
}

}  // namespace obu
