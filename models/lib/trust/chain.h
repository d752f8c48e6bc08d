#pragma once

#include <vector>

#include "models/lib/trust/standing.h"
#include "obusim/credentials.h"

// The rules for a certificate by itself, and against the CAs above it. Signatures are not their matter.

namespace obu::trust {

/// False if a critical field has an unknown choice, or a list is too long to keep.
bool is_supported(const Certificate& certificate);

/// `issuer` is null if that is not known. The CAs above it follow through check_against().
Ticket ticket_of(const Certificate& certificate, const Authority* issuer, Cycles& cycles);
/// For a further CA, which has `depth` certificates below it with the ticket.
void check_against(const Authority& above, unsigned depth, const Certificate& certificate, Ticket& ticket,
                   Cycles& cycles);

/// All but its scheme, hash and key.
Authority authority_of(const Certificate& certificate, const Authority* issuer, Cycles& cycles);

/// In the same order, each under its issuer if that is among them. One that breaks a rule is kept, and hands
/// the fault down to its tickets.
std::vector<Authority> authorities_of(const std::vector<TrustAnchor>& anchors, const Schemes& schemes);

}  // namespace obu::trust
