#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "obusim/bytes.h"
#include "obusim/scheme.h"
#include "obusim/time.h"

namespace obu {

/// The last eight bytes of a certificate's hash, read big-endian.
using HashedId8 = std::uint64_t;
/// Its last ten.
using HashedId10 = std::array<std::uint8_t, 10>;
using Psid = std::uint32_t;

/// A public key as it was sent.
struct WireKey {
    /// Null if it is not supported.
    const Scheme* scheme = nullptr;
    Blob value;
    bool is_packed = false;
    /// What follows the CHOICE's tag, if the canonical form writes it otherwise.
    ByteSpan noncanonical;
};

struct WireSignature {
    /// Null if it is not supported.
    const Scheme* scheme = nullptr;
    Blob value;
    /// As in WireKey.
    ByteSpan noncanonical;
};

/// From `start`, up to but not including `end`.
struct Validity {
    Time64 start = 0;
    Time64 end = 0;

    bool contains(Time64 time) const { return start <= time && time < end; }
};

using LinkageValue = std::array<std::uint8_t, 9>;
enum class Linkage : std::uint8_t { None, Individual, WithGroup };

/// By which revocation lists find a certificate, besides its hash.
struct RevocationMarks {
    /// The hashed_id3() of the CA that may revoke it, and the series of that CA's lists.
    std::uint32_t craca = 0;
    std::uint16_t series = 0;
    Linkage linkage = Linkage::None;
    /// iCert.
    std::uint16_t period = 0;
    LinkageValue value{};
    std::uint32_t group_index = 0;
    LinkageValue group_value{};
};

/// An IEEE 1609.2 certificate. Its spans point into the bytes that were parsed.
struct Certificate {
    ByteSpan encoded;
    /// As received. What the issuer signed is canonical_to_be_signed(), which differs only where a key
    /// came uncompressed.
    ByteSpan to_be_signed;
    bool is_implicit = false;
    /// Nothing if it is self-signed.
    std::optional<HashedId8> issuer;
    Validity validity;
    /// As encoded, and empty if absent: appPermissions (see permitted_psids()), certIssuePermissions,
    /// certRequestPermissions and the region.
    ByteSpan app_permissions;
    ByteSpan issue_permissions;
    ByteSpan request_permissions;
    ByteSpan region;
    std::optional<std::uint8_t> assurance;
    /// Its id, region or issuing permissions take an alternative of a later edition, which voids it.
    bool has_unknown_choice = false;
    /// It has nothing that ETSI TS 103 097 forbids.
    bool fits_etsi_profile = true;
    RevocationMarks revocation;
    /// The verification key or, if the certificate is implicit, the reconstruction value.
    WireKey key;
    std::optional<WireKey> encryption_key;
    /// Explicit certificates only.
    WireSignature signature;

    /// Only for one of ETSI TS 103 097 v1.2.1: its permissions and region in IEEE 1609.2's encoding.
    std::shared_ptr<const Bytes> translation;

    bool is_older_format() const { return translation != nullptr; }
    /// The scheme of the issuer's key.
    const Scheme& issuer_scheme() const { return is_implicit ? *key.scheme : *signature.scheme; }
};

enum class CertificateStatus {
    Ok,
    /// Its own key can be used, but its issuer's hash or scheme is not supported.
    UnsupportedIssuer,
    Unsupported,
    Malformed,
};

struct ParsedCertificate {
    CertificateStatus status = CertificateStatus::Malformed;
    Certificate certificate;
};

/// Takes any bytes, and never throws. The standard's reconstruction value names no curve: it is given as
/// P-256 here, and within a message as the curve of the message's signature.
ParsedCertificate parse_certificate(ByteSpan bytes, const Schemes& schemes = ecdsa_schemes());

/// The hash of the canonical form, under the hash of its own key's scheme.
Digest certificate_hash(const Certificate& certificate);
Bytes canonical_to_be_signed(const Certificate& certificate);
HashedId8 hashed_id8(const Digest& certificate_hash);
HashedId10 hashed_id10(const Digest& certificate_hash);
constexpr std::uint32_t hashed_id3(HashedId8 id) {
    return id & 0xFFFFFF;
}
std::vector<Psid> permitted_psids(const Certificate& certificate);

}  // namespace obu
