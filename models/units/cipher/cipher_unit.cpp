#include "models/units/cipher/cipher_unit.h"

#include "models/lib/crypto/ccm_timing.h"
#include "models/lib/wire/encryption.h"
#include "models/tlm/record.h"
#include "models/tlm/unit_windows.h"

namespace obu {

CipherUnit::Status CipherUnit::write(const Access& access, ByteSpan data) {
    if (access.offset != cipher_window::kDecrypt && access.offset != cipher_window::kExpand) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (access.time < ready_at_) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    return access.offset == cipher_window::kDecrypt ? decipher(access, data) : expand(access, data);
}

CipherUnit::Status CipherUnit::decipher(const Access& access, ByteSpan data) {
    using cipher_window::Request;
    const auto message = parse_secured_message(data.subspan(std::min(records_.bytes<Request>(), data.size())),
                                               records_.schemes());
    if (message.kind != SecuredMessage::Kind::Encrypted) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    const auto& encrypted = message.encrypted_data;
    Request request{encrypted.ephemeral_key.scheme};
    records_.unpack_into(request, data);
    output_ = decrypt(request.shared_secret, request.recipient_hash, encrypted).value_or(Bytes());
    length_ = static_cast<std::uint32_t>(output_.size());

    // A wrong tag takes as long as a right one.
    const auto text_bytes = std::max(encrypted.ciphertext.size(), kCcmTagBytes) - kCcmTagBytes;
    return work(access, key_unwrap_cycles(*request.scheme) + ccm_cycles(text_bytes, cores_), "decrypt");
}

CipherUnit::Status CipherUnit::expand(const Access& access, ByteSpan data) {
    const LinkageJob job = records_.unpack<cipher_window::Expansion>(data).job;
    output_ = linkage_values(job);
    // The one hash core moves both seeds on. A second AES core takes the second seed's blocks.
    const Cycles hashing = 2 * kSha256.cycles(kSeedStepBytes) * job.steps;
    return work(access, hashing + kAesBlockCycles * job.count * (cores_ > 1 ? 1 : 2), kExpansionJob);
}

CipherUnit::Status CipherUnit::work(const Access& access, Cycles cycles, std::string_view what) {
    ready_at_ = access.time + clock_.time(cycles);
    activity({Block::Cipher, 0, access.time, ready_at_, access.info.message, what});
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
    return offset == cipher_window::kOutput ? ByteSpan(output_) : ByteSpan();
}

void CipherUnit::reset() {
    output_.clear();
    length_ = 0;
    ready_at_ = {};
}

}  // namespace obu
