#pragma once

#include <cstddef>

#include "models/lib/wire/geonetworking.h"
#include "obusim/message_writer.h"
#include "obusim/source.h"
#include "obusim/traffic.h"

namespace obu {

inline constexpr Psid kBsmPsid = 32;
inline constexpr Psid kCamPsid = 36;
inline constexpr Psid kDenmPsid = 37;

/// What a beacon or an event message holds under a profile.
class MessageFormat {
public:
    static MessageFormat beacon(const TrafficParams& params);
    static MessageFormat event();

    /// An implicit certificate carries linkage data, which ETSI's profile forbids under GeoNetworking.
    Network network(bool is_implicit = false) const { return is_implicit ? Network::Wsmp : network_; }
    Psid psid() const { return psid_; }
    std::size_t payload_bytes() const { return payload_bytes_; }
    Bytes payload(const SenderState& station) const;
    HeaderInfo header(const SenderState& station) const;

private:
    MessageFormat(Network network, Psid psid, std::size_t payload_bytes);

    Network network_;
    Psid psid_;
    std::size_t payload_bytes_;
};

}  // namespace obu
