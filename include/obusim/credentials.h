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

/// What the key container holds when the OBU starts.
struct Provisioning {
    std::vector<TrustAnchor> trust_anchors;
    /// Used in turn, round and round.
    std::vector<Credential> pseudonyms;
    /// The certificate to which others encrypt, with the private half of its encryption key.
    std::optional<Credential> decryption;
};

}  // namespace obu
