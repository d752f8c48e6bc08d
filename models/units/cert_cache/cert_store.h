#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <vector>

#include "models/lib/base/id_map.h"
#include "models/tlm/unit_windows.h"
#include "obusim/block_params.h"
#include "obusim/random.h"

namespace obu {

/// The cache's content and its replacement policy.
class CertStore {
public:
    CertStore(std::size_t entries, Replacement replacement, std::uint64_t seed);

    /// Given the whole hash, only the very same certificate is found, and not one that shares its id.
    const SignerRecord* find(HashedId8 id, const Digest* hash = nullptr);
    /// The precomputed points of that very certificate: empty until they are given. Null if it is not here.
    /// This does not count as a use.
    Bytes* points_of(const Digest& hash);
    /// It counts as no use of the entry.
    bool holds(HashedId8 id) const { return by_id_.contains(id); }
    /// Replaces an entry with the same id. Returns the id of another one that had to go.
    std::optional<HashedId8> insert(HashedId8 id, const SignerRecord& signer);
    /// Notes that the certificate has passed this edition of the revocation lists.
    void mark_cleared(HashedId8 id, std::uint32_t edition);
    /// Whether it was there.
    bool erase(HashedId8 id);
    void clear();

private:
    struct Entry {
        HashedId8 id;
        SignerRecord signer;
        Bytes points;
    };
    using Entries = std::list<Entry>;

    std::size_t capacity_;
    Replacement replacement_;
    RandomStream random_;
    /// The next to go is first.
    Entries entries_;
    std::vector<Entries::iterator> by_number_;
    /// Erased, and taken before any other.
    std::vector<Entries::iterator> vacant_;
    IdMap<Entries::iterator> by_id_;
};

}  // namespace obu
