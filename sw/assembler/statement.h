#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace obu::psm {

inline constexpr std::size_t kMaxSourceLines = 500'000;
inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20;

/// A piece of a source line, without blanks at either end.
struct Token {
    std::string_view text;
    /// From 1, in bytes.
    std::size_t column = 1;

    Token part(std::size_t start, std::size_t length = std::string_view::npos) const;
    bool starts_with(char c) const { return !text.empty() && text.front() == c; }
    bool ends_with(char c) const { return !text.empty() && text.back() == c; }
    bool enclosed_by(char open, char close) const {
        return text.size() >= 2 && starts_with(open) && ends_with(close);
    }
    Token inside() const { return part(1, text.size() - 2); }
    /// For a message: in quotes, printable and of bounded length.
    std::string quoted() const;
};

/// A mistake in the line at hand. The assembler notes it and goes on with the next line.
class LineError : public std::runtime_error {
public:
    LineError(const Token& token, const std::string& message)
        : std::runtime_error(message), column(token.column) {}

    std::size_t column;
};

/// `[label:] [mnemonic [operand, ...]] [; comment]`
struct Statement {
    Token label;
    Token mnemonic;
    std::vector<Token> operands;

    /// Throws LineError, which shows `example`, unless there are `least` to `most` operands.
    void expect_operands(std::size_t least, std::size_t most, std::string_view example) const;
};

/// Only splits; the parts are checked by whoever uses them. The tokens point into `line`.
Statement parse_statement(std::string_view line);

/// Splits at the commas that stand outside quotes and brackets. Gives only the first `most` items.
std::vector<Token> split_list(const Token& list, std::size_t most = SIZE_MAX);

/// Accepts LF, CRLF and CR, and drops a byte order mark. Throws InputError for a file that is not 8-bit text.
std::vector<std::string> split_lines(std::string_view name, std::string_view text);

bool same_letters(std::string_view a, std::string_view b);
bool is_name(std::string_view text);

/// At most `limit` bytes of `text`, with '?' for each one that a terminal might not show as one character.
std::string printable(std::string_view text, std::size_t limit);

}  // namespace obu::psm
