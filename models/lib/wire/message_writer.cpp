#include "obusim/message_writer.h"

#include "models/lib/crypto/aes_ccm.h"
#include "models/lib/crypto/ecies.h"
#include "models/lib/wire/base_types.h"

namespace obu {

using namespace dot2;

namespace {

/// The version and the content's tag.
constexpr std::size_t kEnvelopeBytes = 2;
constexpr std::size_t kSmallQuantityBytes = 2;
constexpr std::uint16_t kSeaLevelElevation = 4096;

void write_envelope(OerWriter& out, Content content) {
    out.byte(kVersion);
    out.choice(content);
}

std::size_t to_be_signed_bytes(std::size_t payload_bytes, const HeaderInfo& header) {
    const std::size_t payload = 1 + kEnvelopeBytes + OerWriter::sized(payload_bytes);
    const std::size_t psid = OerWriter::sized(OerWriter::number_bytes(header.psid));
    return payload + 1 + psid + sizeof(Time64) + (header.generation_location ? 4 + 4 + 2 : 0);
}

std::size_t bytes_around_to_be_signed(std::size_t certificate_bytes) {
    const std::size_t signer =
        1 + (certificate_bytes > 0 ? kSmallQuantityBytes + certificate_bytes : kIdBytes);
    return kEnvelopeBytes + 1 + signer + kSignatureBytes;
}

}  // namespace

Bytes encode_to_be_signed(ByteSpan payload, const HeaderInfo& header) {
    Bytes bytes;
    bytes.reserve(to_be_signed_bytes(payload.size(), header));
    OerWriter out(bytes);
    out.byte(kHasData);
    write_envelope(out, kUnsecuredData);
    out.sized_bytes(payload);
    out.byte(kHasGenerationTime | (header.generation_location ? kHasLocation : 0));
    out.sized_number(header.psid);
    out.number(header.generation_time, sizeof(Time64));
    if (header.generation_location) {
        out.number(static_cast<std::uint32_t>(header.generation_location->latitude), 4);
        out.number(static_cast<std::uint32_t>(header.generation_location->longitude), 4);
        out.number(kSeaLevelElevation, 2);
    }
    return bytes;
}

Bytes encode_signed_message(ByteSpan to_be_signed, ByteSpan certificate, HashedId8 signer,
                            const WireSignature& signature) {
    Bytes bytes;
    bytes.reserve(to_be_signed.size() + bytes_around_to_be_signed(certificate.size()));
    OerWriter out(bytes);
    write_envelope(out, kSignedData);
    out.byte(code_of(signature.curve));
    out.bytes(to_be_signed);
    if (certificate.empty()) {
        out.choice(kSignerDigest);
        out.number(signer, kIdBytes);
    } else {
        out.choice(kSignerCertificate);
        out.sized_number(1);
        out.bytes(certificate);
    }
    write_signature(out, signature);
    return bytes;
}

std::size_t signed_message_bytes(std::size_t payload_bytes, const HeaderInfo& header,
                                 std::size_t certificate_bytes, CurveId /*curve*/) {
    return to_be_signed_bytes(payload_bytes, header) + bytes_around_to_be_signed(certificate_bytes);
}

Bytes encode_encrypted_message(const EncryptedData& data) {
    const CurveId curve = data.ephemeral_key.curve;
    Bytes bytes;
    OerWriter out(bytes);
    write_envelope(out, kEncryptedData);
    out.sized_number(is_standard(curve) ? 1 : 2);
    if (!is_standard(curve)) {
        out.choice(kPskRecipient);
        out.number(kCurveRecipient + code_of(curve), kIdBytes);
    }
    out.choice(kCertRecipient);
    out.number(data.recipient, kIdBytes);
    write_key(out, data.ephemeral_key);
    out.bytes(data.wrapped_key);
    out.bytes(data.key_tag);
    out.choice(0);  // aes128ccm
    out.bytes(data.nonce);
    out.sized_bytes(data.ciphertext);
    return bytes;
}

std::size_t encrypted_message_bytes(std::size_t plaintext_bytes, CurveId curve) {
    const std::size_t recipients =
        (is_standard(curve) ? 1 : 2) * (1 + kIdBytes) + key_bytes(curve) + kAesKeyBytes + kEciesTagBytes;
    const std::size_t ciphertext = 1 + kCcmNonceBytes + OerWriter::sized(plaintext_bytes + kCcmTagBytes);
    return kEnvelopeBytes + kSmallQuantityBytes + recipients + ciphertext;
}

Bytes encode_unsecured_message(ByteSpan payload) {
    Bytes bytes;
    OerWriter out(bytes);
    write_envelope(out, kUnsecuredData);
    out.sized_bytes(payload);
    return bytes;
}

}  // namespace obu
