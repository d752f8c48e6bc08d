#pragma once

#include <algorithm>
#include <cstdint>

#include "obusim/processor.h"

namespace obu {

/// Finds out that the core's whole state repeats, by Brent's method: it marks a state, compares the later
/// ones with it, and moves the mark on at doubling distances. What it finds depends on the instructions
/// alone, never on where the kernel happened to break in.
class LoopFinder {
public:
    enum class Finding { Nothing, Marked, Repeated };

    /// The core has done something to its surroundings, so no earlier state counts any more.
    void forget() { window_ = 0; }

    /// To be called at each Processor::Stop::Loop.
    Finding look(Processor& core) {
        if (window_ != 0 && core.is_at_mark()) {
            core.mark();
            looks_ = 0;
            return Finding::Repeated;
        }
        if (++looks_ < window_) {
            return Finding::Nothing;
        }
        core.mark();
        looks_ = 0;
        window_ = std::clamp(2 * window_, kFirstWindow, kLastWindow);
        return Finding::Marked;
    }

private:
    static constexpr std::uint32_t kFirstWindow = 1;
    /// Enough for a loop around a free-running 16-bit counter.
    static constexpr std::uint32_t kLastWindow = 1U << 17;

    std::uint32_t looks_ = 0;
    std::uint32_t window_ = 0;
};

}  // namespace obu
