#pragma once

#include <array>

#include "models/engines/huang/arithmetic.h"
#include "models/engines/huang/assembler.h"
#include "obusim/curve.h"

namespace obu::huang {

/// A program that runs longer is taken never to end. The longest built-in one needs 210 cycles.
inline constexpr Cycles kMaxProgramCycles = 100'000;

/// What sys instructions choose from.
struct Parameters {
    explicit Parameters(const Curve& curve) : field(curve.p), order(curve.order), a(to_value(curve.a)) {}

    Modulus field;
    Modulus order;
    Value a;
};

using Registers = std::array<Value, 16>;

struct ProgramRun {
    bool succeeded;
    /// The words issued, the last one included.
    Cycles cycles;
};

/// The instruction-set processor. It has no interlocks: both halves of a word read at issue, and a
/// register keeps its old value until the result lands, two cycles later from the multiplier and one
/// otherwise. A program starts with T0 = a, modulo p. Throws SimulationError past kMaxProgramCycles.
ProgramRun run_program(const Firmware& firmware, const Program& program, const Parameters& parameters,
                       Registers& registers);

}  // namespace obu::huang
