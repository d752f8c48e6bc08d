#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "obusim/credentials.h"

// The payload of an IEEE 1609.2 certificate revocation list, and the permission to sign one.

namespace obu {

inline constexpr Psid kCrlPsid = 256;

/// CrlContents.
struct Crl {
    RevocationList list;
    /// From issueDate to nextCrl.
    Validity current;
    bool is_delta = false;
    bool is_by_linkage = false;
    /// Rises by one with each list of the series: crlSerial, or iRev and then indexWithinI as one number.
    std::uint32_t serial = 0;
};

struct ParsedCrl {
    Crl crl;
    /// Empty if it can be used. Else it completes "the list ...".
    std::string_view fault;
};

/// Takes any bytes, and never throws.
ParsedCrl parse_crl(ByteSpan payload);

/// A list by linkage writes the seeds alone, and takes its iRev from `serial`. One by hash writes the ids
/// alone, which all expire at `expiry`.
Bytes encode_crl(const Crl& crl, Time64 expiry);

/// CrlSsp.
struct CrlPermission {
    /// The holder signs for its issuer, and not for itself.
    bool is_delegate = false;
    std::vector<std::uint16_t> series;
};

std::optional<CrlPermission> parse_crl_permission(ByteSpan ssp);
Bytes encode_crl_permission(const CrlPermission& permission);

}  // namespace obu
