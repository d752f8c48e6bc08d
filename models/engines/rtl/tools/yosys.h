#pragma once

#include <optional>
#include <string>

#include "models/engines/rtl/description/sources.h"

namespace obu::rtl {

struct Synthesis {
    std::optional<CoreArea> area;
    std::uint64_t flip_flops = 0;
    /// Without an area: why, and what to do.
    std::string obstacle;
};

/// Maps the design to a small set of standard cells, for the least area. The result comes from the cache if
/// it is there. Throws InputError.
Synthesis synthesise(const Design& design, const Sources& sources);

}  // namespace obu::rtl
