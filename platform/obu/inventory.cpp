#include "platform/obu/inventory.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/endpoints/reassembly.h"
#include "models/fabric/slots/codes.h"
#include "models/fabric/slots/heard_table.h"
#include "models/fabric/slots/replay_filter.h"
#include "models/fabric/slots/request_list.h"
#include "models/fabric/slots/slot.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "models/tlm/inlet.h"
#include "models/units/revocation/revocation_store.h"
#include "models/units/signature/signature_unit.h"
#include "obusim/errors.h"
#include "obusim/secured_message.h"
#include "platform/obu/precomputation.h"
#include "platform/obu/processor_choice.h"

namespace obu {
namespace {

constexpr unsigned kSlotsInTransit = 4;

std::uint64_t key_container_bytes(const ObuParams& params, const Records& records) {
    const std::uint64_t credential =
        records.bytes<key_window::Identity>() + records.widths().private_key + own_certificate_bytes(records);
    const KeyRoom room = key_room(params);
    // One more, to which others encrypt.
    return room.anchors * records.bytes<key_window::Issuer>() + (room.pseudonyms + 1) * credential;
}

Widths widths_of_schemes(const ObuParams& params) {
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
    Widths widths = widths_for(in_use, params.only_of_authorities);
    widths.revocation = !keys.revocation_lists.empty() || params.revocation_memory_bits > 0;
    return widths;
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
    const auto is_verified = [&](const Scheme* scheme) {
        const auto verifies = [scheme](const EngineGroup& group) {
            return group.engine->takes(*scheme, Operation::Verify);
        };
        const auto& hosted = params.software.schemes;
        return std::any_of(pool.begin(), pool.end(), verifies) ||
               std::count(hosted.begin(), hosted.end(), scheme) > 0;
    };
    for (const Scheme* scheme : params.schemes.all()) {
        if (const auto parts = plain_schemes_of(*scheme);
            std::all_of(parts.begin(), parts.end(), is_verified)) {
            supported.push_back(scheme);
        }
    }
    return supported;
}

Records records_of(const ObuParams& params) {
    Widths widths = widths_of_schemes(params);
    widths.message = params.slot_bytes > 0 ? params.slot_bytes : widths.message;
    return {params.schemes, widths};
}

std::size_t longest_message_bytes(const ObuParams& params) {
    return std::max(params.slot_bytes, widths_of_schemes(params).message);
}

KeyRoom key_room(const ObuParams& params) {
    // Assumed: a trust list's roots with their authorities, and a week's pseudonyms.
    constexpr KeyRoom kUsual{32, 20};
    const auto room = [](std::size_t asked, std::size_t usual, std::size_t held) {
        return asked > 0 ? asked : std::max(usual, held);
    };
    return {room(params.anchor_entries, kUsual.anchors, params.keys.trust_anchors.size()),
            room(params.pseudonym_entries, kUsual.pseudonyms, params.keys.pseudonyms.size())};
}

std::size_t own_certificate_bytes(const Records& records) {
    // Names, times, permissions, a region and a key for encryption.
    constexpr std::size_t kOtherFields = 256;
    return records.widths().key + records.widths().signature + kOtherFields;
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
        {"radio_buffer", 8 * params.radio_frames * kMaxFrameBytes},
        // Each takes a whole message before it starts.
        {"hash_buffer", 8 * records.widths().message},
        {"cipher_buffer", 8 * records.widths().message},
        // A slot has at most a lookup and a hash under way. An event has a unit, a slot and a status.
        {"event_fifo", (slots.received + slots.own) * std::uint64_t{2} * 3 * 8},
        {"cache", 8 * params.cache_entries * records.bytes<SignerRecord>()},
        {"precomputed_points", precomputed_point_bits(params, records.widths().key)},
        {"replay_filter",
         params.firmware.check_replay ? ReplayFilter::kEntryBits * params.replay_entries : 0},
        {"heard_table", HeardTable::kEntries * HeardTable::kEntryBits},
        {"request_list", bits_in(RequestList::layout(params.certificate_requests))},
        {"key_container", 8 * key_container_bytes(params, records)},
        {"learned_authorities", 8 * params.learned_authorities * records.bytes<key_window::Issuer>()},
        // The CA against which it is checking.
        {"checker", 8 * records.bytes<key_window::Issuer>()},
        {"revocation_table", revocation_list_bits(params, records)},
    };
    if (params.fragments.frame_bytes > 0) {
        memories.push_back({"reassembly", Reassembly::memory_bits(params.fragments.memory_bytes)});
    }
    const auto own = processor_facts(params.controller).memories;
    memories.insert(memories.end(), own.begin(), own.end());
    memories.push_back({"engines", engine_bits});
    return memories;
}

}  // namespace obu
