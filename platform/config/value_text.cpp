#include "platform/config/value_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/config/file_uri.h"

namespace obu {
namespace {

namespace fs = std::filesystem;
using Form = WrittenValue::Form;
using Type = KeySpec::Type;
using Names = std::vector<std::string>;

/// From here on a double no longer holds every whole number.
constexpr double kExactIntegers = 0x1p53;

std::string without(std::string text, std::string_view characters) {
    const auto is_listed = [&](char c) { return characters.find(c) != std::string_view::npos; };
    text.erase(std::remove_if(text.begin(), text.end(), is_listed), text.end());
    return text;
}

template <typename Number, typename... Base>
std::optional<Number> read_whole(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// TOML allows a plus sign, and underscores between digits.
std::string bare_digits(std::string_view text) {
    text = trim(text);
    return without(to_lower(text.substr(text.substr(0, 1) == "+" ? 1 : 0)), "_");
}

std::optional<double> read_number(std::string_view text) {
    const auto number = read_whole<double>(bare_digits(text));
    // Adding zero turns -0 into 0, which prints and reads back the same.
    return number && std::isfinite(*number) ? std::optional(*number + 0.0) : std::nullopt;
}

std::optional<std::int64_t> read_integer(std::string_view text) {
    const auto digits = bare_digits(text);
    const bool is_hex = digits.rfind("0x", 0) == 0;
    if (const auto integer = read_whole<std::int64_t>(digits.substr(is_hex ? 2 : 0), is_hex ? 16 : 10)) {
        return integer;
    }
    const auto number = read_number(text);
    if (number && *number == std::floor(*number) && std::abs(*number) < kExactIntegers) {
        return static_cast<std::int64_t>(*number);
    }
    return std::nullopt;
}

std::optional<bool> read_flag(std::string_view text) {
    const auto word = to_lower(trim(text));
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    if (word == "false" || word == "no" || word == "off" || word == "0") {
        return false;
    }
    return std::nullopt;
}

/// Also as the standards spell it: P-256, 802.11p, HMAC-DRBG.
std::optional<std::string> read_choice(std::string_view text, const Names& choices) {
    constexpr std::string_view kPunctuation = " .-_";
    const auto number = read_number(text);
    for (const auto& choice : choices) {
        if (number ? number == read_number(choice)
                   : without(to_lower(trim(text)), kPunctuation) == without(choice, kPunctuation)) {
            return choice;
        }
    }
    return std::nullopt;
}

/// At commas outside quotes. Empty items are left out.
Names split_list(std::string_view text) {
    Names items;
    while (!(text = trim(text)).empty()) {
        const bool is_quoted = text.front() == '"' || text.front() == '\'';
        const auto closing = is_quoted ? text.find(text.front(), 1) : 0;
        const auto end = std::min(text.find(',', closing), text.size());
        if (const auto item = unquoted(text.substr(0, end)); !item.empty()) {
            items.emplace_back(item);
        }
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return items;
}

std::string absolute_path(std::string_view text, const fs::path& folder) {
    if (trim(text).empty()) {
        return {};
    }
    if (auto path = path_of_uri(text)) {
        return *path;
    }
    // A shell leaves the tilde in KEY=~/file alone.
    const char* home = std::getenv("HOME");
    const auto path =
        fs::absolute(text.substr(0, 2) == "~/" && home ? fs::path(home) / text.substr(2) : folder / text);
    if (std::find(path.begin(), path.end(), "..") == path.end()) {
        return path.lexically_normal().string();
    }
    // Only the file system knows where ".." leads from a linked folder.
    std::error_code error;
    const auto parent = fs::weakly_canonical(path.parent_path(), error);
    return (error ? path : parent / path.filename()).string();
}

class ValueReader {
public:
    ValueReader(const KeySpec& key, const Assignment& assignment, const fs::path& folder)
        : key_(key), written_(assignment.value), place_(assignment.place), folder_(folder) {}

    KeyValue read() const {
        const bool takes_list = key_.type == Type::PathList || key_.type == Type::ChoiceList;
        if (written_.form == Form::Other) {
            refuse(written_.text);
        }
        if (written_.form == Form::List && written_.text.empty() && !takes_list) {
            refuse("a list");
        }
        switch (key_.type) {
            case Type::Flag:
                return checked(read_flag(written_.text));
            case Type::Integer:
                return integer();
            case Type::Number:
                return in_range(checked(read_number(written_.text)));
            case Type::Choice:
                return choice(written_.text);
            case Type::Text:
                return text();
            case Type::Path:
                return absolute_path(text(), folder_);
            case Type::PathList:
                return path_list();
            case Type::ChoiceList:
                break;
        }
        return choice_list();
    }

private:
    [[noreturn]] void refuse(const std::string& given, const std::string& advice = "") const {
        const bool is_range = key_.choices.empty();
        const auto* noun = key_.type == Type::Integer && is_range  ? "a whole number from "
                           : key_.type == Type::Number && is_range ? "a number from "
                                                                   : "";
        throw InputError(fmt::format("{}: {} must be {}{}, not {}{}", place_, key_.name, noun,
                                     allowed_values(key_), given, advice));
    }

    template <typename Value>
    Value checked(const std::optional<Value>& value) const {
        if (!value) {
            refuse(shown(written_.text));
        }
        return *value;
    }

    template <typename Number>
    Number in_range(Number number) const {
        const auto value = static_cast<double>(number);
        const auto is_value = [&](const std::string& choice) { return read_number(choice) == value; };
        const bool is_listed =
            key_.choices.empty() || std::any_of(key_.choices.begin(), key_.choices.end(), is_value);
        if (value < key_.min || value > key_.max || !is_listed) {
            constexpr std::size_t kMaxShownDigits = 40;
            const auto given = trim(written_.text);
            refuse(given.size() > kMaxShownDigits ? shown(given) : std::string(given));
        }
        return number;
    }

    std::int64_t integer() const { return in_range(checked(read_integer(written_.text))); }

    std::string choice(const std::string& text) const {
        const auto chosen = read_choice(text, key_.choices);
        if (!chosen) {
            const auto nearest = key_.choices.size() > 2 ? nearest_name(text, key_.choices) : std::nullopt;
            refuse(shown(text), nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : "");
        }
        return *chosen;
    }

    std::string text() const {
        if (written_.form == Form::Decimal) {
            refuse("the number " + written_.text, "; put it in quotes");
        }
        return printable(written_.text);
    }

    std::string printable(const std::string& text) const {
        if (std::any_of(text.begin(), text.end(), is_control)) {
            refuse(shown(text), ", which holds a control character; put a backslash in single quotes");
        }
        return text;
    }

    Names path_list() const {
        Names paths;
        for (const auto& item : written_.form == Form::List ? written_.items : Names{text()}) {
            if (auto path = absolute_path(printable(item), folder_); !path.empty()) {
                paths.push_back(std::move(path));
            }
        }
        return paths;
    }

    /// In the key's order and without repeats, so that equal sets are equal values.
    Names choice_list() const {
        Names given = written_.form == Form::List ? written_.items : split_list(written_.text);
        if (given.size() == 1 && to_lower(given.front()) == "none") {
            return {};
        }
        std::transform(given.begin(), given.end(), given.begin(),
                       [&](const auto& item) { return choice(item); });
        if (key_.is_sequence) {
            return given;
        }
        Names chosen;
        std::copy_if(
            key_.choices.begin(), key_.choices.end(), std::back_inserter(chosen),
            [&](const auto& name) { return std::find(given.begin(), given.end(), name) != given.end(); });
        return chosen;
    }

    const KeySpec& key_;
    const WrittenValue& written_;
    const std::string& place_;
    const fs::path& folder_;
};

std::string bound_text(double bound) {
    return bound >= 0x1p63 ? "2^63 - 1" : fmt::format("{}", bound);
}

}  // namespace

std::string listed(const Names& names, std::string_view conjunction) {
    std::string text;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (index > 0) {
            text += index + 1 == names.size() ? fmt::format(" {} ", conjunction) : ", ";
        }
        text += names[index];
    }
    return text;
}

std::string_view unquoted(std::string_view text) {
    text = trim(text);
    const bool is_quoted =
        text.size() >= 2 && text.front() == text.back() && (text.back() == '"' || text.back() == '\'');
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string allowed_values(const KeySpec& key) {
    switch (key.type) {
        case Type::Flag:
            return "true or false";
        case Type::Integer:
        case Type::Number:
        case Type::Choice:
            return key.choices.empty() ? fmt::format("{} to {}", bound_text(key.min), bound_text(key.max))
                                       : listed(key.choices, "or");
        case Type::Text:
            return "text";
        case Type::Path:
            return "a path";
        case Type::PathList:
            return "a path or a list of paths";
        case Type::ChoiceList:
            break;
    }
    return "any of " + listed(key.choices, "and");
}

WrittenValue command_line_value(std::string_view text) {
    text = trim(text);
    if (text.size() >= 2 && text.front() == '[' && text.back() == ']') {
        // The text stays, for a key that takes no list.
        return {Form::List, std::string(text), split_list(text.substr(1, text.size() - 2))};
    }
    return {Form::Text, std::string(unquoted(text))};
}

KeyValue typed_value(const KeySpec& key, const Assignment& assignment, const fs::path& folder) {
    return ValueReader(key, assignment, folder).read();
}

}  // namespace obu
