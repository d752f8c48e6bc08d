#include "models/engines/parametric/area.h"

#include <algorithm>

#include "models/engines/parametric/schedule.h"
#include "models/engines/support/glas_pair.h"

namespace obu::parametric {
namespace {

constexpr unsigned kOperandBits = 256;

// Glas et al., Table 3, in LUT/FF pairs.
constexpr unsigned kSignatureUnit = 24'637;
constexpr unsigned kAlu = 14'256;
constexpr unsigned kAdder = 858;
constexpr unsigned kSubtractor = 857;
constexpr unsigned kMultiplier = 2'320;
constexpr unsigned kDivider = 5'670;
/// Besides its four units, the ALU is four registers and their multiplexers. Rounded up.
constexpr unsigned kRegister = (kAlu - kAdder - kSubtractor - kMultiplier - kDivider + 3) / 4;

struct DspArray {
    unsigned rows = 0;
    unsigned columns = 0;
};

/// A DSP48E multiplies 24 by 17 unsigned bits. Barrett's quotient needs four bits more than a digit has.
DspArray dsp_array(unsigned multiplier_bits) {
    if (multiplier_bits == 1) {
        return {};
    }
    const auto blocks = [](unsigned bits, unsigned bits_a_block) {
        return (bits + bits_a_block - 1) / bits_a_block;
    };
    const DspArray upright{blocks(multiplier_bits + 4, 24), blocks(kOperandBits, 17)};
    const DspArray sideways{blocks(multiplier_bits + 4, 17), blocks(kOperandBits, 24)};
    return upright.rows * upright.columns <= sideways.rows * sideways.columns ? upright : sideways;
}

/// Of the most demanding formula that the design runs, on any curve.
unsigned working_registers(const Design& design) {
    unsigned most = 0;
    for (int index = 0; index < kFormulaCount; ++index) {
        const auto id = static_cast<FormulaId>(index);
        const bool is_ladder = id == AffineLadderStep || id == JacobianLadderStep;
        const bool is_run = is_ladder ? design.window_bits == 1 && is_projective(id) == design.is_projective
                                      : design.is_projective || !is_projective(id);
        if (!is_run) {
            continue;
        }
        for (const CoefficientA a : {CoefficientA::MinusThree, CoefficientA::Zero, CoefficientA::General}) {
            most = std::max(most, Schedule(formula(id, a), design, kOperandBits).registers());
        }
    }
    return most;
}

}  // namespace

std::vector<AreaFigure> estimate_area(const Design& design) {
    const DspArray array = dsp_array(design.multiplier_bits);
    const unsigned glas_registers = working_registers({});
    const unsigned more_registers = std::max(working_registers(design), glas_registers) - glas_registers;
    const unsigned pairs = kSignatureUnit + (design.multipliers - 1) * (kMultiplier + kRegister) +
                           design.multipliers * array.rows * kAdder + more_registers * kRegister;
    std::vector<AreaFigure> area{{"Virtex-5 LUT/FF pairs", static_cast<double>(pairs)}};
    if (array.rows > 0) {
        area.push_back(
            {"Virtex-5 DSP48E blocks", static_cast<double>(design.multipliers * array.rows * array.columns)});
    }
    return area;
}

Estimate estimate_gates(const Design& design) {
    const double products = design.multiplier_bits == 1 ? 0 : (design.multiplier_bits + 4) * kOperandBits;
    return estimate_area(design).front().amount * kGlasPair +
           design.multipliers * products * ge::kMultiplierBit;
}

std::uint64_t table_bits(const Design& design) {
    return design.window_bits > 1 ? 2 * design.table_points() * 2 * kOperandBits : 0;
}

}  // namespace obu::parametric
