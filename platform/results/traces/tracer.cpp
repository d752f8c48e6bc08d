#include "platform/results/traces/tracer.h"

#include <fmt/core.h>

#include "platform/results/statistics/busy_time.h"

namespace obu {

Tracks::Tracks(const ObuParams& obu) {
    constexpr std::array<Block, kBlockNames.size()> kOrder{
        Block::NocWide, Block::Parser, Block::Controller,    Block::Dna,  Block::Cipher,  Block::Cache,
        Block::Hash,    Block::Engine, Block::SigningEngine, Block::Prng, Block::NocSmall};
    for (const Block block : kOrder) {
        const auto index = static_cast<std::size_t>(block);
        const unsigned instances = instances_of(block, obu);
        first_[index] = names_.size();
        for (unsigned instance = 0; instance < instances; ++instance) {
            names_.push_back(instances == 1 ? std::string(kBlockNames[index])
                                            : fmt::format("{}_{}", kBlockNames[index], instance));
        }
    }
}

std::size_t Tracks::of(const Activity& activity) const {
    return first_[static_cast<std::size_t>(activity.block)] + activity.instance;
}

}  // namespace obu
