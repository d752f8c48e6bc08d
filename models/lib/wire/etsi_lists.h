#pragma once

#include <string_view>
#include <vector>

#include "obusim/certificate.h"

// The payloads of the trust lists and the revocation list of ETSI TS 102 941.

namespace obu {

inline constexpr Psid kEtsiCrlPsid = 622;
inline constexpr Psid kTrustListPsid = 624;

/// An entry of the revocation list, as a RevocationList holds it.
HashedId10 widened_id(HashedId8 id);

struct TrustCommand {
    /// Those that add are numbered as in CtlEntry.
    enum class Kind {
        AddRoot,
        AddEnrolmentAuthority,
        AddAuthority,
        AddCentre,
        AddManager,
        Delete,
        DeleteCentre
    };

    Kind kind = Kind::Delete;
    /// What it adds, if that has one. It lies in the bytes that were parsed.
    ByteSpan certificate;
    HashedId8 deleted = 0;
};

struct EtsiList {
    /// Numbered as in EtsiTs102941DataContent.
    enum class Kind { Revocations = 4, Roots, Authorities };

    Kind kind = Kind::Revocations;
    /// Empty if it can be used. Else it completes "the list ...".
    std::string_view fault;
    Time64 next_update = 0;

    // Of a revocation list.
    Time64 this_update = 0;
    std::vector<HashedId8> revoked;

    // Of a trust list.
    bool is_full = true;
    std::uint8_t sequence = 0;
    std::vector<TrustCommand> commands;
};

/// Takes any bytes, and never throws.
EtsiList parse_etsi_list(ByteSpan payload, const Schemes& schemes = ecdsa_schemes());

}  // namespace obu
