#include "models/units/hash/hash_unit.h"

#include "models/tlm/unit_windows.h"

namespace obu {

HashUnit::Status HashUnit::write(const Access& access, ByteSpan data) {
    const std::uint64_t scheme = (access.offset - hash_window::start(0)) / 2;
    if (scheme >= schemes_.all().size()) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (access.time < ready_at_) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    const HashFunction& hash = schemes_.all()[scheme]->facts().hash;
    const ByteSpan prefix = access.offset == hash_window::chain(scheme) ? ByteSpan(result_) : ByteSpan();
    ready_at_ = access.time + clock_.time(hash.cycles(prefix.size() + data.size(), rounds_per_cycle_));
    result_ = hash(prefix, data);
    activity({Block::Hash, 0, access.time, ready_at_, access.info.message, "hash"});
    done->done_at(0, ready_at_);
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan HashUnit::readable(std::uint64_t offset, SimTime time) const {
    return offset == hash_window::kResult && time >= ready_at_ ? ByteSpan(result_) : ByteSpan();
}

void HashUnit::reset() {
    result_ = {};
    ready_at_ = {};
}

}  // namespace obu
