#pragma once

#include <array>
#include <cstdint>

#include "obusim/bytes.h"
#include "obusim/packet.h"

// Who is where on the two BusNoCs. An address is one or more nodes plus a mailbox.

namespace obu {

namespace wide_noc {
inline constexpr std::uint64_t kRadio = node_address(0);
inline constexpr std::uint64_t kSecurityModule = node_address(1);

enum Mailbox : unsigned {
    kSecured,        ///< an Ieee1609Dot2Data
    kNoEnvelope,     ///< a frame whose network header announces no security
    kSecuredByEtsi,  ///< an Ieee1609Dot2Data under GeoNetworking, to which ETSI's profile applies
    kMailboxes,
};
}  // namespace wide_noc

namespace small_noc {
inline constexpr std::uint64_t kIpm = node_address(0);
inline constexpr std::uint64_t kRouting = node_address(1);
inline constexpr std::uint64_t kSecurityModule = node_address(2);

/// Of the IPM and Routing.
enum EndpointMailbox : unsigned {
    kPayload,  ///< a PSID field, then the verified payload
    kNotice,   ///< the Outcome in a byte, then the signer's id, which is 0 for a drop
    kEndpointMailboxes,
};

/// Of the security module.
enum RequestMailbox : unsigned {
    kSignWithCertificate,  ///< a PSID field, then the payload
    kSignWithDigest,
    kChangePseudonym,
    kRequestMailboxes,
};

/// Little-endian.
using PsidField = std::uint32_t;
}  // namespace small_noc

}  // namespace obu
