#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include "obusim/input.h"

namespace obu {

/// Whose turn comes next. Ties go by seat, so the order is the same with every standard library.
class TurnOrder {
public:
    struct Turn {
        SimTime time;
        Seat seat;
        /// Tells the seat's present holder from an earlier one.
        std::uint32_t tenure;

        friend bool operator>(const Turn& a, const Turn& b) {
            return std::tie(a.time, a.seat, a.tenure) > std::tie(b.time, b.seat, b.tenure);
        }
    };

    SimTime next_time() const { return turns_.empty() ? kNever : turns_.top().time; }
    void add(const Turn& turn) { turns_.push(turn); }
    Turn take() {
        const Turn turn = turns_.top();
        turns_.pop();
        return turn;
    }

private:
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
};

}  // namespace obu
