#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "obusim/certificate.h"
#include "obusim/random.h"
#include "obusim/time.h"

namespace obu {

/// A hash table with linear probing, at most three quarters full, in a memory that gives a row a cycle. A row
/// holds a list's number and a key of up to ten bytes.
class ProbeTable {
public:
    static constexpr std::size_t rows_for(std::size_t entries) {
        return entries == 0 ? 0 : entries + entries / 3 + 1;
    }

    explicit ProbeTable(std::size_t entries = 0) : rows_(rows_for(entries)) {}

    // Both add the rows that they read and write to `cycles`. A list's number is not 0.
    bool contains(std::uint8_t list, ByteSpan key, Cycles& cycles) const {
        return !rows_.empty() && rows_[place_of(row_of(list, key), cycles)].list != 0;
    }
    /// For no more entries than the table was made for.
    void insert(std::uint8_t list, ByteSpan key, Cycles& cycles) {
        const Row row = row_of(list, key);
        rows_[place_of(row, cycles)] = row;
        ++cycles;
    }

private:
    struct Row {
        std::uint8_t list = 0;
        HashedId10 key{};
    };

    static Row row_of(std::uint8_t list, ByteSpan key) {
        Row row{list};
        std::copy(key.begin(), key.end(), row.key.begin());
        return row;
    }

    /// Of the row, or of the empty one where it would be.
    std::size_t place_of(const Row& wanted, Cycles& cycles) const {
        std::uint64_t mixed = scramble(wanted.list);
        for (const std::uint8_t byte : wanted.key) {
            mixed = scramble(mixed + byte);
        }
        for (std::size_t place = mixed % rows_.size();; place = (place + 1) % rows_.size()) {
            ++cycles;
            const Row& row = rows_[place];
            if (row.list == 0 || (row.list == wanted.list && row.key == wanted.key)) {
                return place;
            }
        }
    }

    std::vector<Row> rows_;
};

}  // namespace obu
