#pragma once

#include "models/engines/parametric/design.h"
#include "obusim/engine.h"

namespace obu::parametric {

/// Glas's ECDSA unit plus what the design adds to it, priced from that paper's Table 3.
/// docs/engines/parametric.md gives the method.
std::vector<AreaFigure> estimate_area(const Design& design);

Estimate estimate_gates(const Design& design);

/// The window tables of the generator and of one more point.
std::uint64_t table_bits(const Design& design);

}  // namespace obu::parametric
