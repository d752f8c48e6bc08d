#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace obu {

/// How a message ended.
enum class Outcome {
    Verified,
    Signed,
    InFlight,
    BadSignature,
    BadCertificate,
    UnknownSigner,
    UnknownIssuer,
    Expired,
    Stale,
    Replayed,
    Unsecured,
    Unsupported,
    Malformed,
    Undecryptable,
    QueueFull,
    TooOld,
    Skipped,
};

inline constexpr std::array<std::string_view, 17> kOutcomeNames{
    "verified",       "signed",        "in_flight",  "bad_signature", "bad_certificate", "unknown_signer",
    "unknown_issuer", "expired",       "stale",      "replayed",      "unsecured",       "unsupported",
    "malformed",      "undecryptable", "queue_full", "too_old",       "skipped"};

constexpr std::string_view name_of(Outcome outcome) {
    return kOutcomeNames[static_cast<std::size_t>(outcome)];
}

constexpr bool is_rejected(Outcome outcome) {
    return outcome >= Outcome::BadSignature && outcome <= Outcome::Undecryptable;
}

constexpr bool is_dropped(Outcome outcome) {
    return outcome >= Outcome::QueueFull;
}

}  // namespace obu
