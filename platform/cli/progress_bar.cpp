#include "platform/cli/progress_bar.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace obu {
namespace {

constexpr auto kRefresh = std::chrono::milliseconds(200);
constexpr int kBarWidth = 24;
constexpr std::string_view kEraseLine = "\r\x1B[K";

/// A line that wraps could not be erased.
std::size_t usable_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1U : 79;
}

std::string describe(const Progress& progress, double wall_s) {
    const double simulated_s = to_seconds(progress.time);
    auto text = fmt::format("{:.1f} s at {:.1f}x real time", simulated_s, simulated_s / wall_s);
    if (!progress.share || *progress.share <= 0) {
        return text;
    }
    const double share = std::min(*progress.share, 1.0);
    return fmt::format("[{:<{}}] {:3.0f}%  {}, {:.0f} s left",
                       std::string(static_cast<std::size_t>(share * kBarWidth), '#'), kBarWidth,
                       std::floor(100 * share), text, std::ceil(wall_s * (1 - share) / share));
}

}  // namespace

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::update(const Progress& progress) {
    if (!is_terminal_ || Clock::now() - last_drawn_ < kRefresh) {
        return;
    }
    last_drawn_ = Clock::now();
    const auto line = describe(progress, std::chrono::duration<double>(last_drawn_ - start_).count());
    fmt::print(stderr, "{}{}", kEraseLine, line.substr(0, usable_columns()));
    is_drawn_ = true;
}

void ProgressBar::clear() {
    if (is_drawn_) {
        fmt::print(stderr, "{}", kEraseLine);
        is_drawn_ = false;
    }
}

}  // namespace obu
