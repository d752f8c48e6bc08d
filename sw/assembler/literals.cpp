#include "sw/assembler/literals.h"

#include <fmt/core.h>

#include <charconv>
#include <limits>

#include "models/lib/base/text.h"
#include "sw/assembler/dialects.h"

namespace obu::psm {
namespace {

/// 10 or 2 after a suffix 'd or 'b, and otherwise 16.
int radix_of(std::string_view text) {
    const auto suffix = text.size() < 2 ? "" : to_lower(text.substr(text.size() - 2));
    return suffix == "'d" ? 10 : suffix == "'b" ? 2 : 16;
}

Token without_suffix(const Token& token, int radix) {
    return radix == 16 ? token : token.part(0, token.text.size() - 2);
}

std::uint32_t number(const Token& digits, int radix, unsigned bits) {
    const auto value = parse_digits(digits.text, radix);
    if (!value) {
        const auto* kind = radix == 16 ? "hex" : radix == 10 ? "decimal" : "binary";
        throw LineError(
            digits, fmt::format("{} is not a {} number{}", digits.quoted(), kind, operand_advice(digits)));
    }
    // One leading zero is a habit; more of them are the sign of a binary number that has lost its 'b.
    const bool too_long = radix == 16 && digits.text.size() > (bits + 3) / 4 + 1;
    const auto greatest = (1U << bits) - 1;
    if (*value > greatest || too_long) {
        const bool meant_as_hex = radix != 16 || !parse_digits(digits.text, 10);
        throw LineError(
            digits, fmt::format("{} does not fit in {} bits (at most {:X}, or {}'d){}", digits.quoted(), bits,
                                greatest, greatest,
                                meant_as_hex ? "" : "; a number is hex unless it ends in 'd or 'b"));
    }
    return *value;
}

}  // namespace

std::optional<std::uint32_t> parse_digits(std::string_view digits, int radix) {
    std::uint32_t value = 0;
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value, radix);
    if (digits.empty() || result.ptr != digits.data() + digits.size()) {
        return std::nullopt;
    }
    return result.ec == std::errc() ? value : std::numeric_limits<std::uint32_t>::max();
}

std::optional<std::uint32_t> parse_literal(const Token& token, unsigned bits) {
    if (token.starts_with('"')) {
        const auto characters = parse_string(token);
        if (characters.size() != 1) {
            throw LineError(token, "expected one character; name longer text with STRING name$, \"text\"");
        }
        if (bits < 8) {
            throw LineError(token, fmt::format("a character does not fit in {} bits", bits));
        }
        return characters[0];
    }
    if (same_letters(token.text.substr(0, 2), "0x")) {
        return number(token.part(2), 16, bits);
    }
    const int radix = radix_of(token.text);
    if (radix == 16 && !parse_digits(token.text, 16)) {
        return std::nullopt;
    }
    return number(without_suffix(token, radix), radix, bits);
}

std::vector<std::uint8_t> parse_string(const Token& token) {
    if (!token.enclosed_by('"', '"')) {
        throw LineError(token, "expected text between two double quotes" + operand_advice(token));
    }
    std::vector<std::uint8_t> characters;
    for (std::size_t i = 1; i + 1 < token.text.size(); ++i) {
        const char c = token.text[i];
        if (c == '"' && token.text[i + 1] != ';' && token.part(i + 1).starts_with(';')) {
            throw LineError(
                {{}, token.column + i},
                "a string runs to the last quote of its line; take the quotes out of the comment");
        }
        if (c < ' ' || c > '~') {
            throw LineError({{}, token.column + i},
                            "only printable ASCII may stand between quotes; give other bytes as numbers");
        }
        characters.push_back(static_cast<std::uint8_t>(c));
    }
    return characters;
}

std::vector<std::uint8_t> parse_table(const Token& token) {
    const int radix = radix_of(token.text);
    const auto list = without_suffix(token, radix);
    if (!list.enclosed_by('[', ']') || list.inside().text.empty()) {
        throw LineError(token, "expected a list such as [1F, 20] or [31, 32]'d");
    }
    std::vector<std::uint8_t> items;
    for (const auto& item : split_list(list.inside())) {
        const auto literal = radix == 16 ? parse_literal(item, 8) : std::nullopt;
        items.push_back(static_cast<std::uint8_t>(literal ? *literal : number(item, radix, 8)));
    }
    return items;
}

std::optional<unsigned> default_register(std::string_view name) {
    const bool shaped = name.size() == 2 && (name[0] == 's' || name[0] == 'S');
    return shaped ? parse_digits(name.substr(1), 16) : std::nullopt;
}

}  // namespace obu::psm
