#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "models/lib/wire/scope.h"
#include "obusim/certificate.h"

namespace obu {

struct CertificateContent {
    /// Nothing if it is self-signed.
    std::optional<HashedId8> issuer;
    /// Only a CA has one.
    std::string_view authority_name;
    /// Widened to what the encoding can say.
    Validity validity;
    std::vector<Psid> psids;
    bool is_implicit = false;
    RevocationMarks revocation;
    const Scheme* scheme = nullptr;
    /// The verification key, or the reconstruction value.
    Blob key;
    std::optional<Blob> encryption_key;
    /// What a CA may issue. By default that is tickets for every PSID.
    std::vector<PermissionGroup> issuing{PermissionGroup{}};
    /// After `psids`, for SSPs other than a car's usual ones.
    std::vector<Permission> permissions;
    std::optional<Region> region;
    std::optional<std::uint8_t> assurance;
    /// Null if it is `scheme`.
    const Scheme* issuer_scheme = nullptr;
};

/// The period as a certificate can say it.
Validity encodable(const Validity& validity);

Bytes encode_certificate_to_be_signed(const CertificateContent& content);

/// In canonical form. An implicit certificate leaves `signature` out.
Bytes encode_certificate(const CertificateContent& content, const WireSignature& signature);

}  // namespace obu
