#include "models/units/cipher/cipher_unit.h"

#include "models/lib/crypto/ccm_timing.h"
#include "models/lib/wire/encryption.h"
#include "models/tlm/record.h"
#include "models/tlm/unit_windows.h"

namespace obu {

CipherUnit::Status CipherUnit::write(const Access& access, ByteSpan data) {
    using cipher_window::Request;
    if (access.offset != cipher_window::kDecrypt) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    const auto message = parse_secured_message(data.subspan(std::min(records_.bytes<Request>(), data.size())),
                                               records_.schemes());
    if (access.time < ready_at_ || message.kind != SecuredMessage::Kind::Encrypted) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    const auto& encrypted = message.encrypted_data;
    const auto request = records_.unpack(data, Request{encrypted.ephemeral_key.scheme});
    plaintext_ = decrypt(request.shared_secret, request.recipient_hash, encrypted).value_or(Bytes());
    length_ = static_cast<std::uint32_t>(plaintext_.size());

    // A wrong tag takes as long as a right one.
    const auto text_bytes = std::max(encrypted.ciphertext.size(), kCcmTagBytes) - kCcmTagBytes;
    ready_at_ =
        access.time + clock_.time(key_unwrap_cycles(*request.scheme) + ccm_cycles(text_bytes, cores_));
    activity({Block::Cipher, 0, access.time, ready_at_, access.info.message, "decrypt"});
    done->done_at(0, ready_at_);
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan CipherUnit::readable(std::uint64_t offset, SimTime time) const {
    if (time < ready_at_) {
        return {};
    }
    if (offset == cipher_window::kLength) {
        return bytes_of(length_);
    }
    return offset == cipher_window::kPlaintext ? ByteSpan(plaintext_) : ByteSpan();
}

}  // namespace obu
