#include "platform/results/scoreboard/admission_rules.h"

#include <algorithm>
#include <functional>

#include "models/fabric/slots/slot.h"
#include "models/lib/trust/chain.h"
#include "obusim/secured_message.h"

namespace obu {
namespace {

constexpr Psid kBasicSafetyMessage = 32;
constexpr Psid kCooperativeAwarenessMessage = 36;
/// Longer than any run, and within SimTime's range.
constexpr double kLongestLifetimeS = 9e6;

std::uint64_t hash_of(ByteSpan bytes) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Envelope signed_envelope(std::size_t bytes, const SignedData& data, const Schemes& schemes) {
    Envelope envelope{bytes, true, data.certificate.has_value()};
    envelope.is_checkable = !data.has_both_requests && data.issuers.size() <= kMaxListedIssuers;
    if (data.certificate) {
        envelope.is_checkable &= trust::is_supported(*data.certificate);
        envelope.is_implicit = data.certificate->is_implicit;
        envelope.issuer = data.certificate->issuer.value_or(0);
    }
    const auto add_authority = [&](ByteSpan encoded) {
        const auto [status, authority] = parse_certificate(encoded, schemes);
        if (status == CertificateStatus::Ok && authority.issuer && !authority.is_implicit) {
            envelope.authorities.emplace_back(hashed_id8(certificate_hash(authority)), *authority.issuer);
        }
    };
    std::for_each(data.issuers.begin(), data.issuers.end(), add_authority);
    if (!data.requested_certificate.empty()) {
        add_authority(data.requested_certificate);
    }
    return envelope;
}

}  // namespace

AdmissionRules::AdmissionRules(const ObuParams& obu)
    : schemes_(obu.schemes),
      settings_(obu.firmware),
      freshness_(obu.freshness),
      epoch_(obu.epoch),
      assume_all_(obu.assume_all) {}

AdmissionRules::Evidence AdmissionRules::examine(const Frame& frame, SimTime arrival) const {
    Evidence evidence;
    const SecuredMessage parsed = parse_secured_message(frame.message, schemes_);
    const SignedData& data = parsed.signed_data;
    const bool is_signed = parsed.kind == SecuredMessage::Kind::Signed;
    if (frame.has_envelope && parsed.kind != SecuredMessage::Kind::Unsecured &&
        parsed.kind != SecuredMessage::Kind::Malformed) {
        evidence.envelope = is_signed ? signed_envelope(frame.message.size(), data, schemes_)
                                      : Envelope{frame.message.size()};
        evidence.envelope.is_checkable |= parsed.kind == SecuredMessage::Kind::Encrypted;
    }
    const bool is_beacon = is_signed
                               ? data.psid == kBasicSafetyMessage || data.psid == kCooperativeAwarenessMessage
                               : !frame.truth.is_event;
    const double limit_s = is_beacon ? freshness_.beacon_age_s : freshness_.event_age_s;
    if (data.generation_time) {
        const auto made_us = static_cast<std::int64_t>(*data.generation_time - epoch_);
        const auto arrival_us = std::chrono::floor<std::chrono::microseconds>(arrival).count();
        const double age_s = (static_cast<double>(arrival_us) - static_cast<double>(made_us)) * 1e-6;
        evidence.is_past_freshness = age_s > limit_s;
        if (!evidence.is_past_freshness && limit_s - age_s < 60) {
            evidence.envelope.fresh_for = from_seconds(limit_s - age_s);
        }
    }
    if (settings_.check_replay && !frame.message.empty()) {
        // A copy can differ in s, and in whether it carries the certificate.
        evidence.fingerprint =
            is_signed ? hash_of(data.to_be_signed) ^ (frame.sender ? *frame.sender : data.signer())
                      : hash_of(frame.message);
        evidence.generated = data.generation_time.value_or(0);
        if (settings_.check_freshness && (data.generation_time || !is_signed)) {
            evidence.lifetime = from_seconds(std::min(freshness_.ahead_s + limit_s, kLongestLifetimeS));
        }
    }
    return evidence;
}

std::string_view AdmissionRules::objection(const Message& message, const Evidence& evidence) {
    if (!message.verdict.authenticated) {
        return "no engine had accepted its signature";
    }
    const SimTime time = message.verdict.time;
    const SimTime fresh_until =
        time + std::min(evidence.lifetime.value_or(SimTime::max()), SimTime::max() - time);
    if (evidence.fingerprint && !passed_.add(*evidence.fingerprint, evidence.generated, fresh_until)) {
        return "it is the replay of a verified message";
    }
    return fault_objection(message, evidence);
}

std::string_view AdmissionRules::fault_objection(const Message& message, const Evidence& evidence) const {
    const auto unless = [](bool excused, std::string_view reason) { return excused ? "" : reason; };
    switch (message.truth.fault) {
        case Fault::None:
        case Fault::Flood:
            return "";
        case Fault::ForgedSignature:
            return unless(assume_all_, "its signature is forged");
        case Fault::ForgedCertificate:
            // Whoever accepts unknown issuers accepts a forger who names one, but not one who names a known
            // CA.
            return unless(assume_all_ || (settings_.accept_unknown_issuer && message.verdict.assumed),
                          "its certificate is forged");
        case Fault::UnknownIssuer:
            return unless(assume_all_ || settings_.accept_unknown_issuer, "its issuer is unknown");
        case Fault::ExpiredCertificate:
            return unless(settings_.enforced({Rule::Period}).empty(), "its certificate has expired");
        // Of a message's copies, the first that the OBU checks is as good as the original.
        case Fault::Replay:
        case Fault::Stale:
            return unless(!settings_.check_freshness || !evidence.is_past_freshness, "it is stale");
        case Fault::NotPermitted:
            return unless(settings_.enforced({Rule::Permission}).empty(),
                          "its certificate does not permit its psid");
        case Fault::Revoked:
            return "its certificate is revoked";
        case Fault::Malformed:
        case Fault::Undecryptable:
        case Fault::Unsupported:
            return "it cannot be read";
        case Fault::Unsecured:
            return "it is not signed";
    }
    return "";
}

}  // namespace obu
