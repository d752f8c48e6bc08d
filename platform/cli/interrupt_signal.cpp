#include "platform/cli/interrupt_signal.h"

#include <atomic>
#include <csignal>
#include <ctime>

namespace obu {
namespace {

/// When the signal came that has not been taken yet, or 0. A handler can reach nothing but a global.
std::atomic<std::time_t> pending_since{0};
static_assert(decltype(pending_since)::is_always_lock_free);

void note_signal(int number) {
    // Wrappers such as timeout(1) send one request twice, which is no sign of impatience.
    constexpr std::time_t kPatienceSeconds = 2;
    const std::time_t now = std::time(nullptr);
    std::time_t since = 0;
    if (!pending_since.compare_exchange_strong(since, now) && now - since >= kPatienceSeconds) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

}  // namespace

void catch_interrupt_signals() {
    std::signal(SIGINT, note_signal);
    std::signal(SIGTERM, note_signal);
}

bool take_interrupt_signal() {
    return pending_since.exchange(0) != 0;
}

}  // namespace obu
