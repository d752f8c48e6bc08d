#include "models/units/cert_cache/cert_cache.h"

#include <algorithm>

#include "models/tlm/record.h"

namespace obu {

using AnswerKind = cache_window::Answer::Kind;

CertCache::CertCache(const sc_core::sc_module_name& name, const Params& params)
    : BusTarget(name),
      store_(params.entries, params.replacement, params.seed),
      can_store_(params.entries > 0) {}

CertCache::Status CertCache::write(const Access& access, ByteSpan data) {
    switch (access.offset) {
        case cache_window::kSearchDigest:
        case cache_window::kSearchCertificate:
            search(access, record_from<cache_window::Search>(data));
            break;
        case cache_window::kInsert:
            insert(access, record_from<SignerRecord>(data));
            break;
        case cache_window::kAbandon:
            end_claim(record_from<HashedId8>(data));
            break;
        default:
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan CertCache::readable(std::uint64_t offset, SimTime /*time*/) const {
    return offset == cache_window::kAnswer ? bytes_of(answer_) : ByteSpan();
}

void CertCache::search(const Access& access, const cache_window::Search& wanted) {
    const bool has_certificate = access.offset == cache_window::kSearchCertificate;
    if (const auto* signer = store_.find(wanted.id, has_certificate ? &wanted.hash : nullptr)) {
        answer_ = {AnswerKind::Hit, *signer};
        events({CacheEvent::Kind::Hit, access.time, access.info.message, wanted.id});
    } else if (std::count(claims_.begin(), claims_.end(), wanted.id) > 0) {
        // Neither a hit nor a miss yet: the search will be repeated.
        answer_ = {AnswerKind::Claimed, {}};
    } else {
        answer_ = {AnswerKind::Miss, {}};
        events({CacheEvent::Kind::Miss, access.time, access.info.message, wanted.id});
        if (has_certificate && can_store_) {
            claims_.push_back(wanted.id);
        }
    }
}

void CertCache::insert(const Access& access, const SignerRecord& signer) {
    const auto id = hashed_id8(signer.hash, hash_for(signer.curve));
    end_claim(id);
    if (const auto evicted = store_.insert(id, signer)) {
        events({CacheEvent::Kind::Eviction, access.time, access.info.message, *evicted});
    }
    if (can_store_) {
        events({CacheEvent::Kind::Insertion, access.time, access.info.message, id});
    }
}

void CertCache::end_claim(HashedId8 id) {
    claims_.erase(std::remove(claims_.begin(), claims_.end(), id), claims_.end());
}

}  // namespace obu
