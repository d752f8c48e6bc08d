#pragma once

#include <vector>

#include "obusim/curve.h"

namespace obu::parametric {

/// Lim and Lee's comb (CRYPTO '94). A scalar is written in `teeth` rows, and each row is cut into `blocks`.
/// Each block has a point for every column of bits but zero, so a column costs one addition, and only a
/// block's length is doubled.
struct Comb {
    unsigned teeth = 1;
    unsigned blocks = 1;

    /// The one with the fewest point operations in a verification, of those whose table has the key and at
    /// most this many other points.
    static Comb with_room_for(unsigned points);

    unsigned block_points() const { return (1U << teeth) - 1; }
    unsigned points() const { return blocks * block_points(); }
    unsigned row_bits(unsigned scalar_bits) const { return (scalar_bits + teeth - 1) / teeth; }
    unsigned block_bits(unsigned scalar_bits) const { return (row_bits(scalar_bits) + blocks - 1) / blocks; }
    /// The power of two that a tooth stands for at the start of a block.
    unsigned weight(unsigned scalar_bits, unsigned tooth, unsigned block) const {
        return tooth * row_bits(scalar_bits) + block * block_bits(scalar_bits);
    }
    /// Where in a table the point for a column of bits lies. The key is first.
    unsigned place(unsigned block, unsigned column) const { return block * block_points() + column - 1; }
    /// The bits of k under the teeth, `step` bits into a block.
    unsigned column(const U256& k, unsigned scalar_bits, unsigned block, unsigned step) const;
};

/// Affine, by Comb::place().
using CombTable = std::vector<Point>;

}  // namespace obu::parametric
