#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/curve.h"

namespace obu {

enum class SourceKind { Neighbours, Poisson, Pcap, Sumo, Script };
inline constexpr std::array<std::string_view, 5> kSourceNames{"neighbours", "poisson", "pcap", "sumo",
                                                              "script"};

/// Where generated neighbours drive. With None each keeps its place beside the OBU.
enum class Road { None, Motorway, City, Jam };
inline constexpr std::array<std::string_view, 4> kRoadNames{"none", "motorway", "city", "jam"};

/// The rules for a sender's rate, sizes and certificates.
enum class Profile { Paper, Etsi, Sae };
inline constexpr std::array<std::string_view, 3> kProfileNames{"paper", "etsi", "sae"};

/// Between a sender's beacons that carry its certificate.
constexpr double usual_certificate_interval_ms(Profile profile) {
    return profile == Profile::Etsi ? 1000 : profile == Profile::Sae ? 450 : 0;
}

enum class CertificateKind { ByProfile, Explicit, Implicit };
inline constexpr std::array<std::string_view, 3> kCertificateKindNames{"profile", "explicit", "implicit"};

enum class Coordinates { Auto, Metres, Geographic };
inline constexpr std::array<std::string_view, 3> kCoordinatesNames{"auto", "metres", "geographic"};

enum class ChannelModel { Ideal, Ieee80211p };
inline constexpr std::array<std::string_view, 2> kChannelModelNames{"ideal", "80211p"};

struct ChannelParams {
    ChannelModel model = ChannelModel::Ideal;
    double data_rate_mbps = 6;
    /// The senders are spread evenly over them, and the OBU hears all.
    unsigned count = 1;
    /// The distance at which the mean signal is just strong enough; 0 for no loss by distance.
    double fading_range_m = 400;
};

/// Each of the first fractions is a share of the neighbours' messages; together they are at most 1.
struct FaultParams {
    double forged_fraction = 0;
    double forged_certificate_fraction = 0;
    double expired_fraction = 0;
    double unknown_issuer_fraction = 0;
    double stale_fraction = 0;
    double malformed_fraction = 0;
    double unsecured_fraction = 0;
    /// Apart from those: the share of the honest frames heard that an attacker sends again, and how much
    /// later.
    double replay_fraction = 0;
    double replay_delay_ms = 500;
    /// Further beacons from one attacker, each under a new valid certificate.
    double flood_hz = 0;
    /// Of the attacker who replays or floods.
    double attacker_distance_m = 20;
    /// Every neighbour changes its pseudonym at the same instants.
    bool change_together = false;
};

/// The defaults are the traffic of Glas et al.
struct TrafficParams {
    SourceKind source = SourceKind::Neighbours;
    unsigned neighbours = 8;
    double beacon_hz = 10;
    double jitter_ms = 5;
    double own_beacon_hz = 10;
    double event_hz = 0.1;
    double mean_contact_s = 65;
    double pseudonym_change_s = 60;
    /// Of the Poisson source.
    double rate_hz = 80;
    double range_m = 300;
    Road road = Road::None;
    /// Of the OBU's vehicle on a generated road, the others in proportion; 0 for the road's own.
    double speed_kmh = 0;

    Profile profile = Profile::Paper;
    /// Whether the profile's rules slow a sender down on a busy channel.
    bool congestion_control = true;
    CertificateKind certificates = CertificateKind::ByProfile;
    /// Between a sender's beacons that carry its certificate: 0 for all, negative for the profile's rule.
    double certificate_interval_ms = -1;
    /// Of a beacon; 0 for the profile's.
    std::size_t payload_bytes = 0;
    double encrypted_fraction = 0;

    std::filesystem::path file;
    std::string ego;
    /// Without an `ego`, the seed draws one.
    bool draw_ego = false;
    Coordinates coordinates = Coordinates::Auto;
    /// Of a capture: 2 replays it in half its time.
    double replay_speed = 1;

    FaultParams faults;
    ChannelParams channel;

    CurveId curve = CurveId::P256;
    std::vector<std::filesystem::path> trust_anchors;
};

}  // namespace obu
