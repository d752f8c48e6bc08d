#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/lib/wire/oer.h"
#include "obusim/position.h"

// The fields of a certificate that say where it holds, and what it may sign and issue.

namespace obu {

/// A GeographicRegion.
struct Region {
    enum class Kind { Circle, Rectangles, Polygon, Identified, Unknown };

    /// A country, one of its regions, or a part of such a region.
    struct Place {
        std::uint16_t country = 0;
        std::optional<std::uint8_t> region;
        std::optional<std::uint16_t> subregion;
    };

    Kind kind = Kind::Unknown;
    /// The centre; the north-west and the south-east corner of each rectangle; or the polygon's corners.
    std::vector<GeoPosition> points;
    std::uint16_t radius_m = 0;
    std::vector<Place> places;
};

/// A PsidSsp. Its span points into the bytes that were parsed.
struct Permission {
    enum class Kind { NoSsp, Opaque, Bitmap, Unknown };

    std::uint64_t psid = 0;
    Kind kind = Kind::NoSsp;
    ByteSpan ssp;
};

/// A PsidSspRange.
struct PermissionRange {
    enum class Kind { All, Opaque, Bitmap, Unknown };

    std::uint64_t psid = 0;
    Kind kind = Kind::All;
    std::vector<ByteSpan> strings;
    ByteSpan value;
    ByteSpan mask;
};

/// A PsidGroupPermissions, with the standard's defaults.
struct PermissionGroup {
    enum class Kind { Explicit, All, Unknown };
    enum EndEntity : std::uint8_t { kApp = 0x80, kEnrol = 0x40 };
    static constexpr std::int64_t kUnlimited = -1;

    Kind kind = Kind::All;
    std::vector<PermissionRange> ranges;
    std::int64_t min_chain_length = 1;
    std::int64_t chain_length_range = 0;
    std::uint8_t end_entities = kApp;
};

Region read_region(OerReader& in);
Permission read_permission(OerReader& in);
std::vector<Permission> read_permissions(OerReader& in);
std::vector<PermissionGroup> read_permission_groups(OerReader& in);

// Of a field as a Certificate holds it. One that is absent gives an empty list.
Region region_in(ByteSpan encoded);
std::vector<Permission> permissions_in(ByteSpan encoded);
std::vector<PermissionGroup> permission_groups_in(ByteSpan encoded);

// Kind::Unknown is written as an alternative that no edition of the standard has.
void write_region(OerWriter& out, const Region& region);
void write_permissions(OerWriter& out, const std::vector<Permission>& permissions);
void write_permission_groups(OerWriter& out, const std::vector<PermissionGroup>& groups);

}  // namespace obu
