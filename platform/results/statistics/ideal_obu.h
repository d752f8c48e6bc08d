#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "models/lib/base/id_map.h"
#include "obusim/obu_params.h"
#include "platform/results/scoreboard/message.h"

namespace obu {

/// Follows what an OBU with unlimited speed and memory, and an engine for every scheme, would know. It
/// checks no signature itself, so a message that the real OBU never looked at counts as good unless the
/// message or its signer shows otherwise. Any doubt thus goes against the design.
class IdealObu {
public:
    explicit IdealObu(const ObuParams& obu);

    /// Takes each received message as it arrives.
    void hear(const Message& message);
    /// Takes it again as it leaves the books. True if the real OBU lost it, and this one would not have.
    bool settle(const Message& message);

private:
    struct Signer {
        /// The messages with its certificate from which that could have been learned.
        std::uint64_t carriers = 0;
        std::uint64_t first_carrier = 0;
        bool has_passed = false;
        /// Its certificate has been found wanting.
        bool is_refused = false;
    };

    Signer& signer_of(const Message& message);
    bool would_verify(const Message& message, const Signer& signer) const;
    bool would_know_issuer(const Message& message) const;

    /// Two generations, of which the older is forgotten when the newer is full.
    IdMap<Signer> signers_;
    IdMap<Signer> older_signers_;
    std::unordered_set<HashedId8> anchors_;
    /// Each CA that came over the air, with its issuer.
    std::unordered_map<HashedId8, HashedId8> authorities_;
    std::size_t room_for_authorities_;
    bool has_dropped_authority_ = false;
};

}  // namespace obu
