#pragma once

#include <cstdint>
#include <vector>

namespace obu::choi {

/// The paper's seven registers, then the scalar, then wired-in constants. A and B are in Montgomery form.
enum Register : std::uint8_t { X0, Y0, X1, Y1, T0, T1, T2, K, A, B, One, RSquared, kRegisterCount };

/// Mul is the Montgomery product. Invert and Copy take one operand; a Copy shares the cycle of the step
/// before.
enum class Op : std::uint8_t { Add, Sub, Mul, Invert, Copy };

struct Step {
    Register result;
    Op op;
    Register left;
    Register right = One;
};

using Routine = std::vector<Step>;

// The control logic's routines, modulo p.

/// (X0, Y0) = 2·(X0, Y0).
const Routine& point_doubling();
/// (X0, Y0) = (X0, Y0) + (X1, Y1).
const Routine& point_addition();
/// (X0, Y0) = (X1, Y1), both in Montgomery form.
const Routine& multiplication_start();
/// Both points into Montgomery form.
const Routine& addition_start();
/// (X0, Y0) out of Montgomery form.
const Routine& point_finish();

// The firmware's routines, a command a step.

/// T0 = X1³ + a·X1 + b, in Montgomery form.
const Routine& curve_polynomial();
/// After curve_polynomial(): T0 = 0 if (X1, Y1) is on the curve.
const Routine& curve_check();
/// Modulo n: T0 = s, from T0 = r, T1 = d, T2 = e and K.
const Routine& signature_equation();
/// Modulo n: T0 = u1 and T1 = u2, from T0 = e, T1 = r and T2 = s.
const Routine& verification_equations();

}  // namespace obu::choi
