#pragma once

#include "obusim/station.h"

// The built-in parts. Each is defined beside its code, and listed in registries.cpp.

namespace obu {

InputType neighbours_input();
InputType poisson_input();
InputType capture_input();
InputType sumo_input();
InputType script_input();

MediumType ideal_medium();
MediumType ieee80211p_medium();
MediumType cv2x_medium();

StationType paper_vehicles();
StationType etsi_vehicles();
StationType sae_vehicles();
StationType imitating_vehicles();
StationType roadside_units();
StationType flooding_attacker();
StationType fragment_flooding_attacker();
StationType replaying_attacker();

}  // namespace obu
