#pragma once

#include <cstdint>
#include <vector>

#include "models/processors/picoblaze/instruction_set.h"
#include "obusim/assembler.h"
#include "sw/assembler/symbols.h"

namespace obu::psm {

/// Turns the instruction of one line into words. Faults are thrown as LineError.
class Encoder {
public:
    Encoder(const Line& line, const Symbols& symbols, const AssemblerOptions& options)
        : statement_(line.statement),
          operands_(line.statement.operands),
          scope_(line.scope),
          symbols_(symbols),
          options_(options) {}

    /// One, or one for each item of a string or table. Needs no label to be known.
    std::size_t word_count(const Instruction& instruction) const;
    std::vector<std::uint32_t> words(const Instruction& instruction) const;
    /// An address inside the program memory.
    std::uint32_t target(const Token& operand) const;

private:
    const std::vector<std::uint8_t>* list(const Instruction& instruction) const;
    std::vector<std::uint32_t> constant_words(const Instruction& instruction) const;
    std::uint32_t two_operands(Form form) const;
    std::uint32_t with_condition(const Instruction& instruction, bool conditional) const;
    std::uint32_t register_pair() const;
    std::uint32_t keyword_bit(const Instruction& instruction) const;

    const Statement& statement_;
    const std::vector<Token>& operands_;
    std::string_view scope_;
    const Symbols& symbols_;
    const AssemblerOptions& options_;
};

}  // namespace obu::psm
