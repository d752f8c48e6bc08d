#pragma once

#include <functional>
#include <memory>

#include "obusim/traffic.h"

namespace obu {

/// Is told what became of a frame, or of a whole message.
using Settlement = std::function<void(const Transmission&, const Fate&)>;

/// TrafficParams::medium, for messages that may exceed TrafficParams::fragment_bytes. Each fragment takes its
/// own turn on the air, and goes to `on_frame`. Air::settle() follows after the last, with the whole message,
/// which arrives only if every fragment did.
std::unique_ptr<Medium> make_fragmenting_medium(Air& air, Settlement on_frame, const TrafficParams& params,
                                                const TrafficRun& run);

}  // namespace obu
