#pragma once

#include <chrono>

#include "obusim/simulation.h"

namespace obu {

/// One line on standard error, if that is a terminal and the run takes long enough to need it.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar() { clear(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void update(const Progress& progress);
    /// Makes room for other output. The next update draws the bar again.
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool is_terminal_;
    bool is_drawn_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point last_drawn_ = start_;
};

}  // namespace obu
