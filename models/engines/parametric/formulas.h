#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/engines/glas/schedule.h"
#include "obusim/curve.h"

namespace obu::parametric {

using glas::Unit;

/// Values are numbered: first the inputs, then each operation's result in turn.
using ValueId = std::uint8_t;
enum Input : ValueId { X1, Y1, Z1, X2, Y2, Z2, A, B, kInputCount };
inline constexpr std::size_t kMaxValues = 64;

struct Operation {
    Unit unit;
    ValueId left;
    ValueId right;
};

/// A graph of field operations, each listed after its operands.
struct Formula {
    std::vector<Operation> operations;
    std::vector<ValueId> outputs;
};

/// P1 is (X1, Y1, Z1) and P2 is (X2, Y2, Z2). Affine formulas ignore Z, and yield none.
enum FormulaId : std::uint8_t {
    AffineAddition,         ///< P1 + P2
    AffineDoubling,         ///< 2·P1
    AffineLadderStep,       ///< P1 + P2, then 2·P2
    MixedAddition,          ///< P1 + P2 for an affine P2, then a value that is zero if they agree in y
    JacobianDoubling,       ///< 2·P1
    JacobianLadderStep,     ///< P1 + P2, then 2·P2
    ToAffine,               ///< P1, given A = 1
    CurvePolynomial,        ///< X1³ + A·X1 + B
    CurveCheck,             ///< zero if (X1, Y1) is on the curve
    SignatureEquation,      ///< (B + X1·A) / Y1
    VerificationEquations,  ///< X1 / B and Y1 / B, given A = 1
    kFormulaCount
};

constexpr bool is_projective(FormulaId id) {
    return id >= MixedAddition && id <= ToAffine;
}

/// Doubling in Jacobian coordinates is cheaper for two values of the curve's a.
enum class CoefficientA { MinusThree, Zero, General };
CoefficientA coefficient_a(const Curve& curve);

Formula formula(FormulaId id, CoefficientA a);

}  // namespace obu::parametric
