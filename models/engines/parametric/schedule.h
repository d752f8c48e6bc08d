#pragma once

#include "models/engines/parametric/design.h"
#include "models/engines/parametric/formulas.h"

namespace obu::parametric {

/// The times of a formula's divisions, in the formula's order. None has more than two.
using DivisionTimes = std::array<Cycles, 2>;

/// A formula laid out on an adder, a subtractor, a divider and the design's multipliers. Each unit takes its
/// operations in an order that is fixed here, as a state machine would, and waits for their operands.
class Schedule {
public:
    /// List scheduling: of the operations that could start first, the one with the longest way to go does.
    Schedule(Formula formula, const Design& design, unsigned modulus_bits);

    const Formula& formula() const { return formula_; }
    bool divides() const;
    Cycles duration(const DivisionTimes& divisions) const;
    /// The most values held at once. Each is held from when it appears until its last user is done.
    unsigned registers() const;

private:
    struct Slot {
        ValueId result;
        /// An index among all units.
        std::uint8_t unit;
    };
    using Times = std::array<Cycles, kMaxValues>;

    const Operation& operation(ValueId result) const { return formula_.operations[result - kInputCount]; }
    Times latencies(const DivisionTimes& divisions) const;
    /// When each value appears.
    Times finish_times(const DivisionTimes& divisions) const;

    Formula formula_;
    Cycles multiplication_;
    DivisionTimes typical_divisions_;
    std::vector<Slot> slots_;
};

}  // namespace obu::parametric
