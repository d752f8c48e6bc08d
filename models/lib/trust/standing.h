#pragma once

#include <cstddef>
#include <optional>

#include "obusim/certificate.h"
#include "obusim/outcome.h"

// What is kept of a certificate once the rules have been applied to it and to its chain. All of it is
// bounded.

namespace obu::trust {

inline constexpr std::size_t kMaxPsids = 32;
/// Of a region as it is encoded: 9 rectangles, 19 corners or 52 countries.
inline constexpr std::size_t kMaxRegionBytes = 160;
/// Of certIssuePermissions as they are encoded. The roots of Europe need less than 200.
inline constexpr std::size_t kMaxIssuingBytes = 512;
/// The CAs above a ticket.
inline constexpr unsigned kMaxAuthorities = 8;

/// When and where a certificate holds, and what speaks against it or a CA above it.
struct Standing {
    /// What it shares with every CA above it.
    Validity validity;
    /// The nearest circle, rectangles or polygon up the chain, as encoded; empty if there is none.
    Blob area;
    /// It, or a CA above it, is confined to countries.
    bool has_countries = false;
    /// An area had to lie within countries, or countries within an area. That needs borders.
    bool is_nesting_assumed = false;
    RuleSet broken;
};

/// What the rules need to judge a message.
struct Ticket {
    Standing standing;
    /// Four bytes each.
    Blob psids;
    bool fits_etsi_profile = true;
};

/// A CA, with what the rules need to judge the certificates below it.
struct Authority {
    /// Null for none.
    const Scheme* scheme = nullptr;
    Digest hash;
    Blob key;
    /// The next CA up the chain, or 0 for a root. It is not known if `depth` is 0.
    HashedId8 issuer = 0;
    /// The known CAs above it.
    std::uint8_t depth = 0;
    Standing standing;
    /// The nearest identified region up the chain, as encoded.
    Blob countries;
    /// Its certIssuePermissions, as encoded.
    Blob issuing;
    /// The highest level that it may grant.
    std::uint8_t assurance = 0;
    /// The lists that may revoke it.
    std::uint32_t craca = 0;
    std::uint16_t crl_series = 0;

    HashedId8 id() const { return hashed_id8(hash); }
};

}  // namespace obu::trust
