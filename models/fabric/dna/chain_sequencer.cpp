#include "models/fabric/dna/chain_sequencer.h"

#include <algorithm>

#include "models/lib/trust/chain.h"

namespace obu {
namespace {

void settle(Slot& slot, std::size_t index) {
    slot.results.settled_authorities |= static_cast<std::uint8_t>(1U << index);
}

IssuerKey key_of(const trust::Authority& authority) {
    return {authority.scheme, authority.hash, authority.key};
}

}  // namespace

void ChainSequencer::fetch(const Slot& slot, HashedId8 id, WithAuthority then) {
    dna_.keys.write(dna_.header(key_bus::kKeyContainer + key_window::kSelectIssuer, slot), bytes_of(id));
    dna_.keys.read(dna_.header(key_bus::kKeyContainer + key_window::kIssuer, slot),
                   dna_.records.bytes<key_window::Issuer>(), [this, then = std::move(then)](ByteSpan data) {
                       const trust::Authority found = dna_.records.unpack<key_window::Issuer>(data).authority;
                       then(found.scheme != nullptr ? &found : nullptr);
                   });
}

void ChainSequencer::spend(Cycles cycles, std::function<void()> then) {
    free_at_ = std::max(free_at_, dna_.time()) + clock_.time(cycles);
    dna_.agenda.add(free_at_, std::move(then));
}

void ChainSequencer::follow_chain(Slot& slot) {
    fetch(slot, slot.descriptor.certificate().issuer.value_or(slot.descriptor.signer),
          [this, &slot](const trust::Authority* issuer) { take_issuer(slot, issuer); });
}

void ChainSequencer::take_issuer(Slot& slot, const trust::Authority* issuer) {
    const Certificate& certificate = slot.descriptor.certificate();
    Cycles cycles = 0;
    // A root that signs a message itself is found as its own issuer, but has no CA above it.
    slot.results.signer->ticket =
        trust::ticket_of(certificate, certificate.issuer ? issuer : nullptr, cycles);
    if (issuer == nullptr) {
        slot.results.issuer.reset();
        spend(cycles, [this, &slot] { conclude(slot, UnitStatus::UnknownIssuer); });
        return;
    }
    slot.results.issuer = key_of(*issuer);
    climb(slot, *issuer, 1, cycles);
}

void ChainSequencer::climb(Slot& slot, const trust::Authority& below, unsigned depth, Cycles cycles) {
    if (below.depth == 0 || depth == trust::kMaxAuthorities) {
        spend(cycles, [this, &slot] { conclude(slot, UnitStatus::Miss); });
        return;
    }
    const auto check = [this, &slot, depth](const trust::Authority* above) {
        if (above == nullptr) {
            // Other slots have pushed it out meanwhile, and the CA below it first.
            take_issuer(slot, nullptr);
            return;
        }
        Cycles taken = 0;
        trust::check_against(*above, depth + 1, slot.descriptor.certificate(), slot.results.signer->ticket,
                             taken);
        climb(slot, *above, depth + 1, taken);
    };
    spend(cycles, [this, &slot, id = below.issuer, check] { fetch(slot, id, check); });
}

void ChainSequencer::seek_offer(Slot& slot, UnitStatus status, std::size_t index) {
    const auto& carried = slot.descriptor.authorities;
    // The signer's list is of interest only while it is needed.
    const auto is_open = [&](std::size_t i) {
        return (slot.results.settled_authorities >> i & 1) == 0 &&
               (!carried[i].is_listed || status == UnitStatus::UnknownIssuer);
    };
    while (index < carried.size() && !is_open(index)) {
        ++index;
    }
    if (index == carried.size()) {
        judge(slot, status);
        return;
    }
    const auto with_issuer = [this, &slot, status, index](const trust::Authority* issuer) {
        issuer != nullptr ? weigh(slot, status, index, *issuer) : seek_offer(slot, status, index + 1);
    };
    fetch(slot, hashed_id8(carried[index].hash),
          [this, &slot, status, index, with_issuer](const trust::Authority* known) {
              if (known == nullptr) {
                  fetch(slot, *slot.descriptor.authorities[index].certificate.issuer, with_issuer);
                  return;
              }
              settle(slot, index);
              // Another slot may have learned it since this one asked for its issuer.
              status == UnitStatus::UnknownIssuer ? follow_chain(slot) : seek_offer(slot, status, index + 1);
          });
}

void ChainSequencer::weigh(Slot& slot, UnitStatus status, std::size_t index, const trust::Authority& issuer) {
    const CarriedAuthority& carried = slot.descriptor.authorities[index];
    Cycles cycles = 0;
    const RuleSet broken = trust::authority_of(carried.certificate, &issuer, cycles).standing.broken;
    settle(slot, index);
    // An unfit CA gets no engine, and no room that a fit one could use.
    if (!checker_.enforced(broken).empty()) {
        slot.results.broken_in_list |= carried.is_listed ? broken : RuleSet();
        spend(cycles, [this, &slot, status, index] { seek_offer(slot, status, index + 1); });
        return;
    }
    slot.results.offer = {index, key_of(issuer)};
    slot.descriptor.flags |= slot_flag::kNewAuthority;
    spend(cycles, [this, &slot, status] { judge(slot, status); });
}

void ChainSequencer::judge(Slot& slot, UnitStatus status) {
    Results& results = slot.results;
    Cycles cycles = 0;
    results.judgement =
        trust::judge(slot.descriptor.signed_data(), slot.descriptor.network,
                     results.signer ? &results.signer->ticket : nullptr, slot.arrival_clock, cycles);
    results.judgement.broken |= results.broken_in_list;
    // By its number the slot fits a std::function without the heap.
    spend(cycles, [this, number = slot.number, status] { finish_(*dna_.slots.open_slot(number), status); });
}

void ChainSequencer::learn(Slot& slot) {
    const Offer& offer = *slot.results.offer;
    if (!offer.is_proven || !offer.key) {
        resume(slot);
        return;
    }
    // The slot has no room for a CA's record, so the checker makes it anew.
    fetch(slot, hashed_id8(offer.issuer.hash), [this, &slot](const trust::Authority* issuer) {
        if (issuer == nullptr) {
            resume(slot);
            return;
        }
        const CarriedAuthority& carried = slot.offered();
        Cycles cycles = 0;
        key_window::Issuer record{trust::authority_of(carried.certificate, issuer, cycles)};
        record.authority.scheme = carried.certificate.key.scheme;
        record.authority.hash = carried.hash;
        record.authority.key = *slot.results.offer->key;
        spend(cycles, [this, &slot, record] {
            dna_.keys.write(dna_.header(key_bus::kKeyContainer + key_window::kLearn, slot),
                            dna_.pack(record));
            resume(slot);
        });
    });
}

void ChainSequencer::resume(Slot& slot) {
    slot.results.offer.reset();
    slot.results.refused.reset();
    slot.results.first_half.reset();
    slot.descriptor.flags &= static_cast<std::uint8_t>(~slot_flag::kNewAuthority);
    const UnitStatus status = *slot.results.lookup;
    status == UnitStatus::UnknownIssuer ? follow_chain(slot) : conclude(slot, status);
}

}  // namespace obu
