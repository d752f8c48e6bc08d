#include "platform/config/printing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <sstream>

#include "platform/config/file_uri.h"
#include "platform/config/keys/keys.h"
#include "platform/config/value_text.h"

namespace obu {
namespace {

using nlohmann::json;
constexpr std::size_t kLineWidth = 100;

json json_of(const KeyValue& value) {
    return std::visit([](const auto& held) { return json(held); }, value);
}

std::vector<std::string> spelled_paths(std::vector<std::string> paths) {
    std::transform(paths.begin(), paths.end(), paths.begin(), spelled_path);
    return paths;
}

KeyValue spelled_value(const ResolvedKey& key) {
    if (key.spec.type == KeySpec::Type::Path) {
        return spelled_path(std::get<std::string>(key.value));
    }
    if (key.spec.type == KeySpec::Type::PathList) {
        return spelled_paths(std::get<std::vector<std::string>>(key.value));
    }
    return key.value;
}

std::string dumped(const json& value, int indent) {
    return value.dump(indent, ' ', false, json::error_handler_t::replace) + "\n";
}

/// JSON's flags, strings and arrays are TOML's too.
std::string toml_of(const KeyValue& value) {
    if (const auto* number = std::get_if<double>(&value)) {
        return fmt::format("{}\n", *number);
    }
    const auto line = dumped(json_of(value), -1);
    return line.size() > kLineWidth ? dumped(json_of(value), 4) : line;
}

std::string comment(const std::string& text) {
    std::string lines;
    std::string line = "#";
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (line.size() + word.size() >= kLineWidth) {
            lines += std::exchange(line, "#") + "\n";
        }
        line += " " + word;
    }
    return lines + line + "\n";
}

std::string section_of(const KeySpec& key) {
    return key.name.substr(0, key.name.rfind('.'));
}

/// The keys by section, both in their order of first appearance.
template <typename Keys>
auto by_section(const Keys& keys) {
    std::vector<std::pair<std::string, std::vector<const typename Keys::value_type*>>> sections;
    for (const auto& key : keys) {
        const auto name = section_of(key.spec);
        auto section =
            std::find_if(sections.begin(), sections.end(), [&](const auto& s) { return s.first == name; });
        if (section == sections.end()) {
            section = sections.insert(section, {name, {}});
        }
        section->second.push_back(&key);
    }
    return sections;
}

std::string values_with_unit(const KeySpec& key) {
    return key.unit.empty() ? allowed_values(key) : fmt::format("{} {}", allowed_values(key), key.unit);
}

std::string as_sentence(std::string text) {
    if (!text.empty()) {
        text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
        text += text.back() == '.' ? "" : ".";
    }
    return text;
}

std::string explanation(const ResolvedKey& key) {
    auto text = fmt::format("{} ({})", as_sentence(key.spec.meaning), values_with_unit(key.spec));
    if (!key.unmet_need.empty()) {
        text += fmt::format(" No effect without {}.", key.unmet_need);
    }
    if (!key.leader.empty()) {
        text += fmt::format(" If you edit {} in this file, delete this key to let it follow.", key.leader);
    }
    return text;
}

std::string default_in_markdown(const Key& key) {
    if (key.follows.value) {
        return key.follows.description;
    }
    const auto value = json_of(key.spec.default_value);
    if (value.empty() || key.spec.default_value == KeyValue(std::string())) {
        return "none";
    }
    if (value.is_array()) {
        return value == json(key.spec.choices) ? "all" : listed(value.get<std::vector<std::string>>(), "and");
    }
    const auto text = value.is_string() ? value.get<std::string>() : toml_of(key.spec.default_value);
    return text.substr(0, text.find('\n'));
}

}  // namespace

std::string to_toml(const Config& config) {
    std::string text = "# A resolved config. Run it with: obusim run FILE\n";
    for (const auto& [section, keys] : by_section(config.keys)) {
        text += fmt::format("\n[{}]\n", section);
        for (const auto* key : keys) {
            text += comment(explanation(*key));
            text += fmt::format("{} = {}", key->spec.name.substr(section.size() + 1),
                                toml_of(spelled_value(*key)));
        }
    }
    return text;
}

std::string to_json(const Config& config, const InputFiles& input_files) {
    json document{{"config", json::object()},
                  {"files", spelled_paths(config.files)},
                  {"input_files", json::object()},
                  {"warnings", config.warnings}};
    for (const auto& key : config.keys) {
        document["config"][key.spec.name] = json_of(spelled_value(key));
    }
    for (const auto& [key, files] : input_files) {
        document["input_files"][key] = spelled_paths(files);
    }
    return dumped(document, 2);
}

std::string key_tables_in_markdown(const Parts& parts) {
    Settings settings;
    const auto table = all_keys(settings, parts);
    std::string text;
    for (const auto& [section, keys] : by_section(table.keys())) {
        text += fmt::format("### {}\n\n| key | default | values | meaning |\n|---|---|---|---|\n", section);
        for (const auto* key : keys) {
            auto meaning = as_sentence(key->spec.meaning);
            const std::size_t first = key->is_listed ? 1 : 0;
            for (std::size_t index = first; index < key->needs.size(); ++index) {
                meaning += (index == first ? " Needs " : "; ") + key->needs[index].what;
            }
            meaning += first < key->needs.size() ? "." : "";
            text += fmt::format("| `{}` | {} | {} | {} |\n", key->spec.name, default_in_markdown(*key),
                                values_with_unit(key->spec), meaning);
        }
        text += "\n";
    }
    return text;
}

}  // namespace obu
