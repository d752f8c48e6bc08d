#include "models/engines/huang/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu::huang {
namespace {

using Tokens = std::vector<std::string>;

constexpr std::size_t kMaxTextBytes = std::size_t{1} << 20;

struct Mnemonic {
    std::string_view name;
    Opcode opcode;
    /// One letter an operand: destination, first and second source, label, setting.
    std::string_view operands;
    std::uint8_t rd = 0;
};

template <typename Enum>
constexpr std::uint8_t code(Enum value) {
    return static_cast<std::uint8_t>(value);
}

constexpr std::array<Mnemonic, 17> kMnemonics{{
    {"mulh", Opcode::MulHigh, "d12"},
    {"mull", Opcode::MulLow, "d12"},
    {"mulu", Opcode::MulU, "d1"},
    {"mulp", Opcode::MulP, "d1"},
    {"mul", Opcode::MulHigh, "d12"},
    {"cor", Opcode::Cor, "d12"},
    {"add", Opcode::Add, "d12"},
    {"sub", Opcode::Sub, "d12"},
    {"set", Opcode::Sys, "s"},
    {"finish", Opcode::Sys, "", code(SysCall::Finish)},
    {"fail", Opcode::Sys, "", code(SysCall::Fail)},
    {"jump", Opcode::Branch, "l", code(Condition::Always)},
    {"beq", Opcode::Branch, "12l", code(Condition::Equal)},
    {"bne", Opcode::Branch, "12l", code(Condition::NotEqual)},
    {"blt", Opcode::Branch, "12l", code(Condition::Less)},
    {"bge", Opcode::Branch, "12l", code(Condition::NotLess)},
    {"nop", Opcode::Nop, "", Instruction{}.rd},
}};

/// In the order of SysCall, from SetA on.
constexpr std::array<std::string_view, 5> kSettings{"a", "half", "zero", "order", "field"};

Tokens split(std::string_view text, std::string_view separators) {
    Tokens tokens;
    for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, at);
        tokens.emplace_back(text.substr(at, end - at));
        at = end;
    }
    return tokens;
}

Tokens words_of(std::string_view text) {
    return split(text, " \t,");
}

std::optional<std::uint32_t> hex_word(std::string_view token) {
    if (token.substr(0, 2) == "0x") {
        token.remove_prefix(2);
    }
    std::uint32_t bits = 0;
    const auto parsed = std::from_chars(token.data(), token.data() + token.size(), bits, 16);
    if (token.size() != 8 || parsed.ptr != token.data() + token.size()) {
        return std::nullopt;
    }
    return bits;
}

/// Without comment, in lower case, and with no-break spaces made plain.
std::string code_of(std::string_view line) {
    std::string text = to_lower(line.substr(0, std::min(line.find_first_of(";#"), line.find("//"))));
    for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;) {
        text.replace(at, 2, "  ");
    }
    return text;
}

class Assembler {
public:
    Assembler(const std::string& file, Issue issue, Firmware& firmware)
        : file_(file), issue_(issue), firmware_(firmware) {}

    std::vector<Program> run(std::string_view text) {
        if (text.size() > kMaxTextBytes) {
            throw InputError(fmt::format("{}: larger than the limit of {} MB", file_, kMaxTextBytes >> 20));
        }
        if (text.find('\0') != std::string_view::npos) {
            throw InputError(fmt::format("{}: this is UTF-16 or not text; save it as UTF-8", file_));
        }
        for (text = without_bom(text); !text.empty();) {
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            ++line_;
            read_line(code_of(text.substr(0, end)));
            text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
        }
        if (programs_.empty()) {
            throw InputError(
                fmt::format("{}: holds no program; begin one with \"program point_add\"", file_));
        }
        close_program();
        return programs_;
    }

private:
    /// What the checks at a program's end need to know of each of its words.
    struct Origin {
        std::size_t line;
        std::string label;
    };

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError(fmt::format("{}:{}: {}", file_, line_, cause));
    }

    void read_line(std::string_view text) {
        if (const Tokens tokens = split(text, " \t:"); !tokens.empty() && tokens[0] == "program") {
            open_program(tokens);
            return;
        }
        if (programs_.empty() && !trim(text).empty()) {
            refuse("expected \"program NAME\" first; a comment begins with \";\"");
        }
        if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
            define_label(words_of(text.substr(0, colon)));
            text.remove_prefix(colon + 1);
        }
        const Tokens tokens = words_of(text);
        if (tokens.empty()) {
            return;
        }
        if (hex_word(tokens[0])) {
            read_hex_words(tokens);
        } else if (tokens[0] == "mul" && text.find('|') == std::string_view::npos) {
            expand_product(parse(tokens));
        } else {
            read_word(text);
        }
    }

    void open_program(const Tokens& tokens) {
        if (tokens.size() != 2) {
            refuse("\"program\" takes one name, such as point_add");
        }
        if (!programs_.empty()) {
            close_program();
        }
        for (const Program& earlier : programs_) {
            if (earlier.name == tokens[1]) {
                refuse(
                    fmt::format("program {} is already defined at {}", shown(earlier.name), earlier.place));
            }
        }
        programs_.push_back({tokens[1], fmt::format("{}:{}", file_, line_), next_address()});
    }

    std::uint16_t next_address() const { return static_cast<std::uint16_t>(firmware_.words.size()); }

    void define_label(const Tokens& name) {
        if (name.size() != 1) {
            refuse("a label is one name and a colon");
        }
        if (!labels_.emplace(name[0], next_address()).second) {
            refuse(fmt::format("label {} is defined twice", shown(name[0])));
        }
    }

    void read_hex_words(const Tokens& tokens) {
        for (const std::string& token : tokens) {
            const auto bits = hex_word(token);
            if (!bits) {
                refuse(fmt::format("{} is not a word of eight hex digits", shown(token)));
            }
            const Word word = Word::decode(*bits);
            const Opcode other = word.other.opcode;
            if (word.is_branch()) {
                refuse(fmt::format("{} is a branch; write it with a label", token));
            }
            if (!word.multiplier.uses_multiplier() && word.multiplier.opcode != Opcode::Nop) {
                refuse(fmt::format("the upper half of {} is neither a multiplication nor a nop", token));
            }
            if (other != Opcode::Nop && other != Opcode::Cor && other != Opcode::Add &&
                other != Opcode::Sub && (other != Opcode::Sys || word.other.rd > code(SysCall::SetField))) {
                refuse(fmt::format("the lower half of {} is not cor, add, sub, sys or a nop", token));
            }
            emit(word);
        }
    }

    void read_word(std::string_view text) {
        Word word;
        for (const std::string& half : split(text, "|")) {
            const Tokens tokens = words_of(half);
            if (tokens.empty()) {
                continue;
            }
            if (tokens[0] == "mul") {
                refuse("mul stands for seven words, so it needs a line of its own");
            }
            const Instruction instruction = parse(tokens);
            if (instruction.opcode == Opcode::Nop) {
                continue;
            }
            Instruction& slot = instruction.uses_multiplier() ? word.multiplier : word.other;
            if (slot.opcode != Opcode::Nop) {
                refuse("a word holds at most one multiplication and one other instruction");
            }
            slot = instruction;
        }
        if (word.is_branch() && word.multiplier.uses_multiplier()) {
            refuse("a branch needs a word of its own: its target takes the multiplier's half");
        }
        emit(word);
    }

    /// One Barrett product, with nothing in the pipeline's gaps.
    void expand_product(const Instruction& product) {
        if (!origins_.empty() && firmware_.words.back().is_branch()) {
            refuse("only the first of mul's seven words would follow the branch; put a nop between them");
        }
        emit({{product.rs1, product.rs2, Opcode::MulHigh, T5}, {}});
        emit({{product.rs1, product.rs2, Opcode::MulLow, T6}, {}});
        emit({{T5, 0, Opcode::MulU, T5}, {}});
        emit({});
        emit({{T5, 0, Opcode::MulP, T5}, {}});
        emit({});
        emit({{}, {T6, T5, Opcode::Cor, product.rd}});
    }

    const Mnemonic& mnemonic(const std::string& name) const {
        Tokens names;
        for (const Mnemonic& known : kMnemonics) {
            if (known.name == name) {
                return known;
            }
            names.emplace_back(known.name);
        }
        const auto near = nearest_name(name, names);
        refuse(fmt::format("unknown instruction {}; {}", shown(name),
                           near ? "did you mean \"" + *near + "\"?" : "docs/engines/huang.md lists them"));
    }

    Instruction parse(const Tokens& tokens) {
        const Mnemonic& form = mnemonic(tokens[0]);
        if (tokens.size() - 1 != form.operands.size()) {
            refuse(fmt::format("{} takes {} operand{}, not {}", form.name, form.operands.size(),
                               form.operands.size() == 1 ? "" : "s", tokens.size() - 1));
        }
        Instruction instruction{0, 0, form.opcode, form.rd};
        for (std::size_t i = 0; i < form.operands.size(); ++i) {
            const std::string& operand = tokens[i + 1];
            switch (form.operands[i]) {
                case 'd':
                    instruction.rd = register_named(operand);
                    break;
                case '1':
                    instruction.rs1 = register_named(operand);
                    break;
                case '2':
                    instruction.rs2 = register_named(operand);
                    break;
                case 's':
                    instruction.rd = code(SysCall::SetA) +
                                     index_in(kSettings, operand, "a setting: a, half, zero, order or field");
                    break;
                default:
                    branch_label_ = operand;
            }
        }
        return instruction;
    }

    template <std::size_t N>
    std::uint8_t index_in(const std::array<std::string_view, N>& names, const std::string& name,
                          std::string_view expected) const {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end()) {
            refuse(fmt::format("{} is not {}", shown(name), expected));
        }
        return static_cast<std::uint8_t>(found - names.begin());
    }

    std::uint8_t register_named(const std::string& name) const {
        return index_in(kRegisterNames, name, "a register: X1-X3, Y1-Y3, Z1-Z3 or T0-T6");
    }

    void emit(const Word& word) {
        for (const Instruction& half : {word.multiplier, word.other}) {
            if (half.rd == T0 && half.opcode != Opcode::Nop && half.opcode != Opcode::Sys &&
                half.opcode != Opcode::Branch) {
                refuse("T0 is read-only; choose its value with \"set a\", \"set half\" or \"set zero\"");
            }
        }
        if (issue_ == Issue::Single && word.multiplier.uses_multiplier() &&
            word.other.opcode != Opcode::Nop) {
            refuse("two instructions in a word need engine.huang.issue = \"dual\"");
        }
        if (firmware_.words.size() == kInstructionWords) {
            refuse(fmt::format(
                "the instruction memory is full: {} words, of which the built-in programs take {}",
                kInstructionWords, programs_.front().entry));
        }
        firmware_.words.push_back(word);
        origins_.push_back({line_, word.is_branch() ? branch_label_ : ""});
    }

    void close_program() {
        Program& program = programs_.back();
        program.words = static_cast<std::uint16_t>(origins_.size());
        if (program.words == 0) {
            throw InputError(fmt::format("{}: program {} is empty", program.place, shown(program.name)));
        }
        const std::size_t line = line_;
        for (std::size_t i = 0; i < origins_.size(); ++i) {
            line_ = origins_[i].line;
            if (firmware_.words[program.entry + i].is_branch()) {
                link_branch(program.entry + i, origins_[i].label);
                program.has_branches = true;
            }
        }
        if (!firmware_.words.back().ends_program() && !ends_with_jump(program)) {
            refuse(fmt::format("program {} runs past its last word; end it with \"finish\"",
                               shown(program.name)));
        }
        line_ = line;
        firmware_.programs[program.name] = program;
        origins_.clear();
        labels_.clear();
    }

    void link_branch(std::size_t address, const std::string& label) {
        const auto target = labels_.find(label);
        if (target == labels_.end()) {
            refuse(fmt::format("this program has no label {}", shown(label)));
        }
        if (target->second == next_address()) {
            refuse(fmt::format("no instruction follows label {}", shown(label)));
        }
        if (address + 1 == next_address() || firmware_.words[address + 1].is_branch()) {
            refuse("the word after a branch is always issued, and cannot be missing or a branch; add a nop");
        }
        firmware_.words[address].target = target->second;
    }

    /// A jump and its delay slot, which no other branch enters.
    bool ends_with_jump(const Program& program) const {
        if (program.words < 2) {
            return false;
        }
        const std::uint16_t last = next_address() - 1;
        const Word& jump = firmware_.words[last - 1];
        return jump.is_branch() && jump.other.rd == code(Condition::Always) &&
               std::none_of(labels_.begin(), labels_.end(),
                            [last](const auto& label) { return label.second == last; });
    }

    const std::string& file_;
    Issue issue_;
    Firmware& firmware_;
    std::size_t line_ = 0;
    std::vector<Program> programs_;
    std::vector<Origin> origins_;
    std::map<std::string, std::uint16_t> labels_;
    std::string branch_label_;
};

}  // namespace

std::vector<Program> assemble(std::string_view text, const std::string& file, Issue issue,
                              Firmware& firmware) {
    return Assembler(file, issue, firmware).run(text);
}

}  // namespace obu::huang
