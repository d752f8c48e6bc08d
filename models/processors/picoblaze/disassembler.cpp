#include "models/processors/picoblaze/disassembler.h"

#include <fmt/core.h>

#include <optional>

#include "models/processors/picoblaze/instruction_set.h"

namespace obu {
namespace {

using psm::Form;

std::optional<std::string> flow_operands(const psm::Instruction& instruction, std::uint32_t word) {
    const bool has_target = instruction.form == Form::Branch;
    const auto opcode = has_target ? word & ~0xFFFU : word;
    auto target = has_target ? fmt::format("{:03X}", word & 0xFFF) : "";
    if (opcode == instruction.word) {
        return target;
    }
    for (unsigned i = 0; i < psm::kConditions.size(); ++i) {
        if (opcode == instruction.conditional_word + i * psm::kConditionStep) {
            return fmt::format("{}{}{}", psm::kConditions[i], has_target ? ", " : "", target);
        }
    }
    return std::nullopt;
}

/// Nothing if `word` is another instruction.
std::optional<std::string> operands(const psm::Instruction& instruction, std::uint32_t word) {
    const auto x = word >> 8 & 0xF;
    const auto y = word >> 4 & 0xF;
    const auto differs_only_in = [&](std::uint32_t bits) { return (word & ~bits) == instruction.word; };
    const auto when = [](bool matches, const std::string& text) {
        return matches ? std::optional(text) : std::nullopt;
    };
    const auto register_and_constant = fmt::format("s{:X}, {:02X}", x, word & 0xFF);
    const bool constant_form = (word & ~0xFFFU) == (instruction.word | psm::kConstantForm);

    switch (instruction.form) {
        case Form::Arithmetic:
        case Form::Star:
            return constant_form ? register_and_constant
                                 : when(differs_only_in(0xFF0), fmt::format("s{:X}, s{:X}", x, y));
        case Form::Port:
        case Form::Scratchpad:
            return constant_form ? register_and_constant
                                 : when(differs_only_in(0xFF0), fmt::format("s{:X}, (s{:X})", x, y));
        case Form::Register:
            return when(differs_only_in(0xF00), fmt::format("s{:X}", x));
        case Form::Branch:
        case Form::Return:
            return flow_operands(instruction, word);
        case Form::Indirect:
            return when(differs_only_in(0xFF0), fmt::format("(s{:X}, s{:X})", x, y));
        case Form::LoadReturn:
            return when(differs_only_in(0xFFF), register_and_constant);
        case Form::ConstantPort:
            return when(differs_only_in(0xFFF), fmt::format("{:02X}, {:X}", word >> 4 & 0xFF, word & 0xF));
        case Form::Keyword: {
            const std::string keyword(instruction.keywords[word & 1]);
            return when(differs_only_in(1) && !keyword.empty(), keyword);
        }
    }
    return std::nullopt;
}

}  // namespace

std::string disassemble(std::uint32_t word) {
    for (const auto& instruction : psm::kInstructions) {
        if ((word ^ instruction.word) >> 13 != 0 && instruction.conditional_word == 0) {
            continue;
        }
        if (const auto text = operands(instruction, word)) {
            return fmt::format("{}{}{}", instruction.mnemonic, text->empty() ? "" : " ", *text);
        }
    }
    return fmt::format("INST {:05X}", word);
}

}  // namespace obu
