#include "models/engines/huang/processor.h"

#include <fmt/core.h>

#include "obusim/errors.h"

namespace obu::huang {
namespace {

Value multiply(const Instruction& instruction, const Registers& registers, const Modulus& modulus) {
    const Value& a = registers[instruction.rs1];
    switch (instruction.opcode) {
        case Opcode::MulHigh:
            return product_from_bit_254(a, registers[instruction.rs2]);
        case Opcode::MulLow:
            return product_low(a, registers[instruction.rs2]);
        case Opcode::MulU:
            return product_from_bit_258(a, modulus.u);
        case Opcode::MulP:
            return product_low(a, modulus.p);
        default:
            return {};
    }
}

bool holds(Condition condition, const Value& a, const Value& b) {
    switch (condition) {
        case Condition::Equal:
            return a == b;
        case Condition::NotEqual:
            return a != b;
        case Condition::Less:
            return is_less(a, b);
        case Condition::NotLess:
            return !is_less(a, b);
        default:
            return true;
    }
}

void set(SysCall call, const Parameters& parameters, Value& t0, const Modulus*& modulus) {
    switch (call) {
        case SysCall::SetA:
            t0 = parameters.a;
            break;
        case SysCall::SetHalf:
            t0 = parameters.field.half;
            break;
        case SysCall::SetZero:
            t0 = {};
            break;
        case SysCall::SetOrder:
            modulus = &parameters.order;
            break;
        case SysCall::SetField:
            modulus = &parameters.field;
            break;
        default:
            break;
    }
}

}  // namespace

ProgramRun run_program(const Firmware& firmware, const Program& program, const Parameters& parameters,
                       Registers& registers) {
    const Modulus* modulus = &parameters.field;
    registers[T0] = parameters.a;
    std::size_t address = program.entry;
    std::size_t fetched = address + 1;
    // The multiplier's pipeline register, and where its content goes.
    Value staged{};
    Value* staged_for = nullptr;

    for (Cycles cycles = 1; cycles <= kMaxProgramCycles; ++cycles) {
        const Word& word = firmware.words[address];
        address = fetched++;

        const Value product = multiply(word.multiplier, registers, *modulus);
        const Instruction& other = word.other;
        const Value& a = registers[other.rs1];
        const Value& b = registers[other.rs2];
        Value* const written = &registers[other.rd];
        bool writes = true;
        switch (other.opcode) {
            case Opcode::Cor:
                *written = correct(a, b, modulus->p);
                break;
            case Opcode::Add:
                *written = add_mod(a, b, modulus->p);
                break;
            case Opcode::Sub:
                *written = sub_mod(a, b, modulus->p);
                break;
            case Opcode::Branch:
                if (holds(static_cast<Condition>(other.rd), a, b)) {
                    fetched = word.target;
                }
                writes = false;
                break;
            case Opcode::Sys:
                set(static_cast<SysCall>(other.rd), parameters, registers[T0], modulus);
                writes = false;
                break;
            default:
                writes = false;
        }

        // Of two results that land in one register at once, the later instruction's stays.
        if (staged_for != nullptr && !(writes && staged_for == written)) {
            *staged_for = staged;
        }
        staged = product;
        staged_for = word.multiplier.opcode == Opcode::Nop ? nullptr : &registers[word.multiplier.rd];

        if (word.ends_program()) {
            return {static_cast<SysCall>(other.rd) == SysCall::Finish, cycles};
        }
    }
    throw SimulationError(fmt::format("{}: program {} has not finished after {} cycles; check its loops",
                                      program.place, program.name, kMaxProgramCycles));
}

}  // namespace obu::huang
