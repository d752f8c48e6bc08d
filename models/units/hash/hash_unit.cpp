#include "models/units/hash/hash_unit.h"

#include "models/tlm/unit_windows.h"

namespace obu {

HashUnit::Status HashUnit::write(const Access& access, ByteSpan data) {
    if (access.offset >= hash_window::kResult) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (access.time < ready_at_) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    const bool chains = access.offset >= hash_window::kChain;
    const auto algorithm = static_cast<HashAlgorithm>(access.offset % hash_window::kChain);
    const ByteSpan prefix(result_.data(), chains ? digest_bytes(algorithm) : 0);
    result_ = sha2(algorithm, prefix, data);
    ready_at_ = access.time + clock_.time(kHashBlockCycles * sha2_blocks(prefix.size() + data.size()));
    activity({Block::Hash, 0, access.time, ready_at_, access.info.message, "hash"});
    done->done_at(0, ready_at_);
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan HashUnit::readable(std::uint64_t offset, SimTime time) const {
    return offset == hash_window::kResult && time >= ready_at_ ? ByteSpan(result_) : ByteSpan();
}

}  // namespace obu
