#pragma once

#include <memory>

#include "models/engines/support/measured_engine.h"
#include "obusim/traffic.h"
#include "platform/config/settings.h"

namespace obu {

/// All that a run needs besides the kernel: arithmetic, traffic, firmware and the finished parameters.
struct Setup {
    /// Throws InputError.
    explicit Setup(const Settings& settings, bool reports_own_frames = true);

    /// The arithmetic of senders and OBU under `openssl`.
    std::unique_ptr<EcBackend> recurring_keys;
    std::unique_ptr<EcBackend> known_keys;
    /// What worker threads have computed ahead, if there are any. It outlives the traffic, which owns them.
    std::unique_ptr<EcBackend> memo;
    /// Of the engines that outside tools build.
    MeasuredEngine::Preparation prepared;
    Traffic traffic;
    ObuParams obu;
    ResultsParams results;
};

}  // namespace obu
