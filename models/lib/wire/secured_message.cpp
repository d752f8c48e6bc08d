#include "obusim/secured_message.h"

#include <limits>

#include "models/lib/crypto/aes_ccm.h"
#include "models/lib/crypto/ecies.h"
#include "models/lib/wire/base_types.h"
#include "models/lib/wire/geonetworking.h"
#include "models/lib/wire/message_length.h"
#include "models/lib/wire/older/older_format.h"

namespace obu {
namespace dot2 {
namespace {

using Kind = SecuredMessage::Kind;

/// Requests to a PKI nest two deep.
constexpr unsigned kMaxNesting = 4;

/// Gives the content's kind, unless the reader has failed.
Kind read_message(OerReader& in, const Schemes& schemes, SecuredMessage& message, unsigned depth);

ByteSpan read_inner_data(OerReader& in, unsigned depth) {
    OerReader ahead = in;
    if (ahead.byte() == kVersion && ahead.choice() == kUnsecuredData) {
        in = ahead;
        return in.sized_bytes();
    }
    const std::uint8_t* start = in.position();
    in.require(depth < kMaxNesting);
    if (!in.failed()) {
        SecuredMessage inner;
        read_message(in, ecdsa_schemes(), inner, depth + 1);
    }
    return in.since(start);
}

/// A CHOICE whose one root alternative has a fixed size.
void skip_fixed_or_extension(OerReader& in, std::size_t bytes) {
    in.skip(in.choice() == 0 ? bytes : in.length());
}

/// Whether it is supported.
bool read_payload(OerReader& in, SignedData& data, unsigned depth) {
    constexpr unsigned kLastKnownHash = 2;
    constexpr std::size_t kOmitted = 0;
    const std::uint8_t present = in.byte();
    in.require((present & (kHasExtensions | kHasData | kHasDataHash)) != 0);
    data.payload = (present & kHasData) != 0 ? read_inner_data(in, depth) : ByteSpan{};
    bool is_supported = true;
    if ((present & kHasDataHash) != 0) {
        is_supported = OerReader(in).choice() <= kLastKnownHash;
        skip_fixed_or_extension(in, kSha256.digest_bytes);
    }
    if ((present & kHasExtensions) != 0) {
        // Omitted data is hashed too, and the OBU has no way to get it.
        in.extensions([&](std::size_t index, ByteSpan) { is_supported = is_supported && index != kOmitted; });
    }
    return is_supported;
}

void skip_missing_crl(OerReader& in) {
    const std::uint8_t present = in.byte();
    in.skip(3 + 2);  // cracaId and crlSeries
    if ((present & kHasExtensions) != 0) {
        in.skip_extensions();
    }
}

void read_response_key(OerReader& in, SignedData& data) {
    enum : unsigned { kPublic, kSymmetric };
    const unsigned alternative = in.choice();
    in.require(alternative <= kSymmetric);
    if (alternative == kPublic) {
        const WireKey key = read_encryption_key(in, {ecdsa_schemes()});
        if (key.scheme != nullptr && !key.noncanonical.empty()) {
            data.noncanonical_key = key.noncanonical;
            data.canonical_key = canonical_form(key);
        }
    } else {
        skip_fixed_or_extension(in, kAesKeyBytes);
    }
}

/// Nothing from a list that is damaged: the extension is not critical.
ByteSpan read_certificate_requests(ByteSpan content) {
    OerReader in(content);
    return in.bytes(kRequestBytes * in.quantity());
}

void read_header(OerReader& in, SignedData& data) {
    const std::uint8_t present = in.byte();
    const std::uint64_t psid = in.sized_number();
    in.require(psid <= std::numeric_limits<Psid>::max());
    data.psid = static_cast<Psid>(psid);
    if ((present & kHasGenerationTime) != 0) {
        data.generation_time = in.number(8);
    }
    if ((present & kHasExpiryTime) != 0) {
        data.expiry_time = in.number(8);
    }
    if ((present & kHasLocation) != 0) {
        const GeoPosition location{static_cast<std::int32_t>(in.number(4)),
                                   static_cast<std::int32_t>(in.number(4))};
        in.skip(2);  // elevation
        if (is_known(location)) {
            data.position = data.generation_location = location;
        }
    }
    in.skip((present & kHasLearningRequest) != 0 ? 3 : 0);
    if ((present & kHasMissingCrl) != 0) {
        skip_missing_crl(in);
    }
    if ((present & kHasResponseKey) != 0) {
        read_response_key(in, data);
    }
    if ((present & kHasExtensions) != 0) {
        in.extensions([&](std::size_t index, ByteSpan content) {
            data.has_both_requests |= index == kInlineRequest && (present & kHasLearningRequest) != 0;
            if (index == kInlineRequest) {
                data.certificate_requests = read_certificate_requests(content);
            } else if (index == kRequestedCertificate) {
                data.requested_certificate = content;
            } else if (index == kCertificatePiece) {
                data.certificate_piece = content;
            }
        });
    }
    data.fits_etsi_profile = data.generation_time && (present & (kHasLearningRequest | kHasMissingCrl)) == 0;
}

/// Whether it is supported.
bool read_signer(OerReader& in, const Schemes& schemes, SignedData& data) {
    switch (in.choice()) {
        case kSignerDigest:
            data.signer_digest = in.number(kIdBytes);
            return true;
        case kSignerCertificate: {
            std::size_t chain = in.quantity();
            in.require(chain > 0);
            const CertificateStatus status = read_certificate(in, schemes, data.certificate.emplace());
            data.fits_etsi_profile = data.fits_etsi_profile && chain == 1;
            for (; chain > 1 && !in.failed(); --chain) {
                Certificate issuer;
                read_certificate(in, schemes, issuer);
                data.issuers.push_back(issuer.encoded);
            }
            return status == CertificateStatus::Ok;
        }
        case kSignerSelf:
            return false;
        default:
            in.sized_bytes();
            return false;
    }
}

Kind read_signed_data(OerReader& in, const Schemes& schemes, SignedData& data, unsigned depth) {
    const std::size_t hash_id = in.length();
    const std::uint8_t* start = in.position();
    const bool is_payload_supported = read_payload(in, data, depth);
    read_header(in, data);
    data.to_be_signed = in.since(start);
    const bool is_signer_supported = read_signer(in, schemes, data);
    data.signature = read_signature(in, {schemes, hash_id});
    const Scheme* scheme = data.signature.scheme;
    if (!is_payload_supported || !is_signer_supported || scheme == nullptr ||
        hash_id != scheme->facts().hash_id) {
        return Kind::Unsupported;
    }
    if (auto& certificate = data.certificate; certificate && certificate->is_implicit &&
                                              scheme->facts().has_implicit_certificates &&
                                              certificate->key.scheme->facts().hash_id == hash_id) {
        certificate->key.scheme = scheme;
    }
    return Kind::Signed;
}

/// Whether it is supported.
bool read_ciphertext(OerReader& in, EncryptedData& data) {
    if (in.choice() != 0) {
        in.sized_bytes();
        return false;
    }
    data.nonce = in.bytes(kCcmNonceBytes);
    data.ciphertext = in.sized_bytes();
    in.require(data.ciphertext.size() >= kCcmTagBytes);
    return true;
}

/// Whether it is supported.
bool read_wrapped_key(OerReader& in, EncryptedData& data, const SchemeFinder& find) {
    // Only the first two alternatives wrap the key by ECIES.
    if (OerReader(in).choice() > 1) {
        in.choice();
        in.sized_bytes();
        return false;
    }
    data.ephemeral_key = read_key(in, find);
    data.wrapped_key = in.bytes(kAesKeyBytes);
    data.key_tag = in.bytes(kEciesTagBytes);
    return true;
}

/// Whether it names a certificate, and is supported.
bool read_recipient(OerReader& in, EncryptedData& data, SchemeFinder& find) {
    const unsigned alternative = in.choice();
    in.require(alternative <= kRekRecipient);
    data.recipient = in.number(kIdBytes);
    if (alternative == kPskRecipient) {
        find.code = data.recipient - kCodeRecipient;
    } else if (alternative == kSymmetricRecipient) {
        read_ciphertext(in, data);
    }
    return alternative >= kCertRecipient && read_wrapped_key(in, data, find) && alternative == kCertRecipient;
}

Kind read_encrypted_data(OerReader& in, const Schemes& schemes, EncryptedData& data) {
    bool has_recipient = false;
    SchemeFinder find{schemes};
    for (std::size_t left = in.quantity(); left > 0 && !in.failed(); --left) {
        EncryptedData candidate;
        if (read_recipient(in, candidate, find) && !has_recipient) {
            data = candidate;
            has_recipient = true;
        }
    }
    return read_ciphertext(in, data) && has_recipient ? Kind::Encrypted : Kind::Unsupported;
}

Kind read_message(OerReader& in, const Schemes& schemes, SecuredMessage& message, unsigned depth) {
    in.require(in.byte() == kVersion);
    const unsigned content = in.choice();
    if (content == kSignedData) {
        return read_signed_data(in, schemes, message.signed_data, depth);
    }
    if (content == kEncryptedData) {
        return read_encrypted_data(in, schemes, message.encrypted_data);
    }
    in.sized_bytes();
    return content == kUnsecuredData ? Kind::Unsecured : Kind::Unsupported;
}

}  // namespace
}  // namespace dot2

SecuredMessage parse_secured_message(ByteSpan bytes, const Schemes& schemes) {
    SecuredMessage message;
    OerReader in(bytes);
    SignedData& data = message.signed_data;
    const SecuredMessage::Kind kind = !bytes.empty() && bytes[0] == kOlderEtsiVersion
                                          ? older::read_message(in, data)
                                          : dot2::read_message(in, schemes, message, 0);
    message.kind = in.failed() ? SecuredMessage::Kind::Malformed : kind;
    message.size = bytes.size() - in.remaining();
    if (const auto network = parse_geonetworking_header(data.payload);
        network && message.kind == SecuredMessage::Kind::Signed) {
        data.is_multi_hop = network->hops == Hops::Multi;
        if (is_known(network->source)) {
            data.position = network->source;
        }
    }
    return message;
}

Bytes canonical_to_be_signed(const SignedData& data) {
    const ByteSpan sent = data.to_be_signed;
    if (data.noncanonical_key.empty()) {
        return sent.copy();
    }
    Bytes bytes(sent.begin(), data.noncanonical_key.begin());
    append(bytes, data.canonical_key);
    bytes.insert(bytes.end(), data.noncanonical_key.end(), sent.end());
    return bytes;
}

std::optional<std::size_t> secured_message_length(ByteSpan bytes) {
    const SecuredMessage message = parse_secured_message(bytes);
    return message.kind == SecuredMessage::Kind::Malformed ? std::nullopt : std::optional(message.size);
}

}  // namespace obu
