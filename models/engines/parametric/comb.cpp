#include "models/engines/parametric/comb.h"

namespace obu::parametric {

Comb Comb::with_room_for(unsigned points) {
    const auto operations = [](const Comb& comb) {
        constexpr unsigned kBits = 256;
        const double nonzero_share = comb.block_points() / (comb.block_points() + 1.0);
        return comb.block_bits(kBits) + 2 * comb.row_bits(kBits) * nonzero_share;
    };
    Comb best;
    for (Comb comb; comb.block_points() <= points + 1; ++comb.teeth) {
        for (comb.blocks = 1; comb.points() <= points + 1; ++comb.blocks) {
            best = operations(comb) < operations(best) ? comb : best;
        }
    }
    return best;
}

unsigned Comb::column(const U256& k, unsigned scalar_bits, unsigned block, unsigned step) const {
    // The last block may reach past the end of its row.
    if (block * block_bits(scalar_bits) + step >= row_bits(scalar_bits)) {
        return 0;
    }
    unsigned bits = 0;
    for (unsigned tooth = 0; tooth < teeth; ++tooth) {
        const unsigned position = weight(scalar_bits, tooth, block) + step;
        bits |= position < scalar_bits && k.bit(position) ? 1U << tooth : 0;
    }
    return bits;
}

}  // namespace obu::parametric
