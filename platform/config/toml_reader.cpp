#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "models/lib/base/text.h"
#include "models/lib/files/toml_limits.h"
#include "obusim/errors.h"
#include "platform/config/layer.h"
#include "platform/config/value_text.h"

namespace obu {
namespace {

using Form = WrittenValue::Form;

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t start = 0; start <= text.size();) {
        const auto end = std::min(text.find('\n', start), text.size());
        lines.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return lines;
}

WrittenValue written_value(const toml::node& node) {
    if (const auto* text = node.as_string()) {
        return {Form::Text, text->get()};
    }
    if (const auto* integer = node.as_integer()) {
        return {Form::Text, std::to_string(integer->get())};
    }
    if (const auto* flag = node.as_boolean()) {
        return {Form::Text, flag->get() ? "true" : "false"};
    }
    if (const auto* number = node.as_floating_point()) {
        return {Form::Decimal, fmt::format("{}", number->get())};
    }
    const auto* array = node.as_array();
    if (array == nullptr) {
        return {Form::Other, "a date or time"};
    }
    WrittenValue list{Form::List};
    for (const auto& item : *array) {
        if (!item.is_string() && !item.is_number()) {
            return {Form::Other, "a list of anything but names"};
        }
        list.items.push_back(written_value(item).text);
    }
    return list;
}

using ByPosition = std::map<toml::source_position, Assignment>;

void collect(const toml::table& table, const std::string& prefix, const std::string& file,
             ByPosition& found) {
    for (const auto& [name, node] : table) {
        const auto key = prefix + to_lower(trim(name.str()));
        const auto position = node.source().begin;
        if (key.size() > kMaxConfigKeyBytes) {
            throw InputError(fmt::format("{}:{}: the key is longer than the limit of {} bytes", file,
                                         position.line, kMaxConfigKeyBytes));
        }
        if (node.is_table()) {
            collect(*node.as_table(), key + ".", file, found);
        } else {
            found[position] = {key, written_value(node), fmt::format("{}:{}", file, position.line)};
        }
    }
}

toml::table parse_table(std::string_view text, const std::string& name) {
    if (text.substr(0, 2) == "\xFF\xFE" || text.substr(0, 2) == "\xFE\xFF") {
        throw InputError(name + ": this is UTF-16 text; save it as UTF-8");
    }
    check_toml_limits(text, name);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const auto lines = lines_of(text);
        const auto line = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
        throw InputError(
            fmt::format("{}:{}: not valid TOML at {}: {}. Text takes quotes, and true and false lower case",
                        name, line, shown(trim(lines[line - 1])), error.description()));
    }
}

}  // namespace

std::vector<Assignment> parse_toml(std::string_view text, const std::string& name) {
    ByPosition found;
    collect(parse_table(without_bom(text), name), "", name, found);

    std::vector<Assignment> assignments;
    std::map<std::string, std::string> places;
    for (auto& [position, assignment] : found) {
        const auto [first, is_new] = places.emplace(assignment.key, assignment.place);
        if (!is_new) {
            throw InputError(fmt::format("{}: {} is already set at {}; keep one", assignment.place,
                                         shown(assignment.key), first->second));
        }
        assignments.push_back(std::move(assignment));
    }
    return assignments;
}

}  // namespace obu
