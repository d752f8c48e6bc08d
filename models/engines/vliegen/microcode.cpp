#include "models/engines/vliegen/microcode.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "obusim/embedded_file.h"

namespace obu {

const std::vector<EmbeddedFile>& vliegen_programs();

namespace vliegen {
namespace {

using Tokens = std::vector<std::string>;

struct Mnemonic {
    std::string_view name;
    /// One letter an operand: the word d, a or b, a label, or a number.
    std::string_view operands;
};

/// In the order of Opcode.
constexpr std::array<Mnemonic, 17> kMnemonics{{
    {"nop", ""},
    {"mm", "dab"},
    {"add", "dab"},
    {"sub", "dab"},
    {"mov", "da"},
    {"ldp", "a"},
    {"ldpi", "a"},
    {"ldk", "a"},
    {"shk", ""},
    {"setn", "n"},
    {"djnz", "l"},
    {"jmp", "l"},
    {"jk1", "l"},
    {"jz", "la"},
    {"in", "d"},
    {"out", "a"},
    {"halt", ""},
}};

void require(bool holds, std::string_view fault, std::string_view name) {
    if (!holds) {
        throw std::logic_error(fmt::format("Vliegen microcode: {} \"{}\"", fault, name));
    }
}

Tokens tokens_of(std::string line) {
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream code(line.substr(0, line.find(';')));
    return {std::istream_iterator<std::string>(code), {}};
}

class Assembler {
public:
    Microcode run(std::string_view text) {
        std::istringstream lines{std::string(text)};
        Macro* open_macro = nullptr;
        for (std::string line; std::getline(lines, line);) {
            const Tokens tokens = tokens_of(line);
            if (tokens.empty()) {
                continue;
            }
            if (tokens[0] == "macro") {
                open_macro = &macros_[tokens.at(1)];
                open_macro->parameters.assign(tokens.begin() + 2, tokens.end());
            } else if (tokens[0] == "end") {
                open_macro = nullptr;
            } else if (open_macro != nullptr) {
                open_macro->body.push_back(tokens);
            } else {
                read(tokens);
            }
        }
        for (const auto& [address, label] : jumps_) {
            code_.instructions[address].d = code_.address_of(label);
        }
        return code_;
    }

private:
    struct Macro {
        Tokens parameters;
        std::vector<Tokens> body;
    };

    void read(const Tokens& tokens) {
        const std::string& head = tokens[0];
        if (head == "words") {
            for (auto name = tokens.begin() + 1; name != tokens.end(); ++name) {
                require(words_.size() < kMemoryWords, "no room for word", *name);
                require(words_.emplace(*name, words_.size()).second, "second word", *name);
            }
        } else if (head.back() == ':') {
            require(tokens.size() == 1, "text after label", head);
            require(code_.labels.emplace(head.substr(0, head.size() - 1), code_.instructions.size()).second,
                    "second label", head);
        } else if (const auto macro = macros_.find(head); macro != macros_.end()) {
            expand(macro->second, tokens);
        } else {
            emit(tokens);
        }
    }

    void expand(const Macro& macro, const Tokens& call) {
        require(call.size() == macro.parameters.size() + 1, "wrong number of operands for", call[0]);
        for (Tokens line : macro.body) {
            for (std::string& token : line) {
                const auto parameter = std::find(macro.parameters.begin(), macro.parameters.end(), token);
                if (parameter != macro.parameters.end()) {
                    token = call[1 + (parameter - macro.parameters.begin())];
                }
            }
            emit(line);
        }
    }

    void emit(const Tokens& tokens) {
        const auto* const form = std::find_if(kMnemonics.begin(), kMnemonics.end(),
                                              [&](const Mnemonic& known) { return known.name == tokens[0]; });
        require(form != kMnemonics.end(), "unknown instruction", tokens[0]);
        require(tokens.size() == form->operands.size() + 1, "wrong number of operands for", tokens[0]);
        require(code_.instructions.size() < kMemoryWords, "no room for instruction", tokens[0]);
        Instruction instruction{static_cast<Opcode>(form - kMnemonics.begin())};
        for (std::size_t i = 0; i < form->operands.size(); ++i) {
            const std::string& operand = tokens[i + 1];
            const char kind = form->operands[i];
            if (kind == 'l') {
                jumps_.emplace_back(code_.instructions.size(), operand);
            } else if (kind == 'n') {
                require(std::stoul(operand) <= UINT8_MAX, "the loop counter cannot hold", operand);
                instruction.a = std::stoul(operand);
            } else {
                require(words_.count(operand) != 0, "unknown word", operand);
                (kind == 'd' ? instruction.d : kind == 'a' ? instruction.a : instruction.b) = words_[operand];
            }
        }
        code_.instructions.push_back(instruction);
    }

    Microcode code_;
    std::map<std::string, std::uint16_t> words_;
    std::map<std::string, Macro> macros_;
    std::vector<std::pair<std::size_t, std::string>> jumps_;
};

}  // namespace

std::uint16_t Microcode::address_of(std::string_view label) const {
    const auto found = labels.find(label);
    require(found != labels.end(), "unknown label", label);
    return found->second;
}

Microcode assemble(std::string_view text) {
    return Assembler().run(text);
}

const Microcode& builtin_microcode() {
    static const Microcode code = assemble(vliegen_programs().front().text);
    return code;
}

}  // namespace vliegen
}  // namespace obu
