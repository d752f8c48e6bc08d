#include "models/engines/vliegen/processor.h"

#include <gmp.h>

#include <stdexcept>

namespace obu::vliegen {
namespace {

/// Fetch, decode, execute.
constexpr Cycles kControlCycles = 3;
/// Fetch, decode, a read and a register load for each operand, start, write-back.
constexpr Cycles kUnitOverheadCycles = 8;

}  // namespace

Processor::Processor(const Microcode& code, unsigned word_bits, Arithmetic arithmetic)
    : code_(code), units_(word_bits), arithmetic_(arithmetic) {
    cycles_.fill(kControlCycles);
    cycles_[static_cast<std::size_t>(Opcode::Mm)] = kUnitOverheadCycles + units_.multiplier_cycles();
    for (const Opcode opcode : {Opcode::Add, Opcode::Sub, Opcode::Jz}) {
        cycles_[static_cast<std::size_t>(opcode)] = kUnitOverheadCycles + units_.adder_cycles();
    }
}

void Processor::compute(const Instruction& instruction) {
    const Value& x = memory_[instruction.a];
    const Value& y = memory_[instruction.b];
    memory_[instruction.d] = instruction.opcode == Opcode::Mm    ? units_.multiply(x, y)
                             : instruction.opcode == Opcode::Add ? units_.add(x, y)
                                                                 : units_.subtract(x, y);
}

ProgramRun Processor::run(std::string_view label, std::initializer_list<U256> inputs) {
    ProgramRun run;
    const U256* next_input = inputs.begin();
    for (std::size_t pc = code_.address_of(label);;) {
        const Instruction& instruction = code_.instructions.at(pc++);
        const Value& operand = memory_[instruction.a];
        run.cycles += cycles_of(instruction.opcode);
        switch (instruction.opcode) {
            case Opcode::Nop:
                break;
            case Opcode::Mm:
            case Opcode::Add:
            case Opcode::Sub:
                if (arithmetic_ == Arithmetic::Computed) {
                    compute(instruction);
                }
                break;
            case Opcode::Mov:
                memory_[instruction.d] = operand;
                break;
            case Opcode::Ldp:
                units_.load_modulus(operand);
                break;
            case Opcode::Ldpi:
                units_.load_negated_inverse(operand);
                break;
            case Opcode::Ldk:
                scalar_ = to_number(operand);
                break;
            case Opcode::Shk:
                mpn_lshift(scalar_.limbs.data(), scalar_.limbs.data(), 4, 1);
                break;
            case Opcode::Setn:
                counter_ = static_cast<std::uint8_t>(instruction.a);
                break;
            case Opcode::Djnz:
                pc = --counter_ != 0 ? instruction.d : pc;
                break;
            case Opcode::Jmp:
                pc = instruction.d;
                break;
            case Opcode::Jk1:
                pc = scalar_.bit(255) ? instruction.d : pc;
                break;
            case Opcode::Jz:
                pc = units_.is_zero(operand) ? instruction.d : pc;
                break;
            case Opcode::In:
                if (next_input == inputs.end()) {
                    throw std::logic_error("Vliegen microcode: too few operands for " + std::string(label));
                }
                memory_[instruction.d] = to_value(*next_input++);
                break;
            case Opcode::Out:
                run.outputs.at(run.output_count++) = to_number(operand);
                break;
            case Opcode::Halt:
                return run;
        }
    }
}

}  // namespace obu::vliegen
