#pragma once

#include <cstdint>
#include <vector>

#include "obusim/pki.h"

namespace obu {

/// A list must name its certificates before the run starts, so revoked senders share this many of each kind.
inline constexpr std::uint64_t kRevokedCertificates = 8;

/// The serial of the listed certificate that takes the place of any other.
std::uint64_t revoked_serial(std::uint64_t serial, bool is_implicit);

/// The list of the revoked senders whose requests are `like` this one. Vehicles that are never met fill it up
/// to `entries`.
RevocationList list_of_revoked_senders(const CertificateAuthority& authority, CertificateRequest like,
                                       std::size_t entries, std::uint64_t seed);

}  // namespace obu
