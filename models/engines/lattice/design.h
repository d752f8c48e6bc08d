#pragma once

#include <algorithm>

#include "obusim/time.h"

namespace obu::lattice {

/// What a designer chooses. The keys in lattice_engine.cpp say what each means.
struct Design {
    unsigned butterflies = 4;
    unsigned merged_layers = 2;
    unsigned word_coefficients = 4;
    unsigned memory_ports = 3;
    unsigned keccak_cores = 1;
    unsigned keccak_rounds = 1;
    unsigned sampler_bits = 64;
    unsigned operand_bits = 64;
    bool stores_matrix = false;
    bool overlaps = true;

    /// The butterflies that stand one behind another.
    unsigned depth() const { return std::min(merged_layers, butterflies); }
    /// The words that are gathered to regroup coefficients for the next pass.
    unsigned reorder_words() const { return 1U << depth(); }
};

// Adams Bridge's documents give both.
inline constexpr Cycles kButterflyStages = 4;
inline constexpr Cycles kCyclesBetweenPasses = 2;

}  // namespace obu::lattice
