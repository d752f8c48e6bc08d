#include <fmt/core.h>

#include <algorithm>

#include "models/units/prng/nonce_source.h"
#include "platform/config/keys/keys.h"
#include "platform/obu/precomputation.h"

namespace obu {
namespace {

bool may_revoke(const TrafficParams& traffic) {
    return traffic.input.kind == InputKind::Script || !traffic.revocation_lists.empty() ||
           traffic.generates_revocation_list();
}

constexpr std::int64_t kMaxTableEntries = 1 << 20;

Key& add_clock(KeyTable& keys, std::string_view name, double& field, std::string_view meaning) {
    return keys.number(name, field, kMinClockMhz, kMaxClockMhz, "MHz", meaning);
}

void add_issuer_keys(KeyTable& keys, Settings& settings) {
    keys.choice(
        "security.unknown_issuer", settings.unknown_issuers, {"reject", "accept", "accept_without_anchors"},
        "For a certificate from an unknown CA. Accepting charges the certificate check and counts it as "
        "assumed. Only a capture can be without anchors.");
    keys.derive([&settings] {
        const TrafficParams& traffic = settings.traffic;
        const bool has_anchors = traffic.input.kind != InputKind::Recording || !traffic.trust_anchors.empty();
        settings.obu.firmware.accept_unknown_issuer =
            settings.unknown_issuers == UnknownIssuers::Accept ||
            (settings.unknown_issuers == UnknownIssuers::AcceptWithoutAnchors && !has_anchors);
    });
    keys.integer(
        "security.learned_authorities", settings.obu.learned_authorities, 0, 256, "",
        "CAs from the air that the key container has room for, beside the anchors. 0: none is learned.");
}

void add_waiver_key(KeyTable& keys, FirmwareSettings& firmware) {
    const std::vector<std::string> names(
        kRuleNames.begin(), kRuleNames.begin() + static_cast<std::ptrdiff_t>(Rule::CriticalFields));
    keys.add(choice_list_key("security.waived_rules", {}, names,
                             "Single rules that are not applied, for senders that do not keep them."),
             [&firmware, names](const KeyValue& value) {
                 firmware.waived = {};
                 for (const std::string& name : std::get<std::vector<std::string>>(value)) {
                     firmware.waived.add(
                         static_cast<Rule>(std::find(names.begin(), names.end(), name) - names.begin()));
                 }
             });
}

void add_security_keys(KeyTable& keys, ObuParams& obu) {
    auto& firmware = obu.firmware;
    const std::vector<std::string> checks{"validity", "permissions", "freshness", "replay"};
    keys.add(choice_list_key("security.checks", checks, checks,
                             "What the firmware checks besides signature and certificate. Validity is in "
                             "time and in place; permissions include ETSI's profile."),
             [&firmware](const KeyValue& value) {
                 const auto& chosen = std::get<std::vector<std::string>>(value);
                 const auto has = [&](std::string_view check) {
                     return std::find(chosen.begin(), chosen.end(), check) != chosen.end();
                 };
                 firmware.check_validity = has("validity");
                 firmware.check_permissions = has("permissions");
                 firmware.check_freshness = has("freshness");
                 firmware.check_replay = has("replay");
             });
    add_waiver_key(keys, firmware);

    const Need freshness{"freshness in security.checks", [&firmware] { return firmware.check_freshness; }};
    keys.number("security.max_beacon_age_s", obu.freshness.beacon_age_s, 0, kMaxDurationSeconds, "s",
                "A beacon that is older on arrival is stale.")
        .only_with(freshness);
    keys.number("security.max_event_age_s", obu.freshness.event_age_s, 0, kMaxDurationSeconds, "s",
                "An event message that is older on arrival is stale.")
        .only_with(freshness);
    keys.number("security.max_ahead_s", obu.freshness.ahead_s, 0, kMaxDurationSeconds, "s",
                "A message that is dated further into the future is stale.")
        .only_with(freshness);
    keys.integer("security.replay_entries", obu.replay_entries, 1, kMaxTableEntries, "",
                 "Verified messages that the replay filter remembers. A message that is no newer than one "
                 "that it has forgotten is refused.")
        .only_with({"replay in security.checks", [&firmware] { return firmware.check_replay; }});
}

void add_cache_keys(KeyTable& keys, ObuParams& obu) {
    const Need a_cache{"a cache", [&obu] { return obu.cache_entries > 0; }};
    keys.integer("cache.entries", obu.cache_entries, 0, kMaxTableEntries, "",
                 "Verified certificates that are remembered. 0: no cache.");
    keys.choice("cache.policy", obu.cache_policy, {"lru", "fifo", "random"},
                "Which entry makes room for a new one.")
        .only_with(a_cache);
    keys.integer("cache.precomputed_points", obu.precomputed_points, 0, 128, "",
                 "Multiples of each cached key that are kept with it, for the parametric and huang engines.")
        .only_with(a_cache);
    keys.check([&obu](Findings& findings) {
        const unsigned used = key_table_shape(obu).points;
        if (obu.cache_entries > 0 && used < obu.precomputed_points) {
            findings.warn({"cache.precomputed_points"},
                          fmt::format("the engines use {} of the {} cache.precomputed_points, and the rest "
                                      "only take memory; {}",
                                      used, obu.precomputed_points,
                                      used == 0 ? "set it to 0, or choose the parametric or huang engine"
                                                : fmt::format("set it to {}", used)));
        }
    });
}

void add_queue_keys(KeyTable& keys, Settings& settings) {
    auto& firmware = settings.obu.firmware;
    const Need own_position{"the OBU's own position, which a capture lacks",
                            [&settings] { return settings.traffic.input.kind != InputKind::Recording; }};

    keys.integer("queue.depth", firmware.queue_depth, 0, 240, "", "Received messages that can wait.");
    keys.integer("queue.slot_bytes", settings.obu.slot_bytes, 0, kMostSlotBytes, "bytes",
                 "A longer message is dropped as too_long. 0: the longest that the OBU's schemes can make, "
                 "which is 2304 for ECDSA.");
    keys.choice("queue.policy", firmware.policy, {"fifo", "newest", "nearest", "events"},
                "Which waiting message comes first.");
    keys.integer("queue.max_wait_ms", firmware.max_wait_ms, 0, 65535, "ms",
                 "A message that has waited longer is dropped as too_old. 0: never.");
    keys.flag("queue.keep_newest", firmware.keep_newest,
              "A sender's newer beacon displaces its waiting one, which counts as too_old.");
    // SLOT_DISTANCE ends at 508 m, so nothing could be farther than that.
    keys.integer("queue.relevance_m", firmware.relevance_m, 0, 506, "m",
                 "Verify on demand: a beacon that claims to be farther away is skipped. 0: verify all.")
        .only_with(own_position);
    keys.integer(
            "queue.repeat_penalty_m", firmware.repeat_penalty_m, 0, 508, "m",
            "A beacon ranks this much farther away if its sender was verified in the last 0.8 s, so that "
            "the very nearest cannot starve the rest. 0: strictly by distance.")
        .only_with(
            {"queue.policy = nearest", [&firmware] { return firmware.policy == QueuePolicy::Nearest; }});
    keys.integer("queue.lookahead", firmware.lookahead, 0, 8, "",
                 "Messages that are looked up and hashed while every engine is still busy.");
    keys.integer("queue.own_depth", firmware.own_queue_depth, 1, 8, "",
                 "Own messages that can wait for an engine.");

    keys.check([&bytes = settings.obu.slot_bytes](Findings& findings) {
        if (bytes > 0 && bytes < kLeastSlotBytes) {
            findings.refuse(
                {"queue.slot_bytes"},
                fmt::format("queue.slot_bytes must be 0 or at least {}, not {}", kLeastSlotBytes, bytes));
        }
    });
    keys.check([&firmware, own_position](Findings& findings) {
        if (firmware.policy == QueuePolicy::Nearest && !own_position.is_met()) {
            findings.warn({"queue.policy"},
                          "queue.policy = nearest acts as fifo without " + own_position.what);
        }
    });
}

void add_bus_keys(KeyTable& keys, ObuParams& obu) {
    auto& wide = obu.wide_bus;
    auto& small = obu.small_bus;
    const std::vector<std::int64_t> widths{1, 2, 4, 8, 16, 32, 64, 128, 256};
    add_clock(keys, "busnoc.clock_mhz", wide.clock_mhz, "The clock of both BusNoCs.");
    add_clock(keys, "busnoc.small_clock_mhz", small.clock_mhz, "Another clock for the small BusNoC.")
        .defaults_to({"busnoc.clock_mhz", "busnoc.clock_mhz", [&wide] { return wide.clock_mhz; }});
    keys.one_of("busnoc.wide_bits", wide.width_bits, widths, "bits",
                "Width of the BusNoC for secured messages, between radio and security module.");
    keys.one_of("busnoc.small_bits", small.width_bits, widths, "bits",
                "Width of the BusNoC for plain messages, between security module, IPM and Routing.");
    keys.integer("busnoc.packet_bytes", wide.packet_bytes, 4, 4096, "bytes",
                 "The most payload in one packet.");
    keys.integer("busnoc.header_bytes", wide.header_bytes, 0, 64, "bytes",
                 "Sent ahead of each packet's payload.");
    keys.choice("busnoc.arbitration", wide.arbitration, {"priority", "round_robin"},
                "Who gets a bus for the next packet.")
        .only_with({"run.timing = at", [&obu] { return obu.timing == Timing::Approximate; }});

    keys.derive([&wide, &small] {
        small.packet_bytes = wide.packet_bytes;
        small.header_bytes = wide.header_bytes;
        small.arbitration = wide.arbitration;
    });
}

void add_unit_keys(KeyTable& keys, Settings& settings) {
    auto& obu = settings.obu;
    add_clock(keys, "dna.clock_mhz", obu.module_clock_mhz,
              "The clock of the DNA controller's transfers, and of parser, cache, PRNG and cipher.");
    keys.one_of("dna.width_bits", obu.dna_width_bits, {8, 16, 32, 64, 128, 256}, "bits",
                "What the DNA controller moves in a cycle.");
    add_clock(keys, "hash.clock_mhz", obu.hash_clock_mhz, "The hash unit's clock.");
    keys.one_of("hash.rounds_per_cycle", obu.hash_rounds_per_cycle, {1, 2, 4, 8}, "",
                "How far the hash unit is unrolled. Each round lengthens its critical path, so check that it "
                "still reaches hash.clock_mhz.");
    keys.integer("key_container.anchors", obu.anchor_entries, 0, kMostKeyEntries, "",
                 "Trust anchors that the key container has room for. A scenario with more is refused. 0: "
                 "room for 32, or for all that security.trust_anchors gives.");
    keys.integer("key_container.pseudonyms", obu.pseudonym_entries, 0, kMostKeyEntries, "",
                 "Own pseudonyms that it has room for. The OBU uses eight. 0: room for 20.");
    keys.choice(
        "prng.kind", obu.nonces, kNonceKindNames,
        "Where the nonces of own signatures come from. lfsr is the paper's, and gives the private key away.");
    keys.integer("cipher.cores", obu.cipher_cores, 1, 2, "", "AES cores in the cipher.")
        .only_with({"encrypted messages or a revocation list", [&traffic = settings.traffic] {
                        return traffic.encrypted_fraction > 0 || may_revoke(traffic);
                    }});
    keys.integer("revocation.periods", obu.revocation_periods, 1, 8, "",
                 "Periods whose linkage values the revocation table holds at once.")
        .only_with({"a revocation list", [&traffic = settings.traffic] { return may_revoke(traffic); }});
    keys.integer("radio.buffer_frames", obu.radio_frames, 1, 65536, "",
                 "Frames that the radio holds while the wide BusNoC is busy.");
    keys.time("ipm.service_us", obu.ipm_service, 0, 1e6, "us",
              "How long the IPM is busy with a message. Its full buffer holds up the small BusNoC.");
}

}  // namespace

void add_hardware_keys(KeyTable& keys, Settings& settings, const ProcessorRegistry& processors) {
    add_issuer_keys(keys, settings);
    add_security_keys(keys, settings.obu);
    add_cache_keys(keys, settings.obu);
    add_queue_keys(keys, settings);
    add_controller_keys(keys, settings, processors);
    add_bus_keys(keys, settings.obu);
    add_unit_keys(keys, settings);
}

}  // namespace obu
