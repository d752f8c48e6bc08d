#include "models/fabric/busnoc/arbiter.h"

#include <algorithm>

namespace obu {

std::size_t Arbiter::grant(const Requests& requests) {
    if (arbitration_ == Arbitration::Priority) {
        return static_cast<std::size_t>(std::max_element(requests.begin(), requests.end()) -
                                        requests.begin());
    }
    std::size_t winner = next_in_turn_ % requests.size();
    while (!requests[winner]) {
        winner = (winner + 1) % requests.size();
    }
    next_in_turn_ = winner + 1;
    return winner;
}

}  // namespace obu
