#pragma once

#include <vector>

#include "models/engines/lattice/design.h"
#include "obusim/circuit.h"
#include "obusim/scheme.h"

namespace obu::lattice {

/// What an engine is built for, and no more.
struct Workload {
    /// Some of lattice_schemes().
    std::vector<const Scheme*> schemes;
    bool signs = false;
};

unsigned coefficient_bits(const Workload& workload);

Estimate logic_of(const Design& design, const Workload& workload);

/// Beside the polynomial memory: operands, twiddle factors and a signer's w1.
std::uint64_t buffer_bits(const Workload& workload);

}  // namespace obu::lattice
