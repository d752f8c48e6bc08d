#include "platform/results/statistics/ideal_obu.h"

#include <utility>

namespace obu {
namespace {

constexpr std::size_t kSignersAGeneration = 32'768;
constexpr std::size_t kMostCarriedAuthorities = 4096;
constexpr int kMostAuthoritiesAbove = 8;

bool brings_good_certificate(const Message& message) {
    const Fault fault = message.truth.fault;
    return message.envelope.has_certificate && message.envelope.is_checkable &&
           (fault == Fault::None || fault == Fault::Replay ||
            (fault == Fault::ForgedSignature && !message.envelope.is_implicit));
}

bool condemns_certificate(Outcome outcome) {
    return outcome == Outcome::BadCertificate || outcome == Outcome::UnknownIssuer ||
           outcome == Outcome::Expired || outcome == Outcome::Revoked;
}

}  // namespace

IdealObu::IdealObu(const ObuParams& obu) : room_for_authorities_(obu.learned_authorities) {
    for (const TrustAnchor& anchor : obu.keys.trust_anchors) {
        anchors_.insert(anchor.id);
    }
}

IdealObu::Signer& IdealObu::signer_of(const Message& message) {
    const HashedId8 id = message.sender.value_or(0);
    if (Signer* signer = signers_.find(id)) {
        return *signer;
    }
    const Signer* older = older_signers_.find(id);
    const Signer known = older == nullptr ? Signer{} : *older;
    if (signers_.size() == kSignersAGeneration) {
        older_signers_ = std::exchange(signers_, {});
    }
    return *signers_.add(id, known).first;
}

void IdealObu::hear(const Message& message) {
    for (const auto& [id, issuer] : message.envelope.authorities) {
        if (anchors_.count(id) == 0 && authorities_.size() < kMostCarriedAuthorities) {
            authorities_.emplace(id, issuer);
        }
    }
    if (brings_good_certificate(message)) {
        if (Signer& signer = signer_of(message); signer.carriers++ == 0) {
            signer.first_carrier = message.sequence;
        }
    }
}

bool IdealObu::settle(const Message& message) {
    const Outcome outcome = message.outcome();
    const bool is_carrier = brings_good_certificate(message);
    has_dropped_authority_ |= is_dropped(outcome) && !message.envelope.authorities.empty();
    if (outcome == Outcome::InFlight || !(message.is_honest() || is_carrier)) {
        return false;
    }
    Signer& signer = signer_of(message);
    if (outcome == Outcome::Verified) {
        signer.has_passed = true;
        return false;
    }
    if (would_verify(message, signer)) {
        return message.is_honest();
    }
    signer.is_refused |= condemns_certificate(outcome);
    // An explicit certificate is cached before the message's own signature is checked.
    const bool is_cached = outcome == Outcome::BadSignature && !message.envelope.is_implicit;
    if (is_carrier && !is_cached && signer.carriers > 0) {
        --signer.carriers;
    }
    return false;
}

bool IdealObu::would_verify(const Message& message, const Signer& signer) const {
    const Envelope& envelope = message.envelope;
    if (!envelope.is_checkable) {
        return false;
    }
    const bool was_shown = signer.carriers > 0 && signer.first_carrier <= message.sequence;
    const bool knows_signer = signer.has_passed || (was_shown && !signer.is_refused);
    switch (const Outcome outcome = message.outcome()) {
        case Outcome::UnknownSigner:
            return knows_signer;
        case Outcome::UnknownIssuer:
            return would_know_issuer(message);
        case Outcome::Replayed:
            return message.verdict.predates_replay_filter;
        case Outcome::Stale:
            // It grew stale in the radio's buffer.
            return envelope.fresh_for && message.latency() > *envelope.fresh_for;
        default:
            // An encrypted message hides whether it brings its certificate.
            return (is_dropped(outcome) || outcome == Outcome::Unsupported) &&
                   (knows_signer || !envelope.shows_signer);
    }
}

bool IdealObu::would_know_issuer(const Message& message) const {
    // A real OBU that saw every CA and had room for it has had its reasons.
    if (!has_dropped_authority_ && authorities_.size() <= room_for_authorities_) {
        return false;
    }
    auto above = authorities_.find(message.envelope.issuer);
    for (int depth = 0; depth < kMostAuthoritiesAbove && above != authorities_.end(); ++depth) {
        if (anchors_.count(above->second) > 0) {
            return true;
        }
        above = authorities_.find(above->second);
    }
    return false;
}

}  // namespace obu
