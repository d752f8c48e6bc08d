#include "platform/obu/inventory.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/slots/codes.h"
#include "models/fabric/slots/heard_table.h"
#include "models/fabric/slots/replay_filter.h"
#include "models/fabric/slots/request_list.h"
#include "models/fabric/slots/slot.h"
#include "models/tlm/inlet.h"
#include "models/units/revocation/revocation_store.h"
#include "models/units/signature/signature_unit.h"
#include "obusim/errors.h"
#include "platform/obu/precomputation.h"
#include "platform/obu/processor_choice.h"

namespace obu {
namespace {

constexpr unsigned kSlotsInTransit = 4;

std::uint64_t key_container_bytes(const Provisioning& keys, const Records& records) {
    std::uint64_t bytes = keys.trust_anchors.size() * records.bytes<key_window::Issuer>();
    const auto add = [&](const Credential& credential) {
        bytes += records.bytes<key_window::Identity>() + records.widths().private_key +
                 credential.certificate.size();
    };
    std::for_each(keys.pseudonyms.begin(), keys.pseudonyms.end(), add);
    if (keys.decryption) {
        add(*keys.decryption);
    }
    return bytes;
}

}  // namespace

unsigned shared_lanes(const ObuParams& params) {
    unsigned lanes = 0;
    for (const EngineGroup& group : params.pool()) {
        lanes += lanes_of(*group.engine, params.schemes) * group.count;
    }
    if (lanes >= kMaxEngines) {
        throw InputError(
            fmt::format("the engines would hold {} jobs at once, and firmware can number {}; use fewer "
                        "engines or a longer pipeline interval",
                        lanes, kMaxEngines - 1));
    }
    return lanes;
}

std::vector<const Scheme*> supported_schemes(const ObuParams& params) {
    std::vector<const Scheme*> supported;
    const auto pool = params.pool();
    for (const Scheme* scheme : params.schemes.all()) {
        const auto verifies = [scheme](const EngineGroup& group) {
            return group.engine->takes(*scheme, Operation::Verify);
        };
        const auto& hosted = params.software.schemes;
        if (std::any_of(pool.begin(), pool.end(), verifies) ||
            std::count(hosted.begin(), hosted.end(), scheme) > 0) {
            supported.push_back(scheme);
        }
    }
    return supported;
}

Records records_of(const ObuParams& params) {
    auto in_use = supported_schemes(params);
    const auto add = [&](const auto& holder) {
        // Throws for a scheme that the OBU does not know.
        params.schemes.number_of(*holder.scheme);
        in_use.push_back(holder.scheme);
    };
    const Provisioning& keys = params.keys;
    std::for_each(keys.trust_anchors.begin(), keys.trust_anchors.end(), add);
    std::for_each(keys.pseudonyms.begin(), keys.pseudonyms.end(), add);
    if (keys.decryption) {
        add(*keys.decryption);
    }
    Widths widths = widths_for(in_use);
    widths.revocation = !keys.revocation_lists.empty() || params.revocation_memory_bits > 0;
    return {params.schemes, widths};
}

std::uint64_t revocation_list_bits(const ObuParams& params, const Records& records) {
    return std::max(params.revocation_memory_bits,
                    revocation_bits(params.keys.revocation_lists, params.revocation_periods, records));
}

SlotCounts slot_counts(const ObuParams& params) {
    const auto& settings = params.firmware;
    const unsigned own = settings.own_queue_depth + 1;
    const unsigned outside_queue = shared_lanes(params) + settings.lookahead + kSlotsInTransit;
    const unsigned waiting = std::min<unsigned>(settings.queue_depth, kMaxSlots - own - outside_queue);
    return {waiting + outside_queue, own, waiting};
}

std::vector<MemoryBlock> memories_of(const ObuParams& params) {
    const auto slots = slot_counts(params);
    const Records records = records_of(params);
    std::uint64_t engine_bits =
        params.signing_engine ? params.signing_engine->engine->facts().memory_bits : 0;
    for (const EngineGroup& group : params.pool()) {
        const auto tables = key_tables_of(group, params);
        engine_bits += group.count * (group.engine->facts().memory_bits +
                                      (tables ? tables->shape().engine_memory_bits : 0));
    }
    std::vector<MemoryBlock> memories{
        {"slots", (slots.received + slots.own) * bits_in(slot_layout(records))},
        {"noc_interfaces", Inlet::kBufferedMessages * records.widths().message * 2 * 8},
        {"cache", 8 * params.cache_entries * records.bytes<SignerRecord>()},
        {"precomputed_points", precomputed_point_bits(params, records.widths().key)},
        {"replay_filter",
         params.firmware.check_replay ? ReplayFilter::kEntryBits * params.replay_entries : 0},
        {"heard_table", HeardTable::kEntries * HeardTable::kEntryBits},
        {"request_list", bits_in(RequestList::layout(params.certificate_requests))},
        {"key_container", 8 * key_container_bytes(params.keys, records)},
        {"learned_authorities", 8 * params.learned_authorities * records.bytes<key_window::Issuer>()},
        // The CA against which it is checking.
        {"checker", 8 * records.bytes<key_window::Issuer>()},
        {"revocation_table", revocation_list_bits(params, records)},
    };
    const auto own = processor_facts(params.controller).memories;
    memories.insert(memories.end(), own.begin(), own.end());
    memories.push_back({"engines", engine_bits});
    return memories;
}

}  // namespace obu
