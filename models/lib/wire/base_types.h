#pragma once

#include <array>
#include <optional>

#include "models/lib/wire/oer.h"
#include "obusim/certificate.h"

// The types that messages and certificates share. For the codec's own use.

namespace obu::dot2 {

inline constexpr std::uint8_t kVersion = 3;
inline constexpr std::uint8_t kHasExtensions = 0x80;
inline constexpr std::size_t kIdBytes = 8;
inline constexpr std::size_t kCoordinateBytes = 32;

enum Content : unsigned { kUnsecuredData, kSignedData, kEncryptedData };
enum Signer : unsigned { kSignerDigest, kSignerCertificate, kSignerSelf };
enum Recipient : unsigned {
    kPskRecipient,
    kSymmetricRecipient,
    kCertRecipient,
    kSignedRecipient,
    kRekRecipient
};
enum Issuer : unsigned { kIssuerSha256, kIssuerSelf };
enum SubjectId : unsigned { kLinkageData, kName, kBinaryId, kNoId };
enum KeyIndicator : unsigned { kVerificationKey, kReconstructionValue };
enum PointForm : unsigned { kXOnly, kFill, kCompressedY0, kCompressedY1, kUncompressed };

/// Preamble bits of SignedDataPayload, HeaderInfo, CertificateBase and ToBeSignedCertificate.
enum PayloadField : std::uint8_t { kHasData = 0x40, kHasDataHash = 0x20 };
enum HeaderField : std::uint8_t {
    kHasGenerationTime = 0x40,
    kHasExpiryTime = 0x20,
    kHasLocation = 0x10,
    kHasLearningRequest = 0x08,
    kHasMissingCrl = 0x04,
    kHasResponseKey = 0x02,
};
inline constexpr std::uint8_t kHasSignature = 0x80;
enum CertificateField : std::uint8_t {
    kHasRegion = 0x40,
    kHasAssurance = 0x20,
    kHasAppPermissions = 0x10,
    kHasIssuePermissions = 0x08,
    kHasRequestPermissions = 0x04,
    kHasEncryptionKey = 0x01,
};

/// By alternative of Duration: microseconds up to years of 31,556,952 s.
inline constexpr std::array<std::uint64_t, 7> kDurationUnitsUs{
    1, 1'000, 1'000'000, 60'000'000, 3'600'000'000, 216'000'000'000, 31'556'952'000'000};

constexpr bool is_standard(CurveId curve) {
    return curve == CurveId::P256 || curve == CurveId::BrainpoolP256r1;
}

// The private extension: a curve that the standard lacks takes the places of NIST P-256, with uncompressed
// points, and a code of its own says so. A new CHOICE alternative would be neater, but Wireshark 4.0 warns
// about every frame that has one.

/// Nothing under the standard.
using PrivateCurve = std::optional<CurveId>;

/// A message's hashId. A certificate's type is this, plus one if it is implicit. Zero under the standard.
std::uint8_t code_of(CurveId curve);
PrivateCurve curve_of_code(std::uint64_t code);
/// "obusim" and a zero. With the code as its last byte, it is the first recipient of encrypted data.
inline constexpr HashedId8 kCurveRecipient = 0x6F627573696D0000;

/// Readers give no value for an algorithm that is well formed but not supported.
struct ReadKey {
    std::optional<WirePoint> point;
    /// The EccP256CurvePoint, if it is not in canonical form.
    ByteSpan uncompressed;
};

/// An EccP256CurvePoint that must be a whole point.
ReadKey read_point(OerReader& in, CurveId curve);
/// A PublicVerificationKey or BasePublicEncryptionKey.
ReadKey read_key(OerReader& in, PrivateCurve private_curve);
/// A PublicEncryptionKey.
ReadKey read_encryption_key(OerReader& in, PrivateCurve private_curve);

void write_point(OerWriter& out, const WirePoint& point);
void write_key(OerWriter& out, const WirePoint& key);

constexpr std::size_t key_bytes(CurveId curve) {
    return 2 + (is_standard(curve) ? 1 : 2) * kCoordinateBytes;
}

struct ReadSignature {
    std::optional<WireSignature> value;
    /// Its rSig, if that is not in canonical form.
    ByteSpan r_as_point;
};

ReadSignature read_signature(OerReader& in, PrivateCurve private_curve);
void write_signature(OerWriter& out, const WireSignature& signature);
inline constexpr std::size_t kSignatureBytes = 2 + 2 * kCoordinateBytes;

/// Leaves the reader failed for CertificateStatus::Malformed.
CertificateStatus read_certificate(OerReader& in, Certificate& certificate);

}  // namespace obu::dot2
