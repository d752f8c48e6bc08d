#include "sw/assembler/dialects.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/lib/base/text.h"

namespace obu::psm {
namespace {

constexpr std::pair<std::string_view, std::string_view> kForeignMnemonics[] = {
    {"in", "INPUT"},
    {"out", "OUTPUT"},
    {"outk", "OUTPUTK"},
    {"comp", "COMPARE"},
    {"cmpc", "COMPARECY"},
    {"tstc", "TESTCY"},
    {"addc", "ADDCY"},
    {"subc", "SUBCY"},
    {"move", "LOAD"},
    {"ret", "RETURN"},
    {"reti", "RETURNI"},
    {"eint", "ENABLE INTERRUPT"},
    {"dint", "DISABLE INTERRUPT"},
    {"org", "ADDRESS"},
    {"equ", "CONSTANT name, value"},
    {"dsin", "CONSTANT name, port"},
    {"dsout", "CONSTANT name, port"},
    {"dsio", "CONSTANT name, port"},
};

std::string character_advice(const Token& token) {
    const bool ascii =
        std::all_of(token.text.begin(), token.text.end(), [](char c) { return (c & 0x80) == 0; });
    return ascii ? "" : "; it holds a character that is not ASCII, such as a curly quote or a no-break space";
}

std::string pblaze_advice(std::string_view word) {
    const auto lower = to_lower(word.substr(word.substr(0, 1) == "." ? 1 : 0));
    for (const auto& [foreign, native] : kForeignMnemonics) {
        if (lower == foreign) {
            return fmt::format("; this is the pBlaze dialect, and KCPSM6 writes {}", native);
        }
    }
    return "";
}

}  // namespace

std::string statement_advice(const Statement& statement) {
    const auto& mnemonic = statement.mnemonic;
    const auto word = to_lower(mnemonic.text);
    if (mnemonic.starts_with('#')) {
        return "; this is the FIDEx dialect, and KCPSM6 writes CONSTANT, NAMEREG, ADDRESS and INCLUDE";
    }
    if (word == "base_decimal" || word == "base_hexadecimal") {
        return "; this is the dialect of the JavaScript simulator, and KCPSM6 writes decimal as 10'd";
    }
    if (word == "nop") {
        return "; LOAD s0, s0 does nothing";
    }
    if (word.substr(0, 2) == "//") {
        return "; comments start with a semicolon";
    }
    auto advice = pblaze_advice(word);
    if (advice.empty() && !statement.operands.empty()) {
        const auto second = statement.operands[0].text;
        advice = pblaze_advice(second.substr(0, second.find_first_of(" \t")));
    }
    return advice.empty() ? character_advice(mnemonic) : advice;
}

std::string operand_advice(const Token& operand) {
    const auto text = operand.text;
    if (auto advice = character_advice(operand); !advice.empty()) {
        return advice;
    }
    if (operand.starts_with('$') || operand.starts_with('%')) {
        return "; this is the PacoBlaze or pBlaze dialect, and KCPSM6 writes 3F for hex and 1001'b for "
               "binary";
    }
    if (operand.starts_with('\'')) {
        return "; a character goes in double quotes";
    }
    if (operand.starts_with('-')) {
        return "; write a negative number as its two's complement, such as FF for -1";
    }
    if (text.find("//") != std::string_view::npos) {
        return "; comments start with a semicolon";
    }
    if (text.find_first_of("+-*/<>|&^") != std::string_view::npos) {
        return "; KCPSM6 has no arithmetic in operands";
    }
    return "";
}

}  // namespace obu::psm
