#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sw/assembler/source_reader.h"

namespace obu::psm {

/// The names of a program, and the meaning of operands that use them. Faults are thrown as LineError.
/// A definition that is itself faulty stands as zero, so that its uses raise no further errors.
class Symbols {
public:
    /// With `complete` false an unknown name counts as zero: the file that could not be included may hold it.
    Symbols(const Diagnostics& diagnostics, std::time_t build_time, bool complete);

    void define_label(const Line& line, unsigned address);
    void define_constant(const Line& line);
    /// A STRING, whose name ends in '$', or a TABLE, whose name ends in '#'.
    void define_list(const Line& line, char mark);
    /// Throws if the value of the constant that `line` defines cannot be worked out.
    void check_constant(const Line& line) const;
    /// Holds for the look-ups that follow.
    void rename_register(const Statement& statement);

    /// Nothing if the operand is not a register.
    std::optional<unsigned> find_register(const Token& operand) const;
    unsigned register_number(const Token& operand) const;
    std::uint32_t data(const Token& operand, std::string_view scope, unsigned bits = 8) const;
    std::uint32_t address(const Token& operand, std::string_view scope) const;
    /// Null if the operand names no string or table.
    const std::vector<std::uint8_t>* find_list(const Token& operand) const;

    void export_to(Program& program) const;

private:
    template <typename Value>
    struct Symbol {
        Value value;
        /// Null for a built-in, which the program may define anew.
        const Line* line = nullptr;
    };
    template <typename Value>
    using Table = std::map<std::string, Symbol<Value>, std::less<>>;

    using Candidates = std::function<std::vector<std::string>()>;

    template <typename Value>
    Value& define(Table<Value>& table, const std::string& key, const Token& name, const Line& line);
    std::uint32_t evaluate(const Token& operand, std::string_view scope, unsigned bits, unsigned depth) const;
    std::uint32_t constant_value(const Symbol<std::string>& constant, unsigned depth) const;
    std::uint32_t label(const Token& name, std::string_view scope) const;
    std::vector<std::string> with_register_names(std::vector<std::string> names) const;
    std::uint32_t unknown(const Token& name, std::string_view kind, const Candidates& known) const;

    const Diagnostics& diagnostics_;
    bool complete_;
    Table<unsigned> labels_;
    /// As source text, because a value may use names that are defined further down.
    Table<std::string> constants_;
    Table<std::vector<std::uint8_t>> lists_;
    /// Empty while a register has its default name.
    std::array<std::string, 16> register_names_;
    std::map<std::string, std::uint8_t> all_register_names_;
    /// Finding a fault is slow, so it is not done again at each use.
    mutable std::set<const Symbol<std::string>*> faulty_constants_;
    mutable unsigned searches_ = 0;
};

}  // namespace obu::psm
