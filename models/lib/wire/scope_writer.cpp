#include "models/lib/wire/scope.h"
#include "models/lib/wire/scope_tags.h"

namespace obu {
namespace {

using namespace scope_tag;

void write_unknown_alternative(OerWriter& out) {
    constexpr unsigned kUnassigned = 30;
    out.choice(kUnassigned);
    out.length(0);
}

void write_points(OerWriter& out, const std::vector<GeoPosition>& points) {
    for (const GeoPosition& point : points) {
        out.number(static_cast<std::uint32_t>(point.latitude), 4);
        out.number(static_cast<std::uint32_t>(point.longitude), 4);
    }
}

void write_place(OerWriter& out, const Region::Place& place) {
    out.choice(!place.region ? kCountryOnly : place.subregion ? kCountryAndSubregions : kCountryAndRegions);
    out.number(place.country, 2);
    if (place.region) {
        out.sized_number(1);
        out.byte(*place.region);
        if (place.subregion) {
            out.sized_number(1);
            out.number(*place.subregion, 2);
        }
    }
}

void write_range(OerWriter& out, const PermissionRange& range) {
    using Kind = PermissionRange::Kind;
    out.byte(range.kind == Kind::All ? 0 : kHasSsp);
    out.sized_number(range.psid);
    if (range.kind == Kind::Opaque) {
        out.choice(kOpaqueRange);
        out.sized_number(range.strings.size());
        for (const ByteSpan string : range.strings) {
            out.sized_bytes(string);
        }
    } else if (range.kind == Kind::Bitmap) {
        out.choice(kBitmapRange);
        out.length(OerWriter::sized(range.value.size()) + OerWriter::sized(range.mask.size()));
        out.sized_bytes(range.value);
        out.sized_bytes(range.mask);
    } else if (range.kind == Kind::Unknown) {
        write_unknown_alternative(out);
    }
}

/// In two's complement, with room for the sign.
void write_integer(OerWriter& out, std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    const std::size_t count = OerWriter::number_bytes((value < 0 ? ~bits : bits) << 1);
    out.length(count);
    out.number(bits, count);
}

void write_group(OerWriter& out, const PermissionGroup& group) {
    const PermissionGroup defaults;
    const bool has_minimum = group.min_chain_length != defaults.min_chain_length;
    const bool has_range = group.chain_length_range != defaults.chain_length_range;
    const bool has_type = group.end_entities != defaults.end_entities;
    out.byte((has_minimum ? kHasMinChainLength : 0) | (has_range ? kHasChainLengthRange : 0) |
             (has_type ? kHasEndEntityType : 0));
    if (group.kind == PermissionGroup::Kind::Explicit) {
        out.choice(kExplicitPsids);
        out.sized_number(group.ranges.size());
        for (const PermissionRange& range : group.ranges) {
            write_range(out, range);
        }
    } else if (group.kind == PermissionGroup::Kind::All) {
        out.choice(kAllPsids);
    } else {
        write_unknown_alternative(out);
    }
    if (has_minimum) {
        write_integer(out, group.min_chain_length);
    }
    if (has_range) {
        write_integer(out, group.chain_length_range);
    }
    if (has_type) {
        out.byte(group.end_entities);
    }
}

}  // namespace

void write_region(OerWriter& out, const Region& region) {
    if (region.kind == Region::Kind::Unknown) {
        write_unknown_alternative(out);
        return;
    }
    out.choice(static_cast<unsigned>(region.kind));
    if (region.kind == Region::Kind::Circle) {
        write_points(out, region.points);
        out.number(region.radius_m, 2);
    } else if (region.kind == Region::Kind::Identified) {
        out.sized_number(region.places.size());
        for (const Region::Place& place : region.places) {
            write_place(out, place);
        }
    } else {
        out.sized_number(region.points.size() / (region.kind == Region::Kind::Rectangles ? 2 : 1));
        write_points(out, region.points);
    }
}

void write_permissions(OerWriter& out, const std::vector<Permission>& permissions) {
    using Kind = Permission::Kind;
    out.sized_number(permissions.size());
    for (const Permission& permission : permissions) {
        out.byte(permission.kind == Kind::NoSsp ? 0 : kHasSsp);
        out.sized_number(permission.psid);
        if (permission.kind == Kind::Opaque) {
            out.choice(kOpaqueSsp);
            out.sized_bytes(permission.ssp);
        } else if (permission.kind == Kind::Bitmap) {
            out.choice(kBitmapSsp);
            out.length(OerWriter::sized(permission.ssp.size()));
            out.sized_bytes(permission.ssp);
        } else if (permission.kind == Kind::Unknown) {
            write_unknown_alternative(out);
        }
    }
}

void write_permission_groups(OerWriter& out, const std::vector<PermissionGroup>& groups) {
    out.sized_number(groups.size());
    for (const PermissionGroup& group : groups) {
        write_group(out, group);
    }
}

}  // namespace obu
