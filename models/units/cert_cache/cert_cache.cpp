#include "models/units/cert_cache/cert_cache.h"

#include <algorithm>

#include "models/tlm/point_table_window.h"
#include "models/tlm/record.h"

namespace obu {

using AnswerKind = cache_window::Answer::Kind;

CertCache::CertCache(const sc_core::sc_module_name& name, const Params& params, const Records& records)
    : BusTarget(name),
      records_(records),
      store_(params.entries, params.replacement, params.seed),
      can_store_(params.entries > 0),
      points_(1 + params.table_bytes) {
    records_.pack(cache_window::Answer{}, answer_);
}

CertCache::Status CertCache::write(const Access& access, ByteSpan data) {
    switch (access.offset) {
        case cache_window::kSearchDigest:
            search(access, number_from<HashedId8>(data), nullptr);
            break;
        case cache_window::kSearchCertificate: {
            const Digest hash = records_.unpack<cache_window::Search>(data).hash;
            search(access, hashed_id8(hash), &hash);
            break;
        }
        case cache_window::kInsert:
            insert(access, records_.unpack<SignerRecord>(data));
            break;
        case cache_window::kAbandon:
            end_claim(number_from<HashedId8>(data));
            break;
        case cache_window::kReview:
            review(access, records_.unpack<cache_window::Review>(data));
            break;
        case cache_window::kSelectPoints:
            select_points(records_.unpack<cache_window::Search>(data).hash);
            break;
        case cache_window::kPoints:
            if (data.size() + 1 != points_.size()) {
                return tlm::TLM_BURST_ERROR_RESPONSE;
            }
            if (Bytes* points = store_.points_of(selected_)) {
                *points = data.copy();
            }
            break;
        default:
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan CertCache::readable(std::uint64_t offset, SimTime /*time*/) const {
    if (offset == cache_window::kPoints) {
        return points_;
    }
    return offset == cache_window::kAnswer ? ByteSpan(answer_) : ByteSpan();
}

void CertCache::search(const Access& access, HashedId8 id, const Digest* hash) {
    cache_window::Answer answer;
    if (const auto* signer = store_.find(id, hash)) {
        answer.kind = AnswerKind::Hit;
        answer.signer = *signer;
        events({CacheEvent::Kind::Hit, access.time, access.info.message, id});
    } else if (std::count(claims_.begin(), claims_.end(), id) > 0) {
        // Neither a hit nor a miss yet: the search will be repeated.
        answer.kind = AnswerKind::Claimed;
    } else {
        events({CacheEvent::Kind::Miss, access.time, access.info.message, id});
        if (hash != nullptr && can_store_) {
            claims_.push_back(id);
        }
    }
    records_.pack(answer, answer_);
}

void CertCache::insert(const Access& access, const SignerRecord& signer) {
    const auto id = hashed_id8(signer.hash);
    end_claim(id);
    if (const auto evicted = store_.insert(id, signer)) {
        events({CacheEvent::Kind::Eviction, access.time, access.info.message, *evicted});
    }
    if (can_store_) {
        events({CacheEvent::Kind::Insertion, access.time, access.info.message, id});
    }
}

void CertCache::review(const Access& access, const cache_window::Review& result) {
    if (result.cleared_by != 0) {
        store_.mark_cleared(result.id, result.cleared_by);
    } else if (store_.erase(result.id)) {
        events({CacheEvent::Kind::Eviction, access.time, access.info.message, result.id});
    }
}

void CertCache::select_points(const Digest& hash) {
    selected_ = hash;
    auto state = PointTableState::NotCached;
    if (const Bytes* points = store_.points_of(hash)) {
        state = points->empty() ? PointTableState::Wanted : PointTableState::Ready;
        std::copy(points->begin(), points->end(), points_.begin() + 1);
    }
    points_[0] = static_cast<std::uint8_t>(state);
}

void CertCache::end_claim(HashedId8 id) {
    claims_.erase(std::remove(claims_.begin(), claims_.end(), id), claims_.end());
}

void CertCache::reset() {
    store_.clear();
    claims_.clear();
    records_.pack(cache_window::Answer{}, answer_);
}

}  // namespace obu
