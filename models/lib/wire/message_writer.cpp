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

void write_signed_payload(OerWriter& out, ByteSpan payload) {
    out.byte(kHasData);
    write_envelope(out, kUnsecuredData);
    out.sized_bytes(payload);
}

/// Its length, its unused bits, and a bit for each of the header's extensions.
using ExtensionBitmap = std::array<std::uint8_t, 3>;

ExtensionBitmap bitmap_of(const HeaderInfo& header) {
    const std::uint8_t requests = header.certificate_requests.empty() ? 0 : 0x80 >> kInlineRequest;
    return header.certificate_piece.empty()
               ? ExtensionBitmap{2, 6, requests}
               : ExtensionBitmap{2, 0, static_cast<std::uint8_t>(requests | 0x80 >> kCertificatePiece)};
}

bool has_extensions(const HeaderInfo& header) {
    return !header.certificate_requests.empty() || !header.certificate_piece.empty();
}

std::size_t request_list_bytes(ByteSpan requests) {
    return OerWriter::sized(OerWriter::number_bytes(requests.size() / kRequestBytes)) + requests.size();
}

std::size_t to_be_signed_bytes(std::size_t payload_bytes, const HeaderInfo& header) {
    const std::size_t payload = 1 + kEnvelopeBytes + OerWriter::sized(payload_bytes);
    const std::size_t psid = OerWriter::sized(OerWriter::number_bytes(header.psid));
    const ByteSpan requests = header.certificate_requests;
    const ByteSpan piece = header.certificate_piece;
    const std::size_t extensions = (has_extensions(header) ? std::tuple_size_v<ExtensionBitmap> : 0) +
                                   (requests.empty() ? 0 : OerWriter::sized(request_list_bytes(requests))) +
                                   (piece.empty() ? 0 : OerWriter::sized(piece.size()));
    return payload + 1 + psid + sizeof(Time64) + (header.generation_location ? 4 + 4 + 2 : 0) + extensions;
}

std::size_t bytes_before_signature(std::size_t to_be_signed, std::size_t certificate_bytes) {
    const std::size_t signer =
        1 + (certificate_bytes > 0 ? kSmallQuantityBytes + certificate_bytes : kIdBytes);
    return kEnvelopeBytes + 1 + to_be_signed + signer;
}

}  // namespace

Bytes encode_to_be_signed(ByteSpan payload, const HeaderInfo& header) {
    Bytes bytes;
    bytes.reserve(to_be_signed_bytes(payload.size(), header));
    OerWriter out(bytes);
    write_signed_payload(out, payload);
    const ByteSpan requests = header.certificate_requests;
    out.byte(kHasGenerationTime | (header.generation_location ? kHasLocation : 0) |
             (has_extensions(header) ? kHasExtensions : 0));
    out.sized_number(header.psid);
    out.number(header.generation_time, sizeof(Time64));
    if (header.generation_location) {
        out.number(static_cast<std::uint32_t>(header.generation_location->latitude), 4);
        out.number(static_cast<std::uint32_t>(header.generation_location->longitude), 4);
        out.number(kSeaLevelElevation, 2);
    }
    if (has_extensions(header)) {
        out.bytes(bitmap_of(header));
    }
    if (!requests.empty()) {
        out.length(request_list_bytes(requests));
        out.sized_number(requests.size() / kRequestBytes);
        out.bytes(requests);
    }
    if (!header.certificate_piece.empty()) {
        out.sized_bytes(header.certificate_piece);
    }
    return bytes;
}

Bytes encode_undated_to_be_signed(ByteSpan payload, Psid psid) {
    Bytes bytes;
    OerWriter out(bytes);
    write_signed_payload(out, payload);
    out.byte(0);
    out.sized_number(psid);
    return bytes;
}

Bytes encode_signed_message(ByteSpan to_be_signed, ByteSpan certificate, HashedId8 signer,
                            const WireSignature& signature) {
    Bytes bytes;
    bytes.reserve(bytes_before_signature(to_be_signed.size(), certificate.size()) +
                  2 * signature.value.size());
    OerWriter out(bytes);
    write_envelope(out, kSignedData);
    out.byte(signature.scheme->facts().hash_id);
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
                                 std::size_t certificate_bytes, const Scheme& scheme) {
    return bytes_before_signature(to_be_signed_bytes(payload_bytes, header), certificate_bytes) +
           encoded_signature_bytes(scheme);
}

Bytes encode_encrypted_message(const EncryptedData& data) {
    const Scheme& scheme = *data.ephemeral_key.scheme;
    const std::uint8_t code = private_code(scheme);
    Bytes bytes;
    OerWriter out(bytes);
    write_envelope(out, kEncryptedData);
    out.sized_number(code == 0 ? 1 : 2);
    if (code != 0) {
        out.choice(kPskRecipient);
        out.number(kCodeRecipient + code, kIdBytes);
    }
    out.choice(kCertRecipient);
    out.number(data.recipient, kIdBytes);
    write_key(out, scheme, data.ephemeral_key.value);
    out.bytes(data.wrapped_key);
    out.bytes(data.key_tag);
    out.choice(0);  // aes128ccm
    out.bytes(data.nonce);
    out.sized_bytes(data.ciphertext);
    return bytes;
}

std::size_t encrypted_message_bytes(std::size_t plaintext_bytes, const Scheme& scheme) {
    const std::size_t recipients = (private_code(scheme) == 0 ? 1 : 2) * (1 + kIdBytes) +
                                   encoded_key_bytes(scheme) + kAesKeyBytes + kEciesTagBytes;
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
