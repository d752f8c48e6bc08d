#include "platform/traffic/signing/message_format.h"

#include <algorithm>

namespace obu {
namespace {

// With P-256 these give the sizes that are usual in captures from the road: 178 bytes for a CAM and 149 for a
// BSM that carry a digest, and about 400 for a DENM with its certificate.
constexpr std::size_t kCamPayloadBytes = 85;
constexpr std::size_t kBsmPayloadBytes = 46;
constexpr std::size_t kDenmPayloadBytes = 160;

}  // namespace

MessageFormat::MessageFormat(Network network, Psid psid, std::size_t payload_bytes)
    : network_(network), psid_(psid), payload_bytes_(payload_bytes) {}

MessageFormat MessageFormat::beacon(const TrafficParams& params) {
    const auto bytes = [&](std::size_t usual, std::size_t least) {
        return params.payload_bytes == 0 ? usual : std::max(params.payload_bytes, least);
    };
    if (params.profile == Profile::Sae) {
        return {Network::Wsmp, kBsmPsid, bytes(kBsmPayloadBytes, kMinBsmPayloadBytes)};
    }
    const bool is_implicit = params.certificates == CertificateKind::Implicit;
    return {is_implicit ? Network::Wsmp : Network::GeoNetworking, kCamPsid,
            bytes(kCamPayloadBytes, min_geonetworking_payload_bytes(Hops::Single))};
}

MessageFormat MessageFormat::event() {
    return {Network::GeoNetworking, kDenmPsid, kDenmPayloadBytes};
}

Bytes MessageFormat::payload(const SenderState& station) const {
    if (psid_ == kBsmPsid) {
        return bsm_payload(station, payload_bytes_);
    }
    return geonetworking_payload(station, psid_ == kDenmPsid ? Hops::Multi : Hops::Single, payload_bytes_);
}

HeaderInfo MessageFormat::header(const SenderState& station) const {
    HeaderInfo header{psid_, station.time, std::nullopt};
    if (psid_ != kCamPsid) {
        header.generation_location = station.position;
    }
    return header;
}

}  // namespace obu
