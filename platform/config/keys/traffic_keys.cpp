#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "models/fabric/slots/request_list.h"
#include "obusim/errors.h"
#include "platform/config/keys/keys.h"
#include "platform/config/value_text.h"
#include "platform/traffic/options.h"

namespace obu {
namespace {

/// As in "traffic.source = neighbours or sumo".
Need choice_is(const std::string& key, const std::string& chosen, const std::vector<std::string>& names) {
    return {fmt::format("{} = {}", key, listed(names, "or")),
            [&chosen, names] { return std::count(names.begin(), names.end(), chosen) > 0; }};
}

Need source_gives(const TrafficParams& traffic, const Parts& parts, const std::vector<InputKind>& kinds) {
    std::vector<std::string> names;
    for (const InputType& input : parts.inputs) {
        if (std::count(kinds.begin(), kinds.end(), input.kind) > 0) {
            names.push_back(input.name);
        }
    }
    return choice_is("traffic.source", traffic.input.name, names);
}

Need generated(const TrafficParams& traffic, const Parts& parts) {
    return source_gives(traffic, parts, {InputKind::Positions, InputKind::RandomArrivals});
}

Need not_scripted(const TrafficParams& traffic) {
    return {"a traffic.source other than script",
            [&traffic] { return traffic.input.kind != InputKind::Script; }};
}

Need someone_signs(const Settings& settings) {
    return {"generated traffic or own messages",
            [&settings] { return settings.traffic.input.kind != InputKind::Recording || settings.sends(); }};
}

template <typename Type>
Key& add_choice_of_part(KeyTable& keys, const std::string& name, Type& chosen,
                        const std::vector<Type>& registry, const std::string& meaning) {
    if (registry.empty()) {
        throw InputError(fmt::format("the parts hold no choice for {}; start from builtin_parts()", name));
    }
    std::vector<std::string> names;
    names.reserve(registry.size());
    for (const Type& type : registry) {
        names.push_back(type.name);
    }
    return keys.add(choice_key(name, names, meaning), [&chosen, &registry](const KeyValue& value) {
        chosen = *std::find_if(registry.begin(), registry.end(),
                               [&](const Type& type) { return type.name == std::get<std::string>(value); });
    });
}

/// Adds each key that the registry's parts bring, once. `needs_of` gets the names of those that bring it.
template <typename Type, typename Needs>
void add_part_keys(KeyTable& keys, TrafficParams& traffic, const std::vector<Type>& registry,
                   const Needs& needs_of) {
    std::vector<const PartKey*> distinct;
    std::map<std::string, std::vector<std::string>> bringers;
    for (const Type& type : registry) {
        for (const PartKey& key : type.keys) {
            auto& names = bringers[key.spec.name];
            if (names.empty()) {
                distinct.push_back(&key);
            }
            names.push_back(type.name);
        }
    }
    for (const PartKey* key : distinct) {
        const std::string& name = key->spec.name;
        const auto value = std::make_shared<KeyValue>();
        Key& added = keys.add(key->spec, [value](const KeyValue& given) { *value = given; });
        added.needs = needs_of(bringers[name]);
        if (key->is_met) {
            added.only_with({key->need, [key, &traffic] { return key->is_met(traffic); }});
        }
        keys.derive([&name, value, &traffic] {
            if (find_part_key(traffic, name) != nullptr) {
                traffic.options[name] = *value;
            }
        });
        keys.check([key, value](Findings& findings) {
            if (const std::string cause = key->objection ? key->objection(*value) : ""; !cause.empty()) {
                findings.refuse({key->spec.name}, cause);
            }
        });
    }
}

void add_source_keys(KeyTable& keys, Settings& settings, const Parts& parts) {
    auto& traffic = settings.traffic;
    add_choice_of_part(keys, "traffic.source", traffic.input, parts.inputs, "Where the messages come from.");
    keys.path("traffic.file", traffic.file, "The capture, trace or script.")
        .only_with({"a traffic.source that reads a file", [&settings] { return settings.reads_file(); }})
        .required();
    add_part_keys(keys, traffic, parts.inputs, [&](const std::vector<std::string>& names) {
        return std::vector{choice_is("traffic.source", traffic.input.name, names)};
    });
    keys.number("traffic.range_m", traffic.range_m, 1, 100'000, "m",
                "Vehicles this near are neighbours. The ideal channel delivers from no farther.")
        .only_with(generated(traffic, parts));
}

void add_sender_keys(KeyTable& keys, Settings& settings, const Parts& parts) {
    auto& traffic = settings.traffic;
    const Need beaconing{"neighbours or an OBU that send beacons", [&traffic] {
                             return traffic.own_beacon_hz > 0 || traffic.input.kind == InputKind::Positions;
                         }};
    keys.choice("traffic.profile", traffic.profile, kProfileNames,
                "The rules for a sender's rate, sizes and certificates.")
        .only_with(someone_signs(settings));
    keys.path("traffic.like", traffic.like,
              "A capture. The neighbours take their sizes, rates, certificate shares and curves from its "
              "senders.")
        .only_with(source_gives(traffic, parts, {InputKind::Positions}));
    keys.number("traffic.equipped_share", traffic.equipped_share, 0, 1, "",
                "Of the vehicles, those that send. A higher share keeps the senders of a lower one.")
        .only_with(generated(traffic, parts));
    const Need by_profile{"an empty traffic.like", [&traffic] { return !imitates_a_capture(traffic); }};
    keys.number("traffic.beacon_hz", traffic.beacon_hz, 0, 1000, "Hz",
                "Each neighbour's rate; under etsi or sae, its highest.")
        .only_with(source_gives(traffic, parts, {InputKind::Positions}))
        .only_with(by_profile);
    keys.number("traffic.own_beacon_hz", traffic.own_beacon_hz, 0, 1000, "Hz",
                "This OBU's rate; under etsi or sae, its highest. 0 sends nothing.")
        .only_with(not_scripted(traffic));
    keys.number("traffic.jitter_ms", traffic.jitter_ms, 0, 1000, "ms",
                "Each beacon comes up to this much early or late, and at most half a period.")
        .only_with(not_scripted(traffic))
        .only_with(beaconing);
    keys.number("traffic.event_hz", traffic.event_hz, 0, 10'000, "Hz",
                "Multi-hop event messages, all neighbours together.")
        .only_with(generated(traffic, parts))
        .only_with(by_profile);
    keys.number("traffic.pseudonym_change_s", traffic.pseudonym_change_s, 0, kMaxDurationSeconds, "s",
                "Between a sender's changes of pseudonym. 0: never.")
        .only_with(not_scripted(traffic))
        .only_with(someone_signs(settings));
    keys.flag("traffic.change_together", traffic.change_together,
              "Every vehicle changes its pseudonym at the same instants.")
        .only_with(generated(traffic, parts))
        .only_with(
            {"traffic.pseudonym_change_s above 0", [&traffic] { return traffic.pseudonym_change_s > 0; }});
    keys.choice("traffic.certificates", traffic.certificates, kCertificateKindNames,
                "The kind of certificate. The profile's is implicit under sae, else explicit.")
        .only_with(someone_signs(settings));
    keys.number("traffic.certificate_interval_ms", traffic.certificate_interval_ms, 0, 60'000, "ms",
                "Between a sender's beacons that carry its certificate and not only a digest. 0: all do.")
        .only_with(not_scripted(traffic))
        .only_with(someone_signs(settings))
        .defaults_to({"traffic.profile", "0; 1000 under etsi, 450 under sae",
                      [&traffic] { return KeyValue(usual_certificate_interval_ms(traffic.profile)); }});
    keys.integer("traffic.payload_bytes", traffic.payload_bytes, 0, 1800, "bytes",
                 "What a beacon signs: its headers, and filler up to this size. 0: the profile's beacon.")
        .only_with(someone_signs(settings));
    keys.number("traffic.encrypted_fraction", traffic.encrypted_fraction, 0, 1, "",
                "Messages that are signed and then encrypted for this OBU.")
        .only_with(generated(traffic, parts));
    keys.integer("traffic.revocation_entries", traffic.revocation_entries, 0, 200'000, "",
                 "Of a revocation list that the senders' root gives the OBU, at least 8: hashes for explicit "
                 "certificates, linkage seeds for implicit ones. 0: a list only if senders are revoked.")
        .only_with(source_gives(traffic, parts,
                                {InputKind::Positions, InputKind::RandomArrivals, InputKind::Script}));

    keys.check([&traffic](Findings& findings) {
        const std::string key = "traffic.pseudonym_change_s";
        if (const std::string cause = objection_to_life(key, traffic.pseudonym_change_s); !cause.empty()) {
            findings.refuse({key}, cause);
        }
    });

    traffic.stations = parts.stations;
    add_part_keys(keys, traffic, parts.stations, [&](const std::vector<std::string>& /*names*/) {
        return std::vector{generated(traffic, parts)};
    });
}

void add_channel_keys(KeyTable& keys, TrafficParams& traffic, const Parts& parts) {
    add_choice_of_part(keys, "channel.model", traffic.medium, parts.media,
                       "Lossless, or a radio: IEEE 802.11p or C-V2X mode 4.")
        .only_with(generated(traffic, parts));
    keys.integer("channel.count", traffic.channels, 1, 64, "",
                 "Channels. The senders are spread over them, and the OBU hears all.")
        .only_with(generated(traffic, parts));
    add_part_keys(keys, traffic, parts.media, [&](const std::vector<std::string>& names) {
        std::vector needs{generated(traffic, parts)};
        if (names.size() < parts.media.size()) {
            needs.push_back(choice_is("channel.model", traffic.medium.name, names));
        }
        return needs;
    });
}

void add_request_key(KeyTable& keys, Settings& settings) {
    keys.integer("security.certificate_requests", settings.obu.certificate_requests, 0,
                 RequestList::kMostEntries, "",
                 "Unknown signers that the next own CAM can ask for. 0: the OBU neither asks nor answers.")
        .only_with({"own CAMs",
                    [&settings] { return settings.sends() && settings.traffic.profile != Profile::Sae; }})
        .defaults_to({"traffic.profile", "0; 8 under etsi", [&traffic = settings.traffic] {
                          return KeyValue(traffic.profile == Profile::Etsi
                                              ? std::int64_t{RequestList::kUsualEntries}
                                              : 0);
                      }});
}

/// Each frame of a capture sets the vehicle's clock, also while earlier ones are on their way to the parser.
void check_replay_speed(Findings& findings, const Settings& settings) {
    const ObuParams& obu = settings.obu;
    const std::string key = "traffic.replay_speed";
    const double speed = settings.traffic.options.count(key) > 0 ? settings.traffic.number(key) : 1;
    if (!obu.firmware.check_freshness || speed <= 1) {
        return;
    }
    constexpr double kLongFrameBits = 8 * 1500;
    constexpr double kParserBits = 32;
    const double bits_per_us =
        std::min(obu.wide_bus.width_bits * obu.wide_bus.clock_mhz, kParserBits * obu.module_clock_mhz);
    const double transit_s = static_cast<double>(obu.radio_frames + 1) * kLongFrameBits / bits_per_us / 1e6;
    if (transit_s * speed > obu.freshness.beacon_age_s / 2) {
        findings.warn(
            {key},
            fmt::format("at traffic.replay_speed = {} the capture's clock can move on by {:.3g} s while "
                        "a frame waits in the radio, so fresh frames may end as stale; replay it "
                        "slower, or take freshness out of security.checks",
                        speed, transit_s * speed));
    }
}

}  // namespace

void add_traffic_keys(KeyTable& keys, Settings& settings, const Parts& parts) {
    auto& traffic = settings.traffic;
    add_source_keys(keys, settings, parts);
    add_sender_keys(keys, settings, parts);
    add_channel_keys(keys, traffic, parts);
    keys.check([&settings](Findings& findings) { check_replay_speed(findings, settings); });
    add_scheme_keys(keys, settings, parts.schemes, someone_signs(settings));
    add_request_key(keys, settings);
    keys.paths("security.trust_anchors", traffic.trust_anchors,
               "Certificates of the CAs to trust, and trust lists, in OER.");
    keys.paths("security.revocation_lists", traffic.revocation_lists,
               "Revocation lists of IEEE 1609.2 or ETSI TS 102 941, in OER.");
}

}  // namespace obu
