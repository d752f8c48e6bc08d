#include "sw/assembler/statement.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu::psm {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::size_t kMaxLineBytes = 65536;
/// More than any statement takes, so that one too many is still seen.
constexpr std::size_t kMaxOperands = 4;

/// The first `wanted` from `start` on that stands outside quotes and, if asked, outside brackets.
std::size_t find_bare(std::string_view text, char wanted, std::size_t start, bool skip_brackets) {
    bool in_brackets = false;
    for (auto i = start; i < text.size(); ++i) {
        const char c = text[i];
        if (c == wanted && !(skip_brackets && in_brackets)) {
            return i;
        }
        if (c == '"') {
            const bool one_character = i + 2 < text.size() && text[i + 2] == '"';
            i = one_character ? i + 2 : std::min(text.find('"', i + 1), text.size());
        }
        in_brackets = c == '(' || c == '[' || (in_brackets && c != ')' && c != ']');
    }
    return kNone;
}

/// A STRING's text runs from the first quote of its line to the last, and may hold quotes itself.
std::vector<Token> string_operands(const Token& rest, const Token& code) {
    const auto comma = code.text.find(',');
    if (comma == kNone || !code.part(comma + 1).starts_with('"')) {
        return split_list(code, kMaxOperands);
    }
    const auto end = rest.text.find(';', rest.text.rfind('"'));
    return {rest.part(0, comma), rest.part(0, end).part(comma + 1)};
}

}  // namespace

Token Token::part(std::size_t start, std::size_t length) const {
    // 1A is the end-of-file mark of DOS editors.
    constexpr std::string_view kBlanks = " \t\f\v\x1A";
    start = std::min(start, text.size());
    const auto piece = text.substr(start, length);
    const auto first = piece.find_first_not_of(kBlanks);
    if (first == kNone) {
        return {{}, column + start};
    }
    return {piece.substr(first, piece.find_last_not_of(kBlanks) - first + 1), column + start + first};
}

std::string Token::quoted() const {
    const auto shown = printable(text, 80);
    return starts_with('"') ? shown : '"' + shown + '"';
}

void Statement::expect_operands(std::size_t least, std::size_t most, std::string_view example) const {
    const auto fail = [&](const Token& token, std::string_view cause) {
        throw LineError(token, fmt::format("{}; write it like {} {}", cause, mnemonic.text, example));
    };
    if (operands.size() > most) {
        fail(operands[most], "too many operands");
    }
    if (operands.size() < least) {
        const auto blank = operands.empty() ? kNone : operands[0].text.find_first_of(" \t");
        if (blank != kNone) {
            fail(operands[0].part(blank), "missing comma between the operands");
        }
        fail(mnemonic, "missing operand");
    }
    for (const auto& operand : operands) {
        if (operand.text.empty()) {
            fail(operand, "missing operand");
        }
    }
}

std::vector<Token> split_list(const Token& list, std::size_t most) {
    std::vector<Token> items;
    for (std::size_t start = 0; !list.text.empty() && start <= list.text.size() && items.size() < most;) {
        const auto end = std::min(find_bare(list.text, ',', start, true), list.text.size());
        items.push_back(list.part(start, end - start));
        start = end + 1;
    }
    return items;
}

Statement parse_statement(std::string_view line) {
    Statement statement;
    auto rest = Token{line, 1}.part(0);
    const auto word_end = rest.text.find_first_of(" \t:;");
    if (const auto after = rest.part(word_end); word_end != 0 && after.starts_with(':')) {
        statement.label = rest.part(0, word_end);
        rest = after.part(1);
    }
    if (rest.text.empty() || rest.starts_with(';')) {
        return statement;
    }
    const auto mnemonic_end = rest.text.find_first_of(" \t;(\"", 1);
    statement.mnemonic = rest.part(0, mnemonic_end);
    rest = rest.part(mnemonic_end);
    const auto code = rest.part(0, find_bare(rest.text, ';', 0, false));
    statement.operands = same_letters(statement.mnemonic.text, "STRING") ? string_operands(rest, code)
                                                                         : split_list(code, kMaxOperands);
    return statement;
}

std::vector<std::string> split_lines(std::string_view name, std::string_view text) {
    if (text.size() > kMaxSourceBytes) {
        throw InputError(fmt::format("{}: larger than the limit of {} MB", name, kMaxSourceBytes >> 20));
    }
    if (text.find('\0') != kNone) {
        throw InputError(fmt::format("{}: this is UTF-16 or binary data; save it as UTF-8 text", name));
    }
    std::vector<std::string> lines;
    for (text = without_bom(text); !text.empty();) {
        const auto end = std::min(text.find_first_of("\r\n"), text.size());
        if (end > kMaxLineBytes) {
            throw InputError(fmt::format("{}:{}:1: the line is longer than the limit of {} bytes", name,
                                         lines.size() + 1, kMaxLineBytes));
        }
        if (lines.size() == kMaxSourceLines) {
            throw InputError(fmt::format("{}: longer than the limit of {} lines", name, kMaxSourceLines));
        }
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    return lines;
}

bool same_letters(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [&](char x, char y) { return lower(x) == lower(y); });
}

bool is_name(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
        return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    });
}

std::string printable(std::string_view text, std::size_t limit) {
    std::string shown(text.substr(0, limit));
    std::replace_if(
        shown.begin(), shown.end(), [](char c) { return (c < ' ' || c > '~') && c != '\t'; }, '?');
    return text.size() > limit ? shown + "..." : shown;
}

}  // namespace obu::psm
