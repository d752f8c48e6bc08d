#include "models/fabric/slots/checker.h"

#include "models/tlm/record.h"

namespace obu {
namespace {

constexpr Psid kBsmPsid = 32;
constexpr Psid kCamPsid = 36;

bool is_beacon(const SignedData& data) {
    return data.psid == kBsmPsid || data.psid == kCamPsid;
}

// The digest and not the signature, since anyone can turn s into n - s.
ReplayFilter::Identity identity_of(const SignedData& data, const Digest& digest) {
    using Kind = ReplayFilter::Kind;
    const Kind dated = is_beacon(data) ? Kind::Beacon : Kind::Event;
    return {data.generation_time ? dated : Kind::Undated, data.generation_time.value_or(0),
            number_from<std::uint64_t>(digest)};
}

std::uint8_t findings_for(RuleSet broken) {
    const auto any_of = [broken](RuleSet rules, unsigned bits) { return broken.overlaps(rules) ? bits : 0; };
    return static_cast<std::uint8_t>(any_of(kValidityRules, finding::kExpired) |
                                     any_of(kPermissionRules, finding::kNotPermitted) |
                                     any_of({Rule::Region, Rule::NestedRegions}, finding::kOutOfRegion) |
                                     any_of({Rule::CertificateForm, Rule::CriticalFields},
                                            finding::kBadCertificate | finding::kNotPermitted));
}

}  // namespace

double Checker::age_s(const Slot& slot) const {
    const auto arrival = slot.arrival_clock;
    const auto generated = slot.descriptor.signed_data().generation_time.value_or(arrival);
    return (static_cast<double>(arrival) - static_cast<double>(generated)) * 1e-6;
}

bool Checker::is_stale(const Slot& slot) const {
    const auto& data = slot.descriptor.signed_data();
    const auto& limits = params_.freshness;
    const double age = age_s(slot);
    return age > (is_beacon(data) ? limits.beacon_age_s : limits.event_age_s) || -age > limits.ahead_s ||
           (data.expiry_time && *data.expiry_time < slot.arrival_clock);
}

std::uint8_t Checker::findings(const Slot& slot) const {
    if (slot.descriptor.kind != SlotKind::Signed) {
        return 0;
    }
    const RuleSet waived = params_.firmware.waived.without({Rule::CriticalFields});
    std::uint8_t found = findings_for(slot.results.judgement.broken.without(waived));
    found |= is_stale(slot) ? finding::kStale : 0;
    if (replay_answer(slot) != ReplayFilter::Answer::New) {
        found |= finding::kReplayed;
    }
    if (slot.results.revocation != Revocation::Clear) {
        found |= finding::kRevoked | finding::kNotPermitted;
    }
    return found;
}

bool Checker::lacks_evidence(const Slot& slot) const {
    return (params_.firmware.check_freshness && !slot.descriptor.signed_data().generation_time) ||
           !enforced(slot.results.judgement.assumed).empty();
}

ReplayFilter::Answer Checker::replay_answer(const Slot& slot) const {
    const auto& digest = slot.results.digest;
    return digest ? seen_.look_up(identity_of(slot.descriptor.signed_data(), *digest))
                  : ReplayFilter::Answer::New;
}

std::optional<SimTime> Checker::silence(const Slot& slot) const {
    const auto heard = heard_.last_heard(slot.descriptor.signer);
    return heard ? std::optional(slot.arrival - std::min(*heard, slot.arrival)) : std::nullopt;
}

void Checker::remember(const Slot& slot, SimTime time) {
    heard_.note(slot.descriptor.signer, time);
    if (params_.firmware.check_replay && slot.results.digest) {
        seen_.add(identity_of(slot.descriptor.signed_data(), *slot.results.digest));
    }
}

}  // namespace obu
