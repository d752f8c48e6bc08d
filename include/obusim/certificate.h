#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "obusim/bytes.h"
#include "obusim/curve.h"
#include "obusim/sha2.h"
#include "obusim/time.h"

namespace obu {

/// The last eight bytes of a certificate's hash, read big-endian.
using HashedId8 = std::uint64_t;
using Psid = std::uint32_t;

/// A point as it was sent. If it is compressed, `point.y` is just the compression bit.
struct WirePoint {
    CurveId curve = CurveId::P256;
    Point point;
    bool compressed = false;
};

/// `r` is already reduced modulo the order.
struct WireSignature {
    CurveId curve = CurveId::P256;
    U256 r;
    U256 s;
};

/// From `start`, up to but not including `end`.
struct Validity {
    Time64 start = 0;
    Time64 end = 0;

    bool contains(Time64 time) const { return start <= time && time < end; }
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
    /// The hash under which the issuer signed.
    HashAlgorithm issuer_hash = HashAlgorithm::Sha256;
    Validity validity;
    /// The encoded appPermissions; see permitted_psids().
    ByteSpan app_permissions;
    /// The verification key or, if the certificate is implicit, the reconstruction value.
    WirePoint key;
    std::optional<WirePoint> encryption_key;
    /// Explicit certificates only.
    WireSignature signature;

    /// The encoded points that the canonical form writes otherwise. Each is empty if it is canonical.
    struct {
        ByteSpan encryption_key;
        ByteSpan key;
        ByteSpan signature_r;
    } noncanonical;
};

enum class CertificateStatus {
    Ok,
    /// Its own key can be used, but its issuer's hash or curve is not supported.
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
ParsedCertificate parse_certificate(ByteSpan bytes);

/// The hash that goes with a curve: SHA-224 with P-224, else SHA-256.
HashAlgorithm hash_for(CurveId curve);

/// The hash of the canonical form, under hash_for(key.curve).
Digest certificate_hash(const Certificate& certificate);
Bytes canonical_to_be_signed(const Certificate& certificate);
HashedId8 hashed_id8(const Digest& certificate_hash, HashAlgorithm algorithm);
std::vector<Psid> permitted_psids(const Certificate& certificate);

}  // namespace obu
