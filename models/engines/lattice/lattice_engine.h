#pragma once

#include <memory>
#include <vector>

#include "models/engines/lattice/area.h"
#include "obusim/engine.h"

namespace obu::lattice {

inline constexpr std::string_view kEngineName = "lattice";
inline constexpr double kDefaultClockMhz = 50;

std::vector<KeySpec> design_keys();
/// Takes a value for each of design_keys().
Design design_from(const KeyValues& values);

/// Verifies with the workload's schemes, and signs with those of ML-DSA if the workload says so.
std::unique_ptr<Engine> make_engine(const Design& design, const Workload& workload);

/// Schmid et al.'s figure, for a core that was synthesised from Falcon's reference code.
inline constexpr Cycles kFalconSignCycles = 787'441;
/// Falcon's signing has no datapath and no result. This engine only takes its time and its area.
std::unique_ptr<Engine> make_falcon_signer(Cycles cycles);

}  // namespace obu::lattice
