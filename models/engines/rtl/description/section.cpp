#include "models/engines/rtl/description/section.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/lib/files/toml_limits.h"
#include "obusim/errors.h"

namespace obu::rtl {

toml::table read_toml(const std::string& path, std::string_view kind) {
    const std::string content = read_file(path);
    if (content.find('\0') != std::string::npos || content.size() > kMaxConfigBytes) {
        throw InputError(fmt::format("{}: not {}, which is TOML in UTF-8 of at most {} MB", path, kind,
                                     kMaxConfigBytes >> 20));
    }
    check_toml_limits(content, path);
    try {
        return toml::parse(without_bom(content));
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {} is TOML, and this is not: {}", path,
                                     error.source().begin.line, kind, error.description()));
    }
}

std::string simplified(std::string_view name) {
    std::string plain = to_lower(name);
    const auto is_mark = [](char c) { return c == ' ' || c == '-' || c == '_'; };
    plain.erase(std::remove_if(plain.begin(), plain.end(), is_mark), plain.end());
    return plain;
}

Section::Section(const toml::node* table, std::string file, std::string name)
    : table_(table ? table->as_table() : nullptr), file_(std::move(file)), name_(std::move(name)) {
    if (table_ != nullptr) {
        for (const auto& [key, node] : *table_) {
            if (!nodes_.emplace(to_lower(key.str()), &node).second) {
                fail(key.str(), "is set twice; keep one");
            }
        }
    }
}

const toml::node* Section::find(std::string_view key) const {
    const auto found = nodes_.find(to_lower(key));
    return found == nodes_.end() ? nullptr : found->second;
}

std::vector<std::string> Section::keys() const {
    std::vector<std::string> all;
    if (table_ != nullptr) {
        for (const auto& entry : *table_) {
            all.emplace_back(entry.first.str());
        }
    }
    return all;
}

std::string Section::where(std::string_view key) const {
    const toml::node* node = has(key) ? find(key) : table_;
    return node ? fmt::format("{}:{}", file_, node->source().begin.line) : file_;
}

void Section::fail(std::string_view key, std::string_view cause) const {
    std::string dotted = fmt::format("{}{}{}", name_, name_.empty() ? "" : ".", key);
    std::replace_if(dotted.begin(), dotted.end(), is_control, '?');
    throw InputError(fmt::format("{}: {} {}", where(key), dotted, cause));
}

void Section::allow_only(const std::vector<std::string>& known) const {
    for (const std::string& key : keys()) {
        if (std::count(known.begin(), known.end(), to_lower(key)) == 0) {
            const auto nearest = nearest_name(to_lower(key), known);
            fail(key, nearest ? fmt::format("is unknown; did you mean \"{}\"?", *nearest)
                              : fmt::format("is unknown; here belong {}", fmt::join(known, ", ")));
        }
    }
}

void Section::require(std::string_view key, std::string_view meaning) const {
    if (!has(key) || (find(key)->is_array() && find(key)->as_array()->empty())) {
        fail(key, fmt::format("is missing; give {}", meaning));
    }
}

Section Section::section(std::string_view key) const {
    if (has(key) && !is_table(key)) {
        fail(key, "must be a table");
    }
    return {find(key), file_, fmt::format("{}{}{}", name_, name_.empty() ? "" : ".", key)};
}

std::optional<std::string> Section::text(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr || node->is_string()) {
        return node ? std::optional(node->as_string()->get()) : std::nullopt;
    }
    if (!node->is_integer() && !node->is_boolean()) {
        fail(key, "must be a text or a whole number");
    }
    return std::to_string(node->is_integer() ? node->as_integer()->get() : int{node->as_boolean()->get()});
}

std::vector<Written> Section::texts(std::string_view key) const {
    std::vector<Written> all;
    const auto add = [&](const toml::node& item) {
        if (!item.is_string() || item.as_string()->get().find('\0') != std::string::npos) {
            fail(key, "must be a text, or a list of texts");
        }
        all.push_back({item.as_string()->get(), fmt::format("{}:{}", file_, item.source().begin.line)});
    };
    if (const toml::node* node = find(key); node && node->is_array()) {
        std::for_each(node->as_array()->begin(), node->as_array()->end(), add);
    } else if (node != nullptr) {
        add(*node);
    }
    return all;
}

std::optional<std::size_t> Section::choice(std::string_view key,
                                           const std::vector<std::string>& choices) const {
    const auto given = text(key);
    if (!given) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < choices.size(); ++index) {
        if (simplified(*given) == simplified(choices[index])) {
            return index;
        }
    }
    fail(key, fmt::format("must be one of {}, not {}", fmt::join(choices, ", "), shown(*given)));
}

std::optional<bool> Section::flag(std::string_view key) const {
    if (has(key) && !find(key)->is_boolean()) {
        fail(key, "must be true or false");
    }
    return has(key) ? find(key)->value<bool>() : std::nullopt;
}

std::optional<double> Section::number(std::string_view key, double least, double most) const {
    const auto value = has(key) ? find(key)->value<double>() : std::nullopt;
    if (has(key) && !(value >= least && value <= most)) {
        fail(key, fmt::format("must be a number from {} to {}", least, most));
    }
    return value;
}

std::optional<mpz_class> Section::wide(std::string_view key) const {
    const auto given = text(key);
    auto value = given ? parse_number(*given) : std::nullopt;
    if (given && !value) {
        fail(key, fmt::format("must be a whole number of 0 or more, not {}", shown(*given)));
    }
    return value;
}

std::optional<std::uint64_t> Section::whole(std::string_view key, std::uint64_t least,
                                            std::uint64_t most) const {
    const auto value = wide(key);
    if (value && (*value < least || *value > most)) {
        fail(key, fmt::format("must be from {} to {}", least, most));
    }
    return value ? std::optional(value->get_ui()) : std::nullopt;
}

std::vector<std::uint64_t> Section::counts(std::string_view key, std::uint64_t most) const {
    const toml::array* list = has(key) ? find(key)->as_array() : nullptr;
    std::vector<std::uint64_t> all;
    for (std::size_t index = 0; list != nullptr && index < list->size(); ++index) {
        all.push_back((*list)[index].value_or(std::uint64_t{0}));
    }
    if (has(key) && (all.empty() || std::any_of(all.begin(), all.end(), [most](std::uint64_t count) {
                         return count == 0 || count > most;
                     }))) {
        fail(key, fmt::format("must be a list of numbers from 1 to {}", most));
    }
    return all;
}

}  // namespace obu::rtl
