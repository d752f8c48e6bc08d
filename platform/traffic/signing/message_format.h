#pragma once

#include <cstddef>

#include "models/lib/wire/geonetworking.h"
#include "obusim/message_writer.h"
#include "obusim/source.h"
#include "obusim/traffic.h"
#include "platform/traffic/bodies/path_history.h"

namespace obu {

inline constexpr Psid kBsmPsid = 32;
inline constexpr Psid kCamPsid = 36;
inline constexpr Psid kDenmPsid = 37;

/// An implicit certificate carries linkage data, which ETSI's profile forbids under GeoNetworking.
constexpr Network network_for(Network usual, bool is_implicit) {
    return is_implicit ? Network::Wsmp : usual;
}

/// What a message of this psid says of its sender in the security header.
HeaderInfo header_for(Psid psid, const SenderState& station);

/// What a vehicle's messages remember of its earlier ones.
struct Trail {
    PathHistory history;
    /// Of the next CAM with a low-frequency container; 0 before the first.
    Time64 path_due = 0;
};

/// What a beacon or an event message holds under a profile: a CAM, a BSM, a DENM, or filler behind the
/// headers.
class MessageFormat {
public:
    static MessageFormat beacon(const TrafficParams& params);
    static MessageFormat event(const TrafficParams& params);

    Network network() const { return network_; }
    Psid psid() const { return psid_; }
    bool is_filler() const { return path_rules_ == nullptr; }
    /// With no path history.
    std::size_t payload_bytes() const { return payload_bytes_; }
    Bytes payload(const SenderState& station) const { return encode(station, {}); }
    /// With the path history, if that is due.
    Bytes payload(const SenderState& station, Trail& trail) const;
    /// Of the beacons sent at this interval, those with the path history.
    double share_with_path(SimTime interval) const;

private:
    MessageFormat(Network network, Psid psid, std::size_t payload_bytes);
    MessageFormat(Network network, Psid psid, const PathRules& path_rules);

    Bytes encode(const SenderState& station, const PathPoints& path) const;

    Network network_;
    Psid psid_;
    const PathRules* path_rules_ = nullptr;
    std::size_t payload_bytes_;
};

}  // namespace obu
