#pragma once

#include <initializer_list>

#include "models/engines/vliegen/arithmetic.h"
#include "models/engines/vliegen/microcode.h"

namespace obu::vliegen {

/// What a program took and gave.
struct ProgramRun {
    Cycles cycles = 0;
    std::array<U256, 2> outputs;
    std::size_t output_count = 0;
};

/// The microcoded processor. Nothing in it runs in parallel.
class Processor {
public:
    /// No program's time depends on what the units compute, so the cost model skips that.
    enum class Arithmetic { Computed, Skipped };

    Processor(const Microcode& code, unsigned word_bits, Arithmetic arithmetic = Arithmetic::Computed);

    /// From `label` to the next halt.
    ProgramRun run(std::string_view label, std::initializer_list<U256> inputs = {});

    Cycles cycles_of(Opcode opcode) const { return cycles_[static_cast<std::size_t>(opcode)]; }

private:
    void compute(const Instruction& instruction);

    const Microcode& code_;
    ArithmeticUnits units_;
    Arithmetic arithmetic_;
    std::array<Cycles, static_cast<std::size_t>(Opcode::Halt) + 1> cycles_{};
    std::vector<Value> memory_ = std::vector<Value>(kMemoryWords);
    U256 scalar_;
    std::uint8_t counter_ = 0;
};

}  // namespace obu::vliegen
