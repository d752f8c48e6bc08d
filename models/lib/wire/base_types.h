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

enum Content : unsigned { kUnsecuredData, kSignedData, kEncryptedData, kFragmentData = 31 };
enum Signer : unsigned { kSignerDigest, kSignerCertificate, kSignerSelf };
enum Recipient : unsigned {
    kPskRecipient,
    kSymmetricRecipient,
    kCertRecipient,
    kSignedRecipient,
    kRekRecipient
};
enum Issuer : unsigned { kIssuerSha256, kIssuerSelf, kIssuerSha384 };
enum SubjectId : unsigned { kLinkageData, kName, kBinaryId, kNoId };
enum KeyIndicator : unsigned { kVerificationKey, kReconstructionValue };
enum HashId : std::uint8_t { kSha256Id, kSha384Id, kFirstPrivateCode = 0x70 };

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
enum HeaderExtension : std::size_t { kInlineRequest, kRequestedCertificate, kCertificatePiece = 7 };
inline constexpr std::uint8_t kHasSignature = 0x80;
enum CertificateField : std::uint8_t {
    kHasRegion = 0x40,
    kHasAssurance = 0x20,
    kHasAppPermissions = 0x10,
    kHasIssuePermissions = 0x08,
    kHasRequestPermissions = 0x04,
    kHasRollover = 0x02,
    kHasEncryptionKey = 0x01,
};

/// By alternative of Duration: microseconds up to years of 31,556,952 s.
inline constexpr std::array<std::uint64_t, 7> kDurationUnitsUs{
    1, 1'000, 1'000'000, 60'000'000, 3'600'000'000, 216'000'000'000, 31'556'952'000'000};

// The private extension: a scheme whose hash_id is a private code stands in a message as its hashId, and in a
// certificate as its type, plus one if it is implicit.

/// Zero under the standard.
inline std::uint8_t private_code(const Scheme& scheme) {
    return scheme.facts().hash_id >= kFirstPrivateCode ? scheme.facts().hash_id : 0;
}

/// "obusim" and a zero. With the code as its last byte, it is the first recipient of encrypted data.
inline constexpr HashedId8 kCodeRecipient = 0x6F627573696D0000;

/// Tells which scheme an alternative of a CHOICE stands for, under the private code that came before it.
struct SchemeFinder {
    const Schemes& schemes;
    std::uint64_t code = 0;

    /// Null if there is none.
    const Scheme* operator()(unsigned alternative) const;
    bool knows_code() const;
};

// A reader leaves `scheme` null for what is well formed but not supported.

/// A PublicVerificationKey or BasePublicEncryptionKey.
WireKey read_key(OerReader& in, const SchemeFinder& find);
/// A PublicEncryptionKey.
WireKey read_encryption_key(OerReader& in, const SchemeFinder& find);
/// A key with no CHOICE round it, as a reconstruction value is.
WireKey read_bare_key(OerReader& in, const Scheme& scheme);
WireSignature read_signature(OerReader& in, const SchemeFinder& find);

void write_key(OerWriter& out, const Scheme& scheme, ByteSpan key);
void write_signature(OerWriter& out, const WireSignature& signature);
// What follows the CHOICE's tag.
Bytes canonical_form(const WireKey& key);
Bytes canonical_form(const WireSignature& signature);

/// What write_key() and write_signature() write.
std::size_t encoded_key_bytes(const Scheme& scheme);
std::size_t encoded_signature_bytes(const Scheme& scheme);

/// Leaves the reader failed for CertificateStatus::Malformed.
CertificateStatus read_certificate(OerReader& in, const Schemes& schemes, Certificate& certificate);

}  // namespace obu::dot2
