#pragma once

#include <functional>

#include "models/fabric/dna/context.h"

namespace obu {

/// Carries a signer's precomputed points between the cache and one engine. They never pass through a slot,
/// and firmware knows nothing of them.
class PointCarrier {
public:
    /// `table_bytes` is 0 for an engine that uses none.
    PointCarrier(const DnaContext& dna, std::uint64_t engine, std::size_t table_bytes)
        : dna_(&dna), engine_(engine), table_bytes_(table_bytes) {}

    /// Whether there is a point in asking the cache for this slot's signer.
    bool serves(const Slot& slot) const;
    /// Gives the engine the points, or the order to build them if the cache has a place for them.
    void bring(const Slot& slot, std::function<void()> then);
    /// The engine's present job builds them.
    bool is_building() const { return is_building_; }
    void take_to_cache(const Slot& slot, std::function<void()> then);
    void forget() { is_building_ = false; }

private:
    void select(const Slot& slot) const;

    const DnaContext* dna_;
    std::uint64_t engine_;
    std::size_t table_bytes_;
    bool is_building_ = false;
};

}  // namespace obu
