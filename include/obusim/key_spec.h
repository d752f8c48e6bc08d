#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace obu {

using KeyValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;
using KeyValues = std::map<std::string, KeyValue>;

/// The one description of a config key: parsing, errors and the manual come from it.
struct KeySpec {
    enum class Type { Flag, Integer, Number, Choice, Text, Path, PathList, ChoiceList };

    std::string name;
    Type type = Type::Flag;
    KeyValue default_value;
    std::string unit;
    std::string meaning;
    double min = 0;
    double max = 0;
    /// Lower case. For an Integer, the only values allowed, if any are listed.
    std::vector<std::string> choices;
    /// A ChoiceList that keeps its order and its repeats.
    bool is_sequence = false;
};

KeySpec flag_key(std::string name, bool default_value, std::string meaning);
KeySpec integer_key(std::string name, std::int64_t default_value, std::int64_t min, std::int64_t max,
                    std::string unit, std::string meaning);
KeySpec integer_choice_key(std::string name, std::int64_t default_value,
                           const std::vector<std::int64_t>& choices, std::string unit, std::string meaning);
KeySpec number_key(std::string name, double default_value, double min, double max, std::string unit,
                   std::string meaning);
/// The first choice is the default.
KeySpec choice_key(std::string name, std::vector<std::string> choices, std::string meaning);
KeySpec choice_list_key(std::string name, std::vector<std::string> default_value,
                        std::vector<std::string> choices, std::string meaning);
KeySpec text_key(std::string name, std::string default_value, std::string meaning);
/// Empty by default.
KeySpec path_key(std::string name, std::string meaning);
KeySpec path_list_key(std::string name, std::string meaning);

KeyValues default_values(const std::vector<KeySpec>& keys);

}  // namespace obu
