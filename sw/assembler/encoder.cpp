#include "sw/assembler/encoder.h"

#include <fmt/core.h>

#include "sw/assembler/literals.h"

namespace obu::psm {

std::size_t Encoder::word_count(const Instruction& instruction) const {
    const auto* items = list(instruction);
    return items != nullptr ? items->size() : 1;
}

std::vector<std::uint32_t> Encoder::words(const Instruction& instruction) const {
    switch (instruction.form) {
        case Form::Arithmetic:
        case Form::Star:
        case Form::Port:
        case Form::Scratchpad:
            return {instruction.word | two_operands(instruction.form)};
        case Form::Register:
            statement_.expect_operands(1, 1, "s0");
            return {instruction.word | symbols_.register_number(operands_[0]) << 8};
        case Form::Branch: {
            const bool two_words = operands_.size() == 1 && operands_[0].text.find_first_of(" \t") <= 2;
            statement_.expect_operands(two_words ? 2 : 1, 2, "NZ, label");
            const auto opcode = with_condition(instruction, operands_.size() == 2);
            return {opcode | target(operands_.back())};
        }
        case Form::Return:
            statement_.expect_operands(0, 1, "NZ");
            return {with_condition(instruction, operands_.size() == 1)};
        case Form::Indirect:
            return {instruction.word | register_pair()};
        case Form::LoadReturn:
        case Form::ConstantPort:
            return constant_words(instruction);
        case Form::Keyword:
            return {instruction.word | keyword_bit(instruction)};
    }
    return {};
}

std::uint32_t Encoder::target(const Token& operand) const {
    const auto address = symbols_.address(operand, scope_);
    if (address >= options_.program_words) {
        throw LineError(operand, fmt::format("address {:03X} lies beyond the program memory of {} words",
                                             address, options_.program_words));
    }
    return address;
}

const std::vector<std::uint8_t>* Encoder::list(const Instruction& instruction) const {
    const bool takes_list = instruction.form == Form::LoadReturn || instruction.form == Form::ConstantPort;
    if (!takes_list || operands_.size() != 2) {
        return nullptr;
    }
    return symbols_.find_list(operands_[instruction.form == Form::LoadReturn ? 1 : 0]);
}

std::vector<std::uint32_t> Encoder::constant_words(const Instruction& instruction) const {
    const bool to_port = instruction.form == Form::ConstantPort;
    statement_.expect_operands(2, 2, to_port ? "3F, 1" : "s0, 3F");
    const auto destination =
        to_port ? symbols_.data(operands_[1], scope_, 4) : symbols_.register_number(operands_[0]) << 8;
    const auto* items = list(instruction);
    auto words = items != nullptr ? std::vector<std::uint32_t>(items->begin(), items->end())
                                  : std::vector{symbols_.data(operands_[to_port ? 0 : 1], scope_)};
    for (auto& word : words) {
        word = instruction.word | destination | word << (to_port ? 4 : 0);
    }
    return words;
}

std::uint32_t Encoder::two_operands(Form form) const {
    statement_.expect_operands(2, 2, "s0, 3F");
    // NAMEREG does not reach into the other bank.
    const auto other_bank = form == Form::Star ? default_register(operands_[0].text) : std::nullopt;
    const auto x = (other_bank ? *other_bank : symbols_.register_number(operands_[0])) << 8;

    const auto& second = operands_[1];
    if (second.enclosed_by('(', ')')) {
        if (form != Form::Port && form != Form::Scratchpad) {
            throw LineError(second, "only INPUT, OUTPUT, FETCH and STORE take a register in brackets");
        }
        return x | symbols_.register_number(second.inside()) << 4;
    }
    if (const auto y = symbols_.find_register(second)) {
        return x | *y << 4;
    }
    const auto value = symbols_.data(second, scope_);
    if (form == Form::Scratchpad && value >= options_.scratchpad_bytes) {
        throw LineError(second, fmt::format("address {:02X} lies beyond the scratchpad of {} bytes", value,
                                            options_.scratchpad_bytes));
    }
    return kConstantForm | x | value;
}

std::uint32_t Encoder::with_condition(const Instruction& instruction, bool conditional) const {
    if (!conditional) {
        return instruction.word;
    }
    for (unsigned i = 0; i < kConditions.size(); ++i) {
        if (same_letters(operands_[0].text, kConditions[i])) {
            return instruction.conditional_word + i * kConditionStep;
        }
    }
    throw LineError(operands_[0],
                    fmt::format("{} is not a condition; use Z, NZ, C or NC", operands_[0].quoted()));
}

std::uint32_t Encoder::register_pair() const {
    const bool bracketed = operands_.size() == 1 && operands_[0].enclosed_by('(', ')');
    const auto pair = bracketed ? split_list(operands_[0].inside()) : std::vector<Token>();
    if (pair.size() != 2) {
        throw LineError(operands_.empty() ? statement_.mnemonic : operands_[0],
                        "expected two registers in brackets, such as (s1, s0)");
    }
    const auto x = symbols_.register_number(pair[0]);
    return x << 8 | symbols_.register_number(pair[1]) << 4;
}

std::uint32_t Encoder::keyword_bit(const Instruction& instruction) const {
    const auto& [clear, set] = instruction.keywords;
    const auto choices = fmt::format("{}{}{}", clear, clear.empty() || set.empty() ? "" : " or ", set);
    statement_.expect_operands(1, 1, choices);
    if (!same_letters(operands_[0].text, clear) && !same_letters(operands_[0].text, set)) {
        throw LineError(operands_[0], "expected " + choices);
    }
    return same_letters(operands_[0].text, set) ? 1 : 0;
}

}  // namespace obu::psm
