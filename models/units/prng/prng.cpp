#include "models/units/prng/prng.h"

#include <algorithm>

namespace obu {

Prng::Prng(const sc_core::sc_module_name& name, const Params& params)
    : sc_module(name), clock_(params.clock_mhz), source_(make_nonce_source(params.kind, params.seed)) {}

NonceWire::Draw Prng::draw(const Job& job, SimTime time) {
    const Cycles start = std::max(free_at_, clock_.edge_from(time));
    const auto nonce = source_->draw(job, start);
    free_at_ = start + nonce.cycles;
    activity({Block::Prng, 0, clock_.time(start), clock_.time(free_at_), kNoMessage, "nonce"});
    return {nonce.value, clock_.time(free_at_)};
}

}  // namespace obu
