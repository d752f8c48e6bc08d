#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/credentials.h"
#include "obusim/ec_job.h"
#include "obusim/source.h"
#include "obusim/station.h"

namespace obu {

/// The rules for a sender's rate, sizes and certificates.
enum class Profile { Paper, Etsi, Sae };
inline constexpr std::array<std::string_view, 3> kProfileNames{"paper", "etsi", "sae"};

/// Between a sender's beacons that carry its certificate.
constexpr double usual_certificate_interval_ms(Profile profile) {
    return profile == Profile::Etsi ? 1000 : profile == Profile::Sae ? 450 : 0;
}

enum class CertificateKind { ByProfile, Explicit, Implicit };
inline constexpr std::array<std::string_view, 3> kCertificateKindNames{"profile", "explicit", "implicit"};

/// The parts that make the traffic, and what several of them read. The defaults are the traffic of Glas et
/// al.
struct TrafficParams {
    InputType input = builtin_inputs().front();
    MediumType medium = builtin_media().front();
    StationRegistry stations = builtin_stations();
    /// Values for the keys of those parts, such as "traffic.neighbours". The others keep their defaults.
    KeyValues options;

    std::filesystem::path file;
    /// Vehicles this near are neighbours.
    double range_m = 300;
    /// The senders are spread evenly over them, and the OBU hears all.
    unsigned channels = 1;

    /// Of the vehicles, those that send. A higher share keeps the senders of a lower one.
    double equipped_share = 1;
    /// If set, a capture whose senders the neighbours imitate, in place of the profile's beacons and events.
    std::filesystem::path like;

    Profile profile = Profile::Paper;
    double beacon_hz = 10;
    /// If set, the neighbours send at random, at this rate together and events included, and do not beacon.
    std::optional<double> random_rate_hz;
    double own_beacon_hz = 10;
    double jitter_ms = 5;
    double event_hz = 0.1;
    double pseudonym_change_s = 60;
    /// Every vehicle changes its pseudonym at the same instants.
    bool change_together = false;
    CertificateKind certificates = CertificateKind::ByProfile;
    /// Between a sender's beacons that carry its certificate: 0 for all, negative for the profile's rule.
    double certificate_interval_ms = -1;
    /// Of a beacon; 0 for the profile's.
    std::size_t payload_bytes = 0;
    double encrypted_fraction = 0;
    /// Of the list that the senders' root gives the OBU. With 0 there is one only if senders are revoked.
    std::size_t revocation_entries = 0;

    /// Of generated traffic and own messages: one of `schemes`.
    const Scheme* scheme = &ecdsa_on(CurveId::P256);
    /// Of the senders' CAs, if it is another: one of `schemes`. Beacons then carry a certificate in pieces
    /// where it is too long for one.
    const Scheme* authority_scheme = nullptr;
    Schemes schemes;
    /// A longer secured message is sent as fragments. 0: none is.
    std::size_t fragment_bytes = 0;
    // Attacks on those.
    double forged_lattice_fraction = 0;
    double stripped_fraction = 0;
    double spoilt_fragment_fraction = 0;
    double fragment_flood_hz = 0;

    std::vector<std::filesystem::path> trust_anchors;
    std::vector<std::filesystem::path> revocation_lists;

    const Scheme& issuer_scheme() const { return authority_scheme != nullptr ? *authority_scheme : *scheme; }
    /// Whether the keys ask for a list from the senders' root. A script's rows can ask too.
    bool generates_revocation_list() const;
    /// The value of a key of the parts above. Throws InputError if none of them brings it.
    const KeyValue& option(const std::string& key) const;
    /// Of a key that takes a number, whole or not.
    double number(const std::string& key) const;
    /// How far from the OBU vehicles send: the medium's horizon, and at least `range_m`.
    double horizon_m() const;
};

/// As in `params.input = input_named("pcap")`, for the built-in parts. Throws InputError.
InputType input_named(std::string_view name);
MediumType medium_named(std::string_view name);

/// What the traffic needs to know of the run.
struct TrafficRun {
    /// Signs for the senders and their authority. It must outlive the source.
    const Backend* backend = nullptr;
    /// If set and there are worker threads, they call it, at most kMaxFramesAhead frames early, with each job
    /// that the OBU will probably run. It must be safe on any thread.
    std::function<void(const Job&)> prefetch;
    /// With the caller's own; at least 1. It changes no byte of the traffic.
    unsigned threads = 1;
    /// Zero: to the end of the file.
    SimTime duration{};
    SimTime warmup{};
    std::uint64_t seed = 1;
    /// The caller serves Source::hear_obu(). If not, stations hear the OBU's frames as the vehicle asks for
    /// them.
    bool reports_own_frames = false;
    /// make_traffic() fills in the user's, for the input.
    std::vector<TrustAnchor> trust_anchors = {};
};

inline constexpr std::size_t kMaxFramesAhead = 1024;

struct Traffic {
    std::unique_ptr<Source> source;
    /// Trusts the user's anchors and, unless the source is a capture, the senders' authority.
    Provisioning keys;
    /// The senders' root and authority, as ca.oer holds them.
    Bytes ca_certificate;
    /// The root's signed revocation lists, as ca.crl holds them; empty if it has none.
    Bytes ca_revocations;
    /// About the user's revocation lists.
    std::vector<std::string> warnings;
};

/// Throws InputError.
Traffic make_traffic(const TrafficParams& params, const TrafficRun& run);

}  // namespace obu
