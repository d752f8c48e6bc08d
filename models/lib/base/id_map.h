#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "obusim/random.h"

namespace obu {

/// A map from numbers to small values, in one array. Where it is asked for each message, the standard one's
/// nodes would each cost an allocation and a miss in the host's cache. A pointer into it holds until the next
/// change.
template <typename Value>
class IdMap {
public:
    std::size_t size() const { return size_; }

    Value* find(std::uint64_t id) {
        Cell& cell = cells_[place_for(id)];
        return cell.is_used ? &cell.value : nullptr;
    }
    bool contains(std::uint64_t id) const { return cells_[place_for(id)].is_used; }

    /// The value under the id, and whether it is the new one.
    std::pair<Value*, bool> add(std::uint64_t id, Value value = {}) {
        if (4 * size_ >= 3 * cells_.size()) {
            grow();
        }
        Cell& cell = cells_[place_for(id)];
        const bool is_new = !cell.is_used;
        if (is_new) {
            cell = {id, std::move(value), true};
            ++size_;
        }
        return {&cell.value, is_new};
    }

    void erase(std::uint64_t id) {
        if (const std::size_t place = place_for(id); cells_[place].is_used) {
            vacate(place);
        }
    }

    template <typename Predicate>
    void erase_if(const Predicate& goes) {
        for (std::size_t place = 0; place < cells_.size(); ++place) {
            while (cells_[place].is_used && goes(cells_[place].value)) {
                vacate(place);
            }
        }
    }

    void clear() { *this = {}; }

private:
    struct Cell {
        std::uint64_t id = 0;
        Value value{};
        bool is_used = false;
    };

    std::size_t wrapped(std::size_t place) const { return place & (cells_.size() - 1); }
    std::size_t home_of(std::uint64_t id) const { return wrapped(scramble(id)); }

    /// Where the id is, or would go.
    std::size_t place_for(std::uint64_t id) const {
        std::size_t place = home_of(id);
        while (cells_[place].is_used && cells_[place].id != id) {
            place = wrapped(place + 1);
        }
        return place;
    }

    /// Moves up the cells behind it that a search would no longer reach.
    void vacate(std::size_t gap) {
        for (std::size_t next = wrapped(gap + 1); cells_[next].is_used; next = wrapped(next + 1)) {
            if (wrapped(next - home_of(cells_[next].id)) >= wrapped(next - gap)) {
                cells_[gap] = std::move(cells_[next]);
                gap = next;
            }
        }
        cells_[gap] = {};
        --size_;
    }

    void grow() {
        for (Cell& cell : std::exchange(cells_, std::vector<Cell>(2 * cells_.size()))) {
            if (cell.is_used) {
                cells_[place_for(cell.id)] = std::move(cell);
            }
        }
    }

    /// A power of two of them.
    std::vector<Cell> cells_ = std::vector<Cell>(8);
    std::size_t size_ = 0;
};

}  // namespace obu
