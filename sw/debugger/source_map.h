#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "obusim/program.h"

namespace obu {

/// Turns addresses into what people call them, and back. The program must outlive it.
class SourceMap {
public:
    explicit SourceMap(const Program& program);

    const Program& program() const { return program_; }
    std::uint32_t word(std::uint16_t address) const;
    std::string location(std::uint16_t address) const;
    /// The source line without its indentation, or the word disassembled if there is none.
    std::string text(std::uint16_t address) const;
    /// The last label at or before the address; empty if there is none.
    std::string label_before(std::uint16_t address) const;
    /// "dispatch", "dispatch+3", or "02A" without labels.
    std::string symbol(std::uint16_t address) const;
    /// The symbol of a routine's entry. An interrupt vector that only jumps is named after its target.
    std::string routine(std::uint16_t entry) const;

    // Each of these throws InputError if there is no such place.
    /// By name, path, or the last part of either.
    std::uint32_t find_file(std::string_view name) const;
    /// The first instruction at or after the line.
    std::uint16_t find_line(std::uint32_t file, std::uint64_t line) const;
    /// A label, FILE:LINE, a LINE of `default_file`, or *ADDRESS.
    std::uint16_t find(std::string_view place, std::uint32_t default_file = 0) const;

private:
    const Program& program_;
    std::map<std::uint16_t, std::string> labels_;
};

/// `text`, followed by "; did you mean ...?" if one of the names is close to what was typed.
std::string with_suggestion(std::string text, std::string_view typed, const std::vector<std::string>& names);

}  // namespace obu
