#pragma once

#include <optional>
#include <vector>

#include "obusim/certificate.h"

namespace obu {

/// A CA whose key the OBU trusts.
struct TrustAnchor {
    HashedId8 id = 0;
    Digest hash;
    const Scheme* scheme = nullptr;
    Blob key;
    Validity validity;
    /// As encoded. It says what the CA may issue, and where. Without it the CA may issue anything.
    Bytes certificate;
};

/// A certificate with its private key.
struct Credential {
    Bytes certificate;
    Digest hash;
    HashedId8 id = 0;
    const Scheme* scheme = nullptr;
    Blob private_key;
    Blob public_key;
};

using LinkageSeed = std::array<std::uint8_t, 16>;

/// What gives away the pseudonyms of one vehicle, or of one group, from some period on.
struct LinkageSeeds {
    /// iRev, the period of the seeds, and iMax.
    std::uint16_t first_period = 0;
    std::uint16_t last_period = 0;
    /// jmax. A group has none.
    std::uint8_t last_index = 0;
    std::array<std::uint16_t, 2> authorities{};
    std::array<LinkageSeed, 2> seeds{};
};

/// All that one CA has revoked in one series.
struct RevocationList {
    HashedId8 revoker = 0;
    /// Nothing for ETSI's list. That concerns all below the revoker, and gives an id's last eight bytes.
    std::optional<std::uint16_t> series;
    std::vector<HashedId10> ids;
    std::vector<LinkageSeeds> vehicles;
    std::vector<LinkageSeeds> groups;
};

/// In all of an OBU's lists together.
inline constexpr std::size_t kMaxRevocationEntries = 1'000'000;

/// What the key container and the revocation table hold when the OBU starts.
struct Provisioning {
    std::vector<TrustAnchor> trust_anchors;
    /// Used in turn, round and round.
    std::vector<Credential> pseudonyms;
    /// The certificate to which others encrypt, with the private half of its encryption key.
    std::optional<Credential> decryption;
    std::vector<RevocationList> revocation_lists;
};

}  // namespace obu
