#pragma once

#include <vector>

#include "models/tlm/bus_target.h"
#include "models/units/cert_cache/cert_store.h"
#include "obusim/probe.h"

namespace obu {

/// Remembers certificates that passed verification, so that a known sender costs one check, not two.
///
/// The tags are associative: a search is answered by the time the next transfer has been granted. A
/// certificate that missed is claimed until its check ends, so that the sender's other messages can wait for
/// it.
class CertCache : public BusTarget {
public:
    struct Params {
        std::size_t entries;
        Replacement replacement;
        std::uint64_t seed;
        /// Of the precomputed points beside each key.
        std::size_t table_bytes = 0;
    };

    Probe<CacheEvent> events;

    CertCache(const sc_core::sc_module_name& name, const Params& params, const Records& records);

    /// Over a port of its own at the tags, for the radio.
    bool holds(HashedId8 id) const { return store_.holds(id); }
    /// Empties it.
    void reset() override;

private:
    Status write(const Access& access, ByteSpan data) override;
    ByteSpan readable(std::uint64_t offset, SimTime time) const override;
    void search(const Access& access, HashedId8 id, const Digest* hash);
    void insert(const Access& access, const SignerRecord& signer);
    void review(const Access& access, const cache_window::Review& result);
    void select_points(const Digest& hash);
    void end_claim(HashedId8 id);

    const Records& records_;
    CertStore store_;
    bool can_store_;
    std::vector<HashedId8> claims_;
    Bytes answer_;
    Digest selected_;
    /// What cache_window::kPoints shows.
    Bytes points_;
};

}  // namespace obu
