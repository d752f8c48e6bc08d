#include "models/lib/trust/permissions.h"

#include <algorithm>

#include "models/lib/trust/costs.h"

namespace obu::trust {
namespace {

using RangeKind = PermissionRange::Kind;

bool is_among(ByteSpan string, const std::vector<ByteSpan>& strings) {
    return std::any_of(strings.begin(), strings.end(), [&](ByteSpan other) {
        return std::equal(string.begin(), string.end(), other.begin(), other.end());
    });
}

/// Each bit that the range fixes is there, is among those of `mask` if that is given, and has the range's
/// value. A bitmap may be shorter than the range, but not longer.
bool keeps_fixed_bits(const PermissionRange& range, ByteSpan value, const ByteSpan* mask) {
    if (value.size() > range.value.size() || range.mask.size() != range.value.size() ||
        (mask != nullptr && mask->size() != value.size())) {
        return false;
    }
    for (std::size_t i = 0; i < range.mask.size(); ++i) {
        const unsigned kept =
            i >= value.size() ? 0 : ~(value[i] ^ range.value[i]) & (mask != nullptr ? (*mask)[i] : 0xFF);
        if ((range.mask[i] & ~kept) != 0) {
            return false;
        }
    }
    return true;
}

bool fits(const Permission& permission, const PermissionRange& range) {
    using Kind = Permission::Kind;
    if (range.kind == RangeKind::Opaque) {
        return (permission.kind == Kind::Opaque || permission.kind == Kind::NoSsp) &&
               is_among(permission.ssp, range.strings);
    }
    return range.kind == RangeKind::All ||
           (range.kind == RangeKind::Bitmap && permission.kind == Kind::Bitmap &&
            keeps_fixed_bits(range, permission.ssp, nullptr));
}

bool fits(const PermissionRange& inner, const PermissionRange& range) {
    if (range.kind == RangeKind::Opaque) {
        return inner.kind == RangeKind::Opaque &&
               std::all_of(inner.strings.begin(), inner.strings.end(),
                           [&](ByteSpan string) { return is_among(string, range.strings); });
    }
    return range.kind == RangeKind::All ||
           (range.kind == RangeKind::Bitmap && inner.kind == RangeKind::Bitmap &&
            keeps_fixed_bits(range, inner.value, &inner.mask));
}

bool says_all(const PermissionGroup& group) {
    return group.kind == PermissionGroup::Kind::All;
}

bool ends_in_ticket_at(const PermissionGroup& group, std::int64_t depth) {
    return (group.end_entities & PermissionGroup::kApp) != 0 && depth >= group.min_chain_length &&
           (group.chain_length_range == PermissionGroup::kUnlimited ||
            depth <= group.min_chain_length + group.chain_length_range);
}

/// A CA's issuing permissions, and the cost of reading them.
class Grants {
public:
    Grants(ByteSpan issuing, Cycles& cycles)
        : groups_(permission_groups_in(issuing)), pass_(word_cycles(issuing.size())), cycles_(cycles) {}

    /// One range that fits is enough. "All" covers only the PSIDs that no entry names.
    template <typename Entry>
    bool cover(const std::vector<Entry>& entries, std::optional<unsigned> depth = std::nullopt) const {
        const auto applies = [depth](const PermissionGroup& group) {
            return !depth || ends_in_ticket_at(group, *depth);
        };
        return std::all_of(entries.begin(), entries.end(), [&](const Entry& entry) {
            cycles_ += pass_;
            bool is_named = false;
            bool has_all = false;
            for (const PermissionGroup& group : groups_) {
                has_all = has_all || (says_all(group) && applies(group));
                for (const PermissionRange& range : group.ranges) {
                    if (range.psid == entry.psid && applies(group) && fits(entry, range)) {
                        return true;
                    }
                    is_named = is_named || range.psid == entry.psid;
                }
            }
            return has_all && !is_named;
        });
    }

    bool cover(const PermissionGroup& group) const {
        if (!says_all(group)) {
            return cover(group.ranges);
        }
        cycles_ += pass_;
        return std::any_of(groups_.begin(), groups_.end(), says_all);
    }

    bool is_empty() const { return groups_.empty(); }

private:
    std::vector<PermissionGroup> groups_;
    Cycles pass_;
    Cycles& cycles_;
};

}  // namespace

bool is_well_formed(const std::vector<Permission>& permissions, Cycles& cycles) {
    for (auto later = permissions.begin(); later != permissions.end(); ++later) {
        cycles += static_cast<Cycles>(later - permissions.begin());
        if (std::any_of(permissions.begin(), later,
                        [&](const Permission& earlier) { return earlier.psid == later->psid; })) {
            return false;
        }
    }
    return true;
}

bool is_well_formed(const std::vector<PermissionGroup>& groups, Cycles& cycles) {
    const auto is_sound = [&](const PermissionGroup& group) {
        cycles += 1 + group.ranges.size();
        return group.end_entities != 0 &&
               std::all_of(group.ranges.begin(), group.ranges.end(), [](const PermissionRange& range) {
                   return range.kind != RangeKind::Bitmap || range.mask.size() == range.value.size();
               });
    };
    return std::all_of(groups.begin(), groups.end(), is_sound) &&
           std::count_if(groups.begin(), groups.end(), says_all) <= 1;
}

bool grants_ticket(ByteSpan issuing, const std::vector<Permission>& permissions, unsigned depth,
                   Cycles& cycles) {
    const Grants grants(issuing, cycles);
    return !grants.is_empty() && grants.cover(permissions, depth);
}

bool grants_authority(ByteSpan issuing, const std::vector<Permission>& permissions,
                      const std::vector<PermissionGroup>& groups, Cycles& cycles) {
    const Grants grants(issuing, cycles);
    return !grants.is_empty() && grants.cover(permissions) &&
           std::all_of(groups.begin(), groups.end(),
                       [&](const PermissionGroup& group) { return grants.cover(group); });
}

}  // namespace obu::trust
