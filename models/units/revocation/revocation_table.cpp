#include "models/units/revocation/revocation_table.h"

#include <fmt/core.h>

#include "obusim/errors.h"

namespace obu {

RevocationTable::RevocationTable(const sc_core::sc_module_name& name, const Params& params,
                                 const std::vector<RevocationList>& lists, const Records& records)
    : BusTarget(name), params_(params), records_(records), clock_(params.clock_mhz), store_(params.periods) {
    load(lists);
}

std::vector<revocation_window::Query> RevocationTable::chain_of(
    const revocation_window::Query& signer) const {
    std::vector chain{signer};
    while (chain.size() <= trust::kMaxAuthorities && !chain.back().is_root()) {
        const trust::Authority* ca = authorities->authority(chain.back().tag.issuer);
        if (ca == nullptr) {
            break;
        }
        chain.push_back({hashed_id10(ca->hash), {{ca->craca, ca->crl_series}, ca->issuer}});
    }
    return chain;
}

void RevocationTable::load(const std::vector<RevocationList>& lists) {
    const std::uint64_t needed = revocation_bits(lists, params_.periods, records_);
    if (needed > params_.memory_bits) {
        throw InputError(
            fmt::format("the revocation lists need {} bits, and the OBU was built with {}; set "
                        "ObuParams::revocation_memory_bits",
                        needed, params_.memory_bits));
    }
    if (params_.memory_bits > 0) {
        store_.load(lists);
    }
}

RevocationTable::Status RevocationTable::write(const Access& access, ByteSpan data) {
    using namespace revocation_window;
    if (access.time < ready_at_) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    Cycles cycles = 0;
    switch (access.offset) {
        case kQuery:
            records_.pack(store_.check(chain_of(records_.unpack<Query>(data)), cycles), answer_);
            break;
        case kOpenPeriod:
            store_.open_period(number_from<std::uint16_t>(data), cycles);
            break;
        case kAddValues:
            store_.add_values(data[0], data.subspan(1), cycles);
            break;
        case kClosePeriod:
            store_.close_period();
            cycles = 1;
            break;
        case kSelectSeeds:
            records_.pack(store_.seeds(records_.unpack<Selection>(data)), seeds_);
            cycles = 1;
            break;
        default:
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    ready_at_ = access.time + clock_.time(cycles);
    done->done_at(0, ready_at_);
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan RevocationTable::readable(std::uint64_t offset, SimTime time) const {
    if (time < ready_at_) {
        return {};
    }
    if (offset == revocation_window::kAnswer) {
        return answer_;
    }
    return offset == revocation_window::kSeeds ? ByteSpan(seeds_) : ByteSpan();
}

}  // namespace obu
