#pragma once

#include <cstdint>
#include <functional>
#include <queue>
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

        /// All three in one number, which compares without a branch.
        __int128_t rank() const {
            return static_cast<__int128_t>(static_cast<__uint128_t>(time.count()) << 64 |
                                           std::uint64_t{seat} << 32 | tenure);
        }
        friend bool operator>(const Turn& a, const Turn& b) { return a.rank() > b.rank(); }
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
