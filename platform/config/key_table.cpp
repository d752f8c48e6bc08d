#include "platform/config/key_table.h"

#include <algorithm>
#include <map>

namespace obu {

using std::string;

Key& Key::only_with(Need need) {
    needs.push_back(std::move(need));
    return *this;
}

Key& Key::listed_only_with(Need need) {
    is_listed = need.is_met;
    return only_with(std::move(need));
}

Key& Key::required() {
    is_required = true;
    return *this;
}

Key& Key::defaults_to(Follows rule) {
    follows = std::move(rule);
    return *this;
}

Key& KeyTable::add(KeySpec spec, std::function<void(const KeyValue&)> apply) {
    return keys_.emplace_back(Key{std::move(spec), std::move(apply)});
}

Key& KeyTable::flag(Text name, bool& field, Text meaning) {
    return add(flag_key(string(name), field, string(meaning)),
               [&field](const KeyValue& value) { field = std::get<bool>(value); });
}

Key& KeyTable::number(Text name, double& field, double min, double max, Text unit, Text meaning) {
    return add(number_key(string(name), field, min, max, string(unit), string(meaning)),
               [&field](const KeyValue& value) { field = std::get<double>(value); });
}

Key& KeyTable::time(Text name, SimTime& field, double min, double max, Text unit, Text meaning) {
    const double picoseconds = std::map<Text, double>{{"s", 1e12}, {"ms", 1e9}, {"us", 1e6}}.at(unit);
    const double initial = static_cast<double>(field.count()) / picoseconds;
    return add(number_key(string(name), initial, min, max, string(unit), string(meaning)),
               [&field, picoseconds](const KeyValue& value) {
                   field = std::chrono::round<SimTime>(
                       std::chrono::duration<double, std::pico>(std::get<double>(value) * picoseconds));
               });
}

Key& KeyTable::text(Text name, string& field, Text meaning) {
    return add(text_key(string(name), field, string(meaning)),
               [&field](const KeyValue& value) { field = std::get<string>(value); });
}

Key& KeyTable::path(Text name, std::filesystem::path& field, Text meaning) {
    return add(path_key(string(name), string(meaning)),
               [&field](const KeyValue& value) { field = std::get<string>(value); });
}

Key& KeyTable::paths(Text name, std::vector<std::filesystem::path>& field, Text meaning) {
    return add(path_list_key(string(name), string(meaning)), [&field](const KeyValue& value) {
        const auto& names = std::get<std::vector<string>>(value);
        field.assign(names.begin(), names.end());
    });
}

Key& KeyTable::add_choice(Text name, std::size_t default_index, const std::vector<Text>& names, Text meaning,
                          std::function<void(std::size_t)> store) {
    auto spec = choice_key(string(name), {names.begin(), names.end()}, string(meaning));
    spec.default_value = spec.choices.at(default_index);
    return add(spec, [choices = spec.choices, store = std::move(store)](const KeyValue& value) {
        const auto chosen = std::find(choices.begin(), choices.end(), std::get<string>(value));
        store(static_cast<std::size_t>(chosen - choices.begin()));
    });
}

}  // namespace obu
