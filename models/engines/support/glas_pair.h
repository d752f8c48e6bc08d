#pragma once

#include "obusim/circuit.h"

namespace obu {

/// The gates of one Virtex-5 LUT/FF pair in the signature unit of Glas et al. Its 24,637 pairs are 105.5 kGE
/// when examples/rtl_engine is synthesised. The upper end is what a pair is in other circuits.
inline constexpr Estimate kGlasPair{105'500.0 / 24'637, ge::synthesised(105'500.0 / 24'637).low,
                                    ge::kLutFlipFlopPair.value};

}  // namespace obu
