#pragma once

#include <toml++/toml.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/engines/rtl/description/description.h"

namespace obu::rtl {

/// One table of a description, or an empty one. Keys count in any letter case. Every call throws InputError.
class Section {
public:
    /// `name` is dotted, and empty for the whole file.
    Section(const toml::node* table, std::string file, std::string name);

    explicit operator bool() const { return table_ != nullptr; }
    /// As written.
    std::vector<std::string> keys() const;
    bool has(std::string_view key) const { return find(key) != nullptr; }
    bool is_table(std::string_view key) const { return has(key) && find(key)->is_table(); }
    /// The key's line, or else the table's.
    std::string where(std::string_view key = "") const;

    void allow_only(const std::vector<std::string>& known) const;
    void require(std::string_view key, std::string_view meaning) const;
    [[noreturn]] void fail(std::string_view key, std::string_view cause) const;

    Section section(std::string_view key) const;
    /// A whole number or a flag reads as its digits.
    std::optional<std::string> text(std::string_view key) const;
    /// A list, or one text.
    std::vector<Written> texts(std::string_view key) const;
    /// The index of the choice.
    std::optional<std::size_t> choice(std::string_view key, const std::vector<std::string>& choices) const;
    std::optional<bool> flag(std::string_view key) const;
    std::optional<double> number(std::string_view key, double least, double most) const;
    std::optional<mpz_class> wide(std::string_view key) const;
    std::optional<std::uint64_t> whole(std::string_view key, std::uint64_t least, std::uint64_t most) const;
    /// A list of numbers from 1 on.
    std::vector<std::uint64_t> counts(std::string_view key, std::uint64_t most) const;

private:
    const toml::node* find(std::string_view key) const;

    const toml::table* table_;
    std::string file_;
    std::string name_;
    std::map<std::string, const toml::node*> nodes_;
};

/// `kind` says what the file should be: "a core's description". Throws InputError.
toml::table read_toml(const std::string& path, std::string_view kind);

/// In lower case, without blanks, hyphens and underscores: "P-256" is "p256".
std::string simplified(std::string_view name);

}  // namespace obu::rtl
