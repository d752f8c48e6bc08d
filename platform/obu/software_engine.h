#pragma once

#include <memory>
#include <vector>

#include "obusim/obu_params.h"

namespace obu {

/// The host's software, as an engine for those of its jobs that none of `engines` takes. All its cycles are
/// the host's.
std::shared_ptr<Engine> software_engine(const HostSoftware& software,
                                        const std::vector<EngineGroup>& engines);

}  // namespace obu
