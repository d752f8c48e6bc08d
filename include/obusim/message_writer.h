#pragma once

#include <optional>

#include "obusim/certificate.h"
#include "obusim/position.h"
#include "obusim/secured_message.h"

namespace obu {

struct HeaderInfo {
    Psid psid = 0;
    Time64 generation_time = 0;
    std::optional<GeoPosition> generation_location;
    // As in SignedData.
    ByteSpan certificate_requests = {};
    ByteSpan certificate_piece = {};
};

Bytes encode_to_be_signed(ByteSpan payload, const HeaderInfo& header);
/// With a header of the psid alone, as a revocation list has.
Bytes encode_undated_to_be_signed(ByteSpan payload, Psid psid);

/// The whole message. It carries `certificate` or, if that is empty, `signer`.
Bytes encode_signed_message(ByteSpan to_be_signed, ByteSpan certificate, HashedId8 signer,
                            const WireSignature& signature);

/// The size of a message before it is signed. `certificate_bytes` is 0 if it carries only the signer's id.
std::size_t signed_message_bytes(std::size_t payload_bytes, const HeaderInfo& header,
                                 std::size_t certificate_bytes, const Scheme& scheme);

Bytes encode_encrypted_message(const EncryptedData& data);
std::size_t encrypted_message_bytes(std::size_t plaintext_bytes, const Scheme& scheme);

/// A secured message with no security: the payload in a bare envelope.
Bytes encode_unsecured_message(ByteSpan payload);

}  // namespace obu
