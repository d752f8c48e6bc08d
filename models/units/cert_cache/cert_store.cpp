#include "models/units/cert_cache/cert_store.h"

namespace obu {

CertStore::CertStore(std::size_t entries, Replacement replacement, std::uint64_t seed)
    : capacity_(entries), replacement_(replacement), random_(seed, "cache replacement") {}

const SignerRecord* CertStore::find(HashedId8 id, const Digest* hash) {
    const auto* found = by_id_.find(id);
    if (found == nullptr || (hash != nullptr && *hash != (*found)->signer.hash)) {
        return nullptr;
    }
    if (replacement_ == Replacement::Lru) {
        entries_.splice(entries_.end(), entries_, *found);
    }
    return &(*found)->signer;
}

Bytes* CertStore::points_of(const Digest& hash) {
    const auto* found = by_id_.find(hashed_id8(hash));
    return found != nullptr && (*found)->signer.hash == hash ? &(*found)->points : nullptr;
}

std::optional<HashedId8> CertStore::insert(HashedId8 id, const SignerRecord& signer) {
    if (capacity_ == 0) {
        return std::nullopt;
    }
    std::optional<HashedId8> evicted;
    Entries::iterator entry;
    if (const auto* same = by_id_.find(id); same != nullptr) {
        entry = *same;
    } else if (!vacant_.empty()) {
        entry = vacant_.back();
        vacant_.pop_back();
    } else if (entries_.size() < capacity_) {
        entry = by_number_.emplace_back(entries_.emplace(entries_.end()));
    } else {
        entry = replacement_ == Replacement::Random ? by_number_[random_.below(capacity_)] : entries_.begin();
        evicted = entry->id;
        by_id_.erase(entry->id);
    }
    *entry = {id, signer};
    entries_.splice(entries_.end(), entries_, entry);
    by_id_.add(id, entry);
    return evicted;
}

void CertStore::mark_cleared(HashedId8 id, std::uint32_t edition) {
    if (const auto* found = by_id_.find(id); found != nullptr) {
        (*found)->signer.revocation.cleared_by = edition;
    }
}

bool CertStore::erase(HashedId8 id) {
    const auto* found = by_id_.find(id);
    if (found == nullptr) {
        return false;
    }
    vacant_.push_back(*found);
    by_id_.erase(id);
    return true;
}

void CertStore::clear() {
    by_id_.clear();
    vacant_.clear();
    by_number_.clear();
    entries_.clear();
}

}  // namespace obu
