#pragma once

#include <memory>

#include "platform/traffic/signing/frame_factory.h"
#include "platform/traffic/signing/frame_plan.h"

namespace obu {

/// Signs what the planner plans. With more than one thread, workers sign ahead and call `prefetch`; the
/// planner always runs on the caller's thread.
std::unique_ptr<Source> make_signing_source(std::unique_ptr<Planner> planner,
                                            std::shared_ptr<const FrameFactory> factory, unsigned threads,
                                            Prefetch prefetch);

}  // namespace obu
