#pragma once

#include <optional>
#include <string_view>

#include "obusim/key_spec.h"

namespace obu {

/// The lattice engine's mean cycles over seeded jobs of one level of ML-DSA. Nothing for an unknown quantity
/// or level.
std::optional<double> measure_lattice(const KeyValues& design, std::string_view quantity,
                                      std::string_view scheme);

}  // namespace obu
