#include <fmt/core.h>

#include <algorithm>

#include "platform/config/keys/keys.h"

namespace obu {
namespace {

/// Of a contact or a pseudonym. Anything shorter would fill the run with changes.
constexpr double kShortestLifeS = 0.001;

Need source_is(const TrafficParams& traffic, const std::vector<SourceKind>& kinds) {
    std::string what = "traffic.source = ";
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        what += i == 0 ? "" : i + 1 < kinds.size() ? ", " : " or ";
        what += kSourceNames[static_cast<std::size_t>(kinds[i])];
    }
    return {what, [&traffic, kinds] { return std::count(kinds.begin(), kinds.end(), traffic.source) > 0; }};
}

Need drawn(const TrafficParams& traffic) {
    return source_is(traffic, {SourceKind::Neighbours, SourceKind::Poisson});
}

Need generated(const TrafficParams& traffic) {
    return source_is(traffic, {SourceKind::Neighbours, SourceKind::Poisson, SourceKind::Sumo});
}

Need not_scripted(const TrafficParams& traffic) {
    return {"a traffic.source other than script",
            [&traffic] { return traffic.source != SourceKind::Script; }};
}

Need someone_signs(const Settings& settings) {
    return {"generated traffic or own messages",
            [&settings] { return settings.traffic.source != SourceKind::Pcap || settings.sends(); }};
}

void add_source_keys(KeyTable& keys, Settings& settings) {
    auto& traffic = settings.traffic;
    keys.choice("traffic.source", traffic.source, kSourceNames, "Where the messages come from.");
    keys.integer("traffic.neighbours", traffic.neighbours, 0, 100'000, "",
                 "Senders in range. One that leaves is replaced.")
        .only_with(drawn(traffic));
    keys.choice("traffic.road", traffic.road, kRoadNames,
                "Where the neighbours drive. With none, each keeps its distance until it leaves.")
        .only_with(drawn(traffic));
    keys.number("traffic.speed_kmh", traffic.speed_kmh, 0, 500, "km/h",
                "Of the OBU's vehicle; the others drive in proportion. 0: the road's usual speed.")
        .only_with(drawn(traffic));
    keys.number("traffic.mean_contact_s", traffic.mean_contact_s, 0, kMaxDurationSeconds, "s",
                "How long a neighbour stays in range. 0: nobody leaves.")
        .only_with(drawn(traffic))
        .only_with({"traffic.road = none", [&traffic] { return traffic.road == Road::None; }});
    keys.number("traffic.range_m", traffic.range_m, 1, 100'000, "m", "How far the radio hears.")
        .only_with(generated(traffic));
    keys.number("traffic.rate_hz", traffic.rate_hz, 0, 1e6, "Hz",
                "Total rate, events included, spread over the neighbours.")
        .only_with(source_is(traffic, {SourceKind::Poisson}));

    keys.path("traffic.file", traffic.file, "The capture, trace or script.")
        .only_with({"a traffic.source that reads a file", [&settings] { return settings.reads_file(); }})
        .required();
    keys.text("traffic.ego", traffic.ego,
              "The vehicle that carries the OBU. Without one, the one that is present longest.")
        .only_with(source_is(traffic, {SourceKind::Sumo}));
    keys.flag(
            "traffic.draw_ego", traffic.draw_ego,
            "The seed draws the ego from the vehicles that stay for the whole run; with run.duration_s = 0, "
            "from those that stay at least half as long as the longest.")
        .only_with(source_is(traffic, {SourceKind::Sumo}))
        .only_with({"an empty traffic.ego", [&traffic] { return traffic.ego.empty(); }});
    keys.choice("traffic.coordinates", traffic.coordinates, kCoordinatesNames,
                "What a trace's x and y are. With auto, its movements tell.")
        .only_with(source_is(traffic, {SourceKind::Sumo}));
    keys.number("traffic.replay_speed", traffic.replay_speed, 0.001, 1e6, "",
                "2 replays a capture in half its time.")
        .only_with(source_is(traffic, {SourceKind::Pcap}));
}

void add_sender_keys(KeyTable& keys, Settings& settings) {
    auto& traffic = settings.traffic;
    const Need beaconing{"neighbours or an OBU that send beacons", [&traffic] {
                             return traffic.own_beacon_hz > 0 || traffic.source == SourceKind::Neighbours ||
                                    traffic.source == SourceKind::Sumo;
                         }};
    keys.choice("traffic.profile", traffic.profile, kProfileNames,
                "The rules for a sender's rate, sizes and certificates.")
        .only_with(someone_signs(settings));
    keys.number("traffic.beacon_hz", traffic.beacon_hz, 0, 1000, "Hz",
                "Each neighbour's rate; under etsi or sae, its highest.")
        .only_with(source_is(traffic, {SourceKind::Neighbours, SourceKind::Sumo}));
    keys.number("traffic.own_beacon_hz", traffic.own_beacon_hz, 0, 1000, "Hz",
                "This OBU's rate; under etsi or sae, its highest. 0 sends nothing.")
        .only_with(not_scripted(traffic));
    keys.number("traffic.jitter_ms", traffic.jitter_ms, 0, 1000, "ms",
                "Each beacon comes up to this much early or late, and at most half a period.")
        .only_with(not_scripted(traffic))
        .only_with(beaconing);
    keys.number("traffic.event_hz", traffic.event_hz, 0, 10'000, "Hz",
                "Multi-hop event messages, all neighbours together.")
        .only_with(generated(traffic));
    keys.number("traffic.pseudonym_change_s", traffic.pseudonym_change_s, 0, kMaxDurationSeconds, "s",
                "Between a sender's changes of pseudonym. 0: never.")
        .only_with(not_scripted(traffic))
        .only_with(someone_signs(settings));
    keys.flag("traffic.congestion_control", traffic.congestion_control,
              "Whether senders slow down in dense traffic, as the profile says.")
        .only_with(generated(traffic))
        .only_with(
            {"traffic.profile = etsi or sae", [&traffic] { return traffic.profile != Profile::Paper; }});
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
                 "What a beacon signs, at least its headers. 0: the profile's.")
        .only_with(someone_signs(settings));
    keys.number("traffic.encrypted_fraction", traffic.encrypted_fraction, 0, 1, "",
                "Messages that are signed and then encrypted for this OBU.")
        .only_with(generated(traffic));

    keys.check([&traffic](Findings& findings) {
        for (const auto& [key, seconds] : {std::pair{"traffic.mean_contact_s", traffic.mean_contact_s},
                                           {"traffic.pseudonym_change_s", traffic.pseudonym_change_s}}) {
            if (seconds > 0 && seconds < kShortestLifeS) {
                findings.refuse({key}, fmt::format("{} must be 0 or at least {} s", key, kShortestLifeS));
            }
        }
    });
}

void add_fault_keys(KeyTable& keys, TrafficParams& traffic) {
    auto& faults = traffic.faults;
    const auto share = [&](std::string_view name, double& field, std::string_view meaning) {
        keys.number(name, field, 0, 1, "", meaning).only_with(generated(traffic));
    };
    share("traffic.forged_fraction", faults.forged_fraction, "Messages with a wrong signature.");
    share("traffic.forged_certificate_fraction", faults.forged_certificate_fraction,
          "Messages under a certificate that the CA never signed.");
    share("traffic.expired_fraction", faults.expired_fraction, "Messages under an expired certificate.");
    share("traffic.unknown_issuer_fraction", faults.unknown_issuer_fraction,
          "Messages under a certificate from a CA that the OBU does not trust.");
    share("traffic.stale_fraction", faults.stale_fraction, "Messages that were generated an hour ago.");
    share("traffic.malformed_fraction", faults.malformed_fraction, "Messages that are cut short.");
    share("traffic.unsecured_fraction", faults.unsecured_fraction, "Messages with no signature.");
    share("traffic.replay_fraction", faults.replay_fraction, "Honest messages that an attacker sends again.");
    keys.number("traffic.replay_delay_ms", faults.replay_delay_ms, 0, 60'000, "ms",
                "How long the attacker holds a message back.")
        .only_with(generated(traffic))
        .only_with({"traffic.replay_fraction above 0", [&faults] { return faults.replay_fraction > 0; }});
    keys.number("traffic.flood_hz", faults.flood_hz, 0, 100'000, "Hz",
                "An attacker's beacons, each under a new valid certificate.")
        .only_with(generated(traffic));
    keys.number("traffic.attacker_distance_m", faults.attacker_distance_m, 0, 100'000, "m",
                "Of the attacker who replays or floods.")
        .only_with(generated(traffic))
        .only_with({"traffic.replay_fraction or traffic.flood_hz above 0",
                    [&faults] { return faults.replay_fraction > 0 || faults.flood_hz > 0; }});
    keys.flag("traffic.change_together", faults.change_together,
              "Every vehicle changes its pseudonym at the same instants.")
        .only_with(generated(traffic))
        .only_with(
            {"traffic.pseudonym_change_s above 0", [&traffic] { return traffic.pseudonym_change_s > 0; }});
}

void add_channel_keys(KeyTable& keys, TrafficParams& traffic) {
    auto& channel = traffic.channel;
    keys.choice("channel.model", channel.model, kChannelModelNames, "Lossless, or with airtime and loss.")
        .only_with(generated(traffic));
    keys.number("channel.data_rate_mbps", channel.data_rate_mbps, 3, 27, "Mbit/s",
                "3, 4.5, 6, 9, 12, 18, 24 or 27.")
        .only_with(generated(traffic));
    keys.integer("channel.count", channel.count, 1, 64, "",
                 "Channels. The senders are spread over them, and the OBU hears all.")
        .only_with(generated(traffic));
    keys.number(
            "channel.fading_range_m", channel.fading_range_m, 0, 100'000, "m",
            "Where the mean signal is just strong enough, and 42% of frames arrive. 0: no loss by distance.")
        .only_with(generated(traffic))
        .only_with(
            {"channel.model = 80211p", [&channel] { return channel.model == ChannelModel::Ieee80211p; }});

    keys.check([&channel](Findings& findings) {
        constexpr std::array<double, 8> kRates{3, 4.5, 6, 9, 12, 18, 24, 27};
        if (std::count(kRates.begin(), kRates.end(), channel.data_rate_mbps) == 0) {
            findings.refuse(
                {"channel.data_rate_mbps"},
                fmt::format("channel.data_rate_mbps is {}, but 802.11p has 3, 4.5, 6, 9, 12, 18, 24 and 27",
                            channel.data_rate_mbps));
        }
    });
}

/// Each frame of a capture sets the vehicle's clock, also while earlier ones are on their way to the parser.
void check_replay_speed(Findings& findings, const Settings& settings) {
    const ObuParams& obu = settings.obu;
    const double speed = settings.traffic.replay_speed;
    if (settings.traffic.source != SourceKind::Pcap || !obu.firmware.check_freshness || speed <= 1) {
        return;
    }
    constexpr double kLongFrameBits = 8 * 1500;
    constexpr double kParserBits = 32;
    const double bits_per_us =
        std::min(obu.wide_bus.width_bits * obu.wide_bus.clock_mhz, kParserBits * obu.module_clock_mhz);
    const double transit_s = static_cast<double>(obu.radio_frames + 1) * kLongFrameBits / bits_per_us / 1e6;
    if (transit_s * speed > obu.freshness.beacon_age_s / 2) {
        findings.warn(
            {"traffic.replay_speed"},
            fmt::format("at traffic.replay_speed = {} the capture's clock can move on by {:.3g} s while "
                        "a frame waits in the radio, so fresh frames may end as stale; replay it "
                        "slower, or take freshness out of security.checks",
                        speed, transit_s * speed));
    }
}

}  // namespace

void add_traffic_keys(KeyTable& keys, Settings& settings) {
    auto& traffic = settings.traffic;
    add_source_keys(keys, settings);
    add_sender_keys(keys, settings);
    add_fault_keys(keys, traffic);
    add_channel_keys(keys, traffic);
    keys.check([&settings](Findings& findings) { check_replay_speed(findings, settings); });
    keys.choice("security.curve", traffic.curve, kCurveNames,
                "Of generated traffic and own messages, always with ECDSA.")
        .only_with(someone_signs(settings));
    keys.paths("security.trust_anchors", traffic.trust_anchors, "Certificates of the CAs to trust, in OER.");
}

}  // namespace obu
