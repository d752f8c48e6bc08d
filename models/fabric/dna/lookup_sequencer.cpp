#include "models/fabric/dna/lookup_sequencer.h"

#include <algorithm>

#include "models/lib/base/renew.h"
#include "models/lib/wire/fragments.h"
#include "models/tlm/record.h"

namespace obu {
namespace {

bool carries_issuer_of(const Slot& carrier, const Slot& slot) {
    const auto& carried = carrier.descriptor.authorities;
    return std::any_of(carried.begin(), carried.end(), [&slot](const CarriedAuthority& authority) {
        return hashed_id8(authority.hash) == slot.descriptor.certificate().issuer;
    });
}

/// It is the end of what an own message signs.
void fill_in_piece(Slot& slot) {
    if (const auto blank = read_piece(slot.descriptor.signed_data().certificate_piece)) {
        const Bytes piece = encode_piece(slot.own_certificate, blank->index, blank->count);
        std::copy_backward(piece.begin(), piece.end(), slot.bytes.end());
    }
}

}  // namespace

template <typename Predicate>
void LookupSequencer::wake(std::vector<Slot*>& slots, Predicate is_due) {
    for (Slot* slot : slots) {
        if (is_due(slot)) {
            dna_.slots.end_certificate_wait(*slot, dna_.time());
            dna_.events.post({Unit::Cache, slot->number, UnitStatus::Retry, dna_.time()});
        }
    }
    slots.erase(std::remove_if(slots.begin(), slots.end(), is_due), slots.end());
}

void LookupSequencer::look_up(Slot& slot) {
    require_idle(slot);
    require(slot.is_own || slot.descriptor.kind == SlotKind::Signed, slot, "a signed or an own message");
    if (slot.results.held_lookup) {
        dna_.slots.begin_work(slot, busy::kLookup, Stage::Hash, dna_.time());
        revocation_.resume(slot);
        return;
    }
    forget(slot);
    renew(slot.results);
    slot.descriptor.flags &= static_cast<std::uint8_t>(~slot_flag::kNewAuthority);
    dna_.slots.books(slot).authenticated = false;
    dna_.slots.begin_work(slot, busy::kLookup, Stage::Hash, dna_.time());
    slot.is_own ? fetch_pseudonym(slot) : search(slot);
}

void LookupSequencer::search(Slot& slot) {
    const auto& descriptor = slot.descriptor;
    if (descriptor.has(slot_flag::kCertificate)) {
        const cache_window::Search wanted{descriptor.certificate().key.scheme, descriptor.certificate_hash};
        dna_.keys.write(dna_.header(key_bus::kCache + cache_window::kSearchCertificate, slot),
                        dna_.pack(wanted));
    } else {
        dna_.keys.write(dna_.header(key_bus::kCache + cache_window::kSearchDigest, slot),
                        bytes_of(descriptor.signer));
    }
    dna_.keys.read(
        dna_.header(key_bus::kCache + cache_window::kAnswer, slot), answer_bytes_,
        [this, &slot](ByteSpan data) { take_answer(slot, dna_.records.unpack<cache_window::Answer>(data)); });
}

void LookupSequencer::take_answer(Slot& slot, const cache_window::Answer& answer) {
    switch (answer.kind) {
        case cache_window::Answer::Kind::Hit:
            dna_.slots.books(slot).cache = CacheUse::Hit;
            slot.results.signer = answer.signer;
            slot.results.has_key = true;
            chains_.conclude(slot, UnitStatus::Ok);
            break;
        case cache_window::Answer::Kind::Claimed:
            waiting_.push_back(&slot);
            finish(slot, UnitStatus::Pending);
            break;
        case cache_window::Answer::Kind::Miss:
            dna_.slots.books(slot).cache = CacheUse::Miss;
            slot.descriptor.has(slot_flag::kCertificate) ? take_certificate(slot)
                                                         : chains_.conclude(slot, UnitStatus::UnknownSigner);
            break;
    }
}

void LookupSequencer::take_certificate(Slot& slot) {
    const auto& certificate = slot.descriptor.certificate();
    auto& results = slot.results;
    auto& signer = results.signer.emplace();
    signer.hash = slot.descriptor.certificate_hash;
    signer.scheme = certificate.key.scheme;
    signer.key = certificate.key.value;
    signer.revocation = {certificate.revocation, certificate.issuer.value_or(0)};
    if (!certificate.key.is_packed) {
        results.unpacked = certificate.key.value;
        results.has_key = !certificate.is_implicit;
    }
    slot.descriptor.flags |= slot_flag::kNewCertificate;
    chains_.follow_chain(slot);
}

void LookupSequencer::fetch_pseudonym(Slot& slot) {
    const auto take_own = [this, &slot](ByteSpan data) {
        slot.own_certificate.assign(data.begin(), data.end());
        fill_in_piece(slot);
        finish(slot, UnitStatus::Ok);
    };
    const auto take_identity = [this, &slot, take_own](ByteSpan data) {
        const auto& identity = slot.results.identity = dna_.records.unpack<key_window::Identity>(data);
        if (identity.scheme == nullptr) {
            finish(slot, UnitStatus::UnknownSigner);
            return;
        }
        slot.descriptor.signer = hashed_id8(identity.hash);
        slot.results.signer.emplace().hash = identity.hash;
        dna_.keys.read(
            dna_.header(key_bus::kKeyContainer + key_window::kCertificate + identity.key_number, slot),
            identity.certificate_bytes, take_own);
    };
    dna_.keys.read(dna_.header(key_bus::kKeyContainer + key_window::kPseudonym, slot),
                   dna_.records.bytes<key_window::Identity>(), take_identity);
}

void LookupSequencer::conclude(Slot& slot, UnitStatus status) {
    slot.results.lookup = status;
    dna_.finish(slot, busy::kLookup, Unit::Cache, status);
    looked_up_();
}

void LookupSequencer::store(Slot& slot) {
    require_idle(slot);
    require(slot.descriptor.has(slot_flag::kNewCertificate), slot, "a certificate that missed the cache");
    require(slot.results.has_key, slot, "the signer's key; unpack or reconstruct it first");
    slot.descriptor.flags &= static_cast<std::uint8_t>(~slot_flag::kNewCertificate);
    dna_.keys.write(dna_.header(key_bus::kCache + cache_window::kInsert, slot),
                    dna_.pack(*slot.results.signer), {},
                    [this, id = slot.descriptor.signer](ByteSpan) { wake_waiting(id); });
}

void LookupSequencer::learn(Slot& slot) {
    require_idle(slot);
    require(slot.results.offer.has_value(), slot, "FLAG_NEW_AUTHORITY");
    dna_.slots.begin_work(slot, busy::kLookup, Stage::CertificateCheck, dna_.time());
    chains_.learn(slot);
}

void LookupSequencer::next_pseudonym() {
    dna_.keys.write({key_bus::kKeyContainer + key_window::kNextPseudonym}, {});
}

bool LookupSequencer::is_issuer_coming(const Slot& slot) const {
    // One that carries CAs itself never waits, so no two wait for each other.
    for (std::size_t number = 0; number < dna_.slots.size() && slot.descriptor.authorities.empty();
         ++number) {
        const Slot* other = dna_.slots.open_slot(static_cast<std::uint8_t>(number));
        if (other != nullptr && carries_issuer_of(*other, slot)) {
            return true;
        }
    }
    return false;
}

void LookupSequencer::finish(Slot& slot, UnitStatus status) {
    if (status == UnitStatus::UnknownIssuer && is_issuer_coming(slot)) {
        // The carrier may have the same ticket, and must not wait for this slot's claim.
        abandon_claim(slot);
        renew(slot.results);
        waiting_for_issuer_.push_back(&slot);
        status = UnitStatus::Pending;
    }
    revocation_.screen(slot, status);
}

void LookupSequencer::forget(Slot& slot) {
    if (!waiting_.empty() || !waiting_for_issuer_.empty()) {
        for (auto* slots : {&waiting_, &waiting_for_issuer_}) {
            slots->erase(std::remove(slots->begin(), slots->end(), &slot), slots->end());
        }
        wake_issued_by(slot);
    }
    if (slot.descriptor.has(slot_flag::kNewCertificate)) {
        abandon_claim(slot);
    }
}

void LookupSequencer::reset() {
    chains_.reset();
    waiting_.clear();
    waiting_for_issuer_.clear();
}

void LookupSequencer::abandon_claim(Slot& slot) {
    slot.descriptor.flags &= static_cast<std::uint8_t>(~slot_flag::kNewCertificate);
    const auto id = slot.descriptor.signer;
    dna_.keys.write(dna_.header(key_bus::kCache + cache_window::kAbandon, slot), bytes_of(id), {},
                    [this, id](ByteSpan) { wake_waiting(id); });
}

void LookupSequencer::wake_waiting(HashedId8 signer) {
    wake(waiting_, [signer](const Slot* slot) { return slot->descriptor.signer == signer; });
}

void LookupSequencer::wake_issued_by(const Slot& carrier) {
    wake(waiting_for_issuer_, [&carrier](const Slot* slot) { return carries_issuer_of(carrier, *slot); });
}

}  // namespace obu
