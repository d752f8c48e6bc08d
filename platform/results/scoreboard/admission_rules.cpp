#include "platform/results/scoreboard/admission_rules.h"

#include <algorithm>
#include <cstring>

#include "obusim/secured_message.h"

namespace obu {

AdmissionRules::AdmissionRules(const ObuParams& obu)
    : settings_(obu.firmware),
      freshness_(obu.freshness),
      epoch_(obu.epoch),
      assume_all_(obu.assume_all),
      replay_entries_(obu.firmware.check_replay ? obu.replay_entries : 0) {}

AdmissionRules::Evidence AdmissionRules::examine(const Frame& frame, SimTime arrival) const {
    Evidence evidence;
    // A message ends with its signature or its authentication tag.
    constexpr std::size_t kTail = sizeof evidence.fingerprint;
    if (frame.message.size() >= kTail) {
        std::memcpy(&evidence.fingerprint, &frame.message[frame.message.size() - kTail], kTail);
    }
    if (frame.truth.fault == Fault::Stale) {
        // The user may have set a limit that the stale sender keeps to.
        const SignedData data = parse_secured_message(frame.message).signed_data;
        if (data.generation_time) {
            const auto made_us = static_cast<std::int64_t>(*data.generation_time - epoch_);
            const double age_s = to_seconds(arrival) - static_cast<double>(made_us) / 1e6;
            evidence.is_past_freshness =
                age_s > (frame.truth.is_event ? freshness_.event_age_s : freshness_.beacon_age_s);
        }
    }
    return evidence;
}

std::string_view AdmissionRules::objection(const Message& message, const Evidence& evidence) {
    const std::string_view reason = message.verdict.authenticated || message.verdict.assumed
                                        ? fault_objection(message, evidence)
                                        : "no engine had accepted its signature";
    remember(evidence.fingerprint);
    return reason;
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
            return unless(!settings_.check_validity, "its certificate has expired");
        case Fault::Stale:
            return unless(!settings_.check_freshness || !evidence.is_past_freshness, "it is stale");
        case Fault::Replay:
            // The copy of a message that was lost, or that the filter has forgotten, is as good as new.
            return unless(std::count(verified_.begin(), verified_.end(), evidence.fingerprint) == 0,
                          "it is the replay of a verified message");
        case Fault::NotPermitted:
            return unless(!settings_.check_permissions, "its certificate does not permit its psid");
        case Fault::Malformed:
        case Fault::Undecryptable:
        case Fault::Unsupported:
            return "it cannot be read";
        case Fault::Unsecured:
            return "it is not signed";
    }
    return "";
}

void AdmissionRules::remember(std::uint64_t fingerprint) {
    if (verified_.size() < replay_entries_) {
        verified_.push_back(fingerprint);
    } else if (replay_entries_ > 0) {
        verified_[oldest_] = fingerprint;
        oldest_ = oldest_ + 1 == replay_entries_ ? 0 : oldest_ + 1;
    }
}

}  // namespace obu
