#include "models/engines/choi/routines.h"

namespace obu::choi {
namespace {

constexpr Op kAdd = Op::Add, kSub = Op::Sub, kMul = Op::Mul, kInvert = Op::Invert, kCopy = Op::Copy;

}  // namespace

// clang-format off
const Routine& point_doubling() {
    static const Routine steps{
        {T0, kMul, X0, X0},
        {T1, kAdd, T0, T0},
        {T0, kAdd, T0, T1},
        {T0, kAdd, T0, A},
        {T1, kAdd, Y0, Y0},
        {T1, kInvert, T1},
        {T0, kMul, T0, T1},  // the slope
        {T1, kMul, T0, T0},
        {T1, kSub, T1, X0},
        {T1, kSub, T1, X0},
        {T2, kSub, X0, T1},
        {X0, kCopy, T1},
        {T2, kMul, T0, T2},
        {Y0, kSub, T2, Y0},
    };
    return steps;
}

const Routine& point_addition() {
    static const Routine steps{
        {T0, kSub, Y1, Y0},
        {T1, kSub, X1, X0},
        {T1, kInvert, T1},
        {T0, kMul, T0, T1},  // the slope
        {T1, kMul, T0, T0},
        {T1, kSub, T1, X0},
        {X0, kSub, T1, X1},
        {T2, kSub, X1, X0},
        {T2, kMul, T0, T2},
        {Y0, kSub, T2, Y1},
    };
    return steps;
}

const Routine& multiplication_start() {
    static const Routine steps{
        {X1, kMul, X1, RSquared},
        {X0, kCopy, X1},
        {Y1, kMul, Y1, RSquared},
        {Y0, kCopy, Y1},
    };
    return steps;
}

const Routine& addition_start() {
    static const Routine steps{
        {X0, kMul, X0, RSquared},
        {Y0, kMul, Y0, RSquared},
        {X1, kMul, X1, RSquared},
        {Y1, kMul, Y1, RSquared},
    };
    return steps;
}

const Routine& point_finish() {
    static const Routine steps{
        {X0, kMul, X0, One},
        {Y0, kMul, Y0, One},
    };
    return steps;
}

const Routine& curve_polynomial() {
    static const Routine steps{
        {T1, kMul, X1, RSquared},
        {T0, kMul, T1, T1},
        {T0, kAdd, T0, A},
        {T0, kMul, T0, T1},
        {T0, kAdd, T0, B},
    };
    return steps;
}

const Routine& curve_check() {
    static const Routine steps{
        {T1, kMul, Y1, RSquared},
        {T1, kMul, T1, T1},
        {T0, kSub, T1, T0},
    };
    return steps;
}

const Routine& signature_equation() {
    static const Routine steps{
        {T0, kMul, T0, T1},   // r·d / R
        {T2, kMul, T2, One},  // e / R
        {T0, kAdd, T0, T2},
        {T1, kInvert, K},     // R² / k
        {T0, kMul, T0, T1},
    };
    return steps;
}

const Routine& verification_equations() {
    static const Routine steps{
        {T2, kInvert, T2},    // R² / s
        {T2, kMul, T2, One},  // R / s
        {T0, kMul, T0, T2},
        {T1, kMul, T1, T2},
    };
    return steps;
}
// clang-format on

}  // namespace obu::choi
