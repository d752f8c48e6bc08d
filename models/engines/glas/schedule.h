#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "obusim/time.h"

namespace obu::glas {

/// The ALU has one of each, and all four may be busy at once.
enum class Unit : std::uint8_t { Add, Sub, Mul, Div };

enum Register : std::uint8_t { X1, Y1, X2, Y2, X3, Y3, T1, T2, T3, A, B, kRegisterCount };

struct Step {
    Register result;
    Unit unit;
    Register left;
    Register right;
    /// It starts together with the next step, which does not wait for it.
    bool is_alongside_next = false;
};

/// Steps in order, of which at most one is a division.
using Schedule = std::vector<Step>;

/// (X3, Y3) = (X1, Y1) + (X2, Y2): Table 1 of the paper.
const Schedule& point_addition();
/// (X3, Y3) = 2·(X1, Y1): Table 2.
const Schedule& point_doubling();
/// T1 = X1³ + A·X1 + B.
const Schedule& curve_polynomial();
/// T1 = Y1² - (X1³ + A·X1 + B), which is zero on the curve.
const Schedule& curve_check();
/// T1 = (B + X1·A) / Y1, for s = (e + r·d) / k.
const Schedule& signature_equation();
/// T2 = X1 / B and T3 = Y1 / B, with A = 1, for u1 = e/s and u2 = r/s.
const Schedule& verification_equations();

/// A schedule, and how long its division takes on the operands at hand.
struct Task {
    const Schedule* schedule;
    Cycles division;
};

/// The time until one or two tasks that start together are done. Each step waits for the step before it and
/// for its unit, which serves the first to ask.
Cycles duration(Cycles multiplication, std::initializer_list<Task> tasks);

}  // namespace obu::glas
