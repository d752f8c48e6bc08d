#pragma once

#include <string_view>
#include <vector>

#include "obusim/events.h"
#include "obusim/obu_params.h"

namespace obu {

/// The gates of one unit or bus. No paper gives them, so each is a sum over its registers and operators.
struct Logic {
    std::string_view name;
    Estimate gates;
    /// It switches while this block is busy, at this clock.
    Block busy_with;
    double clock_mhz;
    /// How much of it switches then, where a datapath has 1.
    double activity = 1;
    /// What it reads or writes of the OBU's memories in such a cycle.
    double memory_bits_per_cycle = 0;
    /// Of the like block in Glas et al.
    std::vector<AreaFigure> published = {};
};

/// All logic of an OBU but its controller, its engines and their hosts, which state their own.
std::vector<Logic> logic_of(const ObuParams& params);

}  // namespace obu
