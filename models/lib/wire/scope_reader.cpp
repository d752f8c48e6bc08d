#include <algorithm>

#include "models/lib/wire/scope.h"
#include "models/lib/wire/scope_tags.h"

namespace obu {
namespace {

using namespace scope_tag;

GeoPosition read_point(OerReader& in) {
    return {static_cast<std::int32_t>(in.number(4)), static_cast<std::int32_t>(in.number(4))};
}

/// Whether its kind is known.
bool read_identified_region(OerReader& in, std::vector<Region::Place>& places) {
    const unsigned alternative = in.choice();
    if (alternative > kCountryAndSubregions) {
        in.sized_bytes();
        return false;
    }
    const auto country = static_cast<std::uint16_t>(in.number(2));
    if (alternative == kCountryOnly) {
        places.push_back({country});
        return true;
    }
    in.for_each_item([&] {
        const std::uint8_t region = in.byte();
        if (alternative == kCountryAndRegions) {
            places.push_back({country, region});
        } else {
            in.for_each_item(
                [&] { places.push_back({country, region, static_cast<std::uint16_t>(in.number(2))}); });
        }
    });
    return true;
}

/// An INTEGER with no bounds. No chain is long enough to tell a large one from its first four bytes.
std::int64_t read_chain_length(OerReader& in) {
    constexpr std::int64_t kLimit = std::int64_t{1} << 32;
    const ByteSpan bytes = in.sized_bytes();
    in.require(!bytes.empty());
    std::int64_t value = !bytes.empty() && bytes[0] >= 0x80 ? -1 : 0;
    for (const std::uint8_t part : bytes) {
        value = std::clamp(value * 256 + part, -kLimit, kLimit);
    }
    return value;
}

PermissionRange read_range(OerReader& in) {
    using Kind = PermissionRange::Kind;
    const bool has_range = (in.byte() & kHasSsp) != 0;
    PermissionRange range{in.sized_number()};
    const unsigned alternative = has_range ? in.choice() : kAllSsps;
    if (alternative == kOpaqueRange) {
        range.kind = Kind::Opaque;
        in.for_each_item([&] { range.strings.push_back(in.sized_bytes()); });
    } else if (alternative != kAllSsps) {
        OerReader content(in.sized_bytes());
        range.value = content.sized_bytes();
        range.mask = content.sized_bytes();
        range.kind = alternative == kBitmapRange ? Kind::Bitmap : Kind::Unknown;
        in.require(range.kind == Kind::Unknown || !content.failed());
    }
    return range;
}

PermissionGroup read_group(OerReader& in) {
    using Kind = PermissionGroup::Kind;
    PermissionGroup group;
    const std::uint8_t present = in.byte();
    if (const unsigned alternative = in.choice(); alternative == kExplicitPsids) {
        group.kind = Kind::Explicit;
        in.for_each_item([&] { group.ranges.push_back(read_range(in)); });
    } else if (alternative != kAllPsids) {
        group.kind = Kind::Unknown;
        in.sized_bytes();
    }
    if ((present & kHasMinChainLength) != 0) {
        group.min_chain_length = read_chain_length(in);
    }
    if ((present & kHasChainLengthRange) != 0) {
        group.chain_length_range = read_chain_length(in);
    }
    if ((present & kHasEndEntityType) != 0) {
        group.end_entities = in.byte();
    }
    return group;
}

}  // namespace

Region read_region(OerReader& in) {
    Region region;
    region.kind =
        static_cast<Region::Kind>(std::min(in.choice(), static_cast<unsigned>(Region::Kind::Unknown)));
    const auto add_point = [&] { region.points.push_back(read_point(in)); };
    switch (region.kind) {
        case Region::Kind::Circle:
            add_point();
            region.radius_m = static_cast<std::uint16_t>(in.number(2));
            break;
        case Region::Kind::Rectangles:
            in.for_each_item([&] {
                add_point();
                add_point();
            });
            break;
        case Region::Kind::Polygon:
            in.for_each_item(add_point);
            break;
        case Region::Kind::Identified:
            in.for_each_item([&] {
                if (!read_identified_region(in, region.places)) {
                    region.kind = Region::Kind::Unknown;
                }
            });
            break;
        case Region::Kind::Unknown:
            in.sized_bytes();
    }
    return region;
}

Permission read_permission(OerReader& in) {
    using Kind = Permission::Kind;
    const bool has_ssp = (in.byte() & kHasSsp) != 0;
    Permission permission{in.sized_number()};
    if (has_ssp) {
        const unsigned alternative = in.choice();
        permission.ssp = in.sized_bytes();
        permission.kind = alternative == kOpaqueSsp ? Kind::Opaque : Kind::Unknown;
        if (alternative == kBitmapSsp) {
            OerReader content(permission.ssp);
            permission.ssp = content.sized_bytes();
            permission.kind = Kind::Bitmap;
            in.require(!content.failed());
        }
    }
    return permission;
}

std::vector<Permission> read_permissions(OerReader& in) {
    std::vector<Permission> permissions;
    in.for_each_item([&] { permissions.push_back(read_permission(in)); });
    return permissions;
}

std::vector<PermissionGroup> read_permission_groups(OerReader& in) {
    std::vector<PermissionGroup> groups;
    in.for_each_item([&] { groups.push_back(read_group(in)); });
    return groups;
}

Region region_in(ByteSpan encoded) {
    OerReader in(encoded);
    Region region = read_region(in);
    return in.failed() ? Region{} : region;
}

std::vector<Permission> permissions_in(ByteSpan encoded) {
    OerReader in(encoded);
    return read_permissions(in);
}

std::vector<PermissionGroup> permission_groups_in(ByteSpan encoded) {
    OerReader in(encoded);
    return read_permission_groups(in);
}

}  // namespace obu
