#pragma once

#include <vector>

#include "models/lib/wire/scope.h"
#include "obusim/time.h"

// What a CA may grant. `issuing` is its certIssuePermissions as they are encoded. The checker reads them
// once for each entry that it looks for.

namespace obu::trust {

/// No PSID stands twice.
bool is_well_formed(const std::vector<Permission>& permissions, Cycles& cycles);
/// At most one entry says "all", each has an end-entity type, and a mask is as long as its value.
bool is_well_formed(const std::vector<PermissionGroup>& groups, Cycles& cycles);

/// For a ticket that is `depth` certificates below the CA: PSID, SSP, end-entity type and chain length.
bool grants_ticket(ByteSpan issuing, const std::vector<Permission>& permissions, unsigned depth,
                   Cycles& cycles);

/// For a CA right below it: what that may sign and issue is among the issuer's PSIDs and SSP ranges.
/// End-entity type and chain length are asked of each ticket's real chain.
bool grants_authority(ByteSpan issuing, const std::vector<Permission>& permissions,
                      const std::vector<PermissionGroup>& groups, Cycles& cycles);

}  // namespace obu::trust
