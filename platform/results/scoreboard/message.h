#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "obusim/events.h"
#include "obusim/source.h"

namespace obu {

/// By Fault.
inline constexpr std::array<std::string_view, 14> kFaultLabels{"honest",
                                                               "forged_signature",
                                                               "forged_certificate",
                                                               "expired_certificate",
                                                               "replay",
                                                               "stale",
                                                               "flood",
                                                               "malformed",
                                                               "unknown_issuer",
                                                               "unsecured",
                                                               "not_permitted",
                                                               "undecryptable",
                                                               "unsupported",
                                                               "revoked"};
static_assert(static_cast<std::size_t>(Fault::Revoked) + 1 == kFaultLabels.size());

/// What a received message shows of itself.
struct Envelope {
    /// 0 if it is unsecured or malformed.
    std::size_t bytes = 0;
    bool shows_signer = false;
    bool has_certificate = false;
    /// It is signed or encrypted, in a form that an OBU can work on.
    bool is_checkable = false;
    // Of its certificate.
    bool is_implicit = false;
    HashedId8 issuer = 0;
    /// The ids of the CAs that it carries, and of their issuers.
    std::vector<std::pair<HashedId8, HashedId8>> authorities;
    /// How long after its arrival it is still fresh, if it came fresh and that is under a minute.
    std::optional<SimTime> fresh_for;
};

/// What the books hold on one message.
struct Message {
    /// In order of arrival, from 0, over both directions.
    std::uint64_t sequence = 0;
    /// Its id in messages.csv.
    std::uint64_t number = 0;
    bool is_own = false;
    Network network = Network::GeoNetworking;
    SimTime arrival{};
    /// Nothing while it is in flight.
    std::optional<SimTime> done;
    std::optional<HashedId8> sender;
    std::optional<Psid> psid;
    Envelope envelope;
    GroundTruth truth;
    Verdict verdict;

    Outcome outcome() const { return done ? verdict.outcome : Outcome::InFlight; }
    SimTime latency() const { return *done - arrival; }
    bool is_honest() const { return truth.fault == Fault::None; }
    std::string_view direction() const { return is_own ? "tx" : "rx"; }
};

}  // namespace obu
