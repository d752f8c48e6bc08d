#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sw/assembler/statement.h"

namespace obu::psm {

/// Nothing unless all of `digits` is a number. One too large for the type gives its greatest value.
std::optional<std::uint32_t> parse_digits(std::string_view digits, int radix);

/// The value of 3F, 0x3F, 63'd, 111111'b or "?". Nothing if the token has none of these forms; LineError if
/// it has one but is faulty or wider than `bits`.
std::optional<std::uint32_t> parse_literal(const Token& token, unsigned bits);

/// The characters of "text".
std::vector<std::uint8_t> parse_string(const Token& token);

/// The items of [1F, 20], [31, 32]'d or [11111, 100000]'b.
std::vector<std::uint8_t> parse_table(const Token& token);

/// The number of s0 to sF.
std::optional<unsigned> default_register(std::string_view name);

}  // namespace obu::psm
