#include "platform/traffic/signing/message_format.h"

#include <algorithm>

#include "platform/traffic/bodies/bodies.h"

namespace obu {
namespace {

// With P-256 these give 320 bytes for a beacon and about 400 for an event, each with its certificate.
constexpr std::size_t kPaperBeaconBytes = 85;
constexpr std::size_t kPaperEventBytes = 160;

/// ETSI EN 302 637-2: the least time between two low-frequency containers.
constexpr Time64 kPathIntervalUs = 500'000;

const PathRules& path_rules_of(Profile profile) {
    return profile == Profile::Sae ? kSaePathRules : kEtsiPathRules;
}

}  // namespace

HeaderInfo header_for(Psid psid, const SenderState& station) {
    return {psid, station.time, psid == kCamPsid ? std::nullopt : std::optional(station.position)};
}

MessageFormat::MessageFormat(Network network, Psid psid, std::size_t payload_bytes)
    : network_(network), psid_(psid), payload_bytes_(payload_bytes) {}

MessageFormat::MessageFormat(Network network, Psid psid, const PathRules& path_rules)
    : network_(network), psid_(psid), path_rules_(&path_rules), payload_bytes_(0) {
    payload_bytes_ = payload({}).size();
}

MessageFormat MessageFormat::beacon(const TrafficParams& params) {
    const bool is_bsm = params.profile == Profile::Sae;
    const Network network =
        is_bsm ? Network::Wsmp
               : network_for(Network::GeoNetworking, params.certificates == CertificateKind::Implicit);
    const Psid psid = is_bsm ? kBsmPsid : kCamPsid;
    if (params.payload_bytes > 0) {
        const std::size_t least =
            is_bsm ? kMinBsmPayloadBytes : min_geonetworking_payload_bytes(Hops::Single);
        return {network, psid, std::max(params.payload_bytes, least)};
    }
    if (params.profile == Profile::Paper) {
        return {network, psid, kPaperBeaconBytes};
    }
    return {network, psid, path_rules_of(params.profile)};
}

MessageFormat MessageFormat::event(const TrafficParams& params) {
    if (params.profile == Profile::Paper) {
        return {Network::GeoNetworking, kDenmPsid, kPaperEventBytes};
    }
    return {Network::GeoNetworking, kDenmPsid, path_rules_of(params.profile)};
}

Bytes MessageFormat::encode(const SenderState& station, const PathPoints& path) const {
    if (psid_ == kBsmPsid) {
        return is_filler() ? bsm_payload(station, payload_bytes_) : encode_bsm(station, path);
    }
    if (is_filler()) {
        return geonetworking_payload(station, psid_ == kDenmPsid ? Hops::Multi : Hops::Single,
                                     payload_bytes_);
    }
    return psid_ == kDenmPsid
               ? geonetworking_payload(station, Hops::Multi, BtpPort::Denm, encode_denm(station, path))
               : geonetworking_payload(station, Hops::Single, BtpPort::Cam, encode_cam(station, path));
}

Bytes MessageFormat::payload(const SenderState& station, Trail& trail) const {
    if (is_filler()) {
        return payload(station);
    }
    const PathPoints& path = trail.history.follow(station, *path_rules_);
    if (psid_ == kCamPsid) {
        if (station.time < trail.path_due) {
            return payload(station);
        }
        // The address stands for a random phase, so that the senders do not keep step.
        trail.path_due =
            station.time + (trail.path_due == 0 ? station.address % kPathIntervalUs : kPathIntervalUs);
    }
    return encode(station, path);
}

double MessageFormat::share_with_path(SimTime interval) const {
    return psid_ == kCamPsid ? 1 / std::ceil(kPathIntervalUs / 1e6 / to_seconds(interval)) : 1;
}

}  // namespace obu
