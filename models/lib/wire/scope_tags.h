#pragma once

#include <cstdint>

// The alternatives and preamble bits of the types in scope.h. For the codec's own use.

namespace obu::scope_tag {

enum IdentifiedRegion : unsigned { kCountryOnly, kCountryAndRegions, kCountryAndSubregions };
enum Ssp : unsigned { kOpaqueSsp, kBitmapSsp };
enum SspRange : unsigned { kOpaqueRange, kAllSsps, kBitmapRange };
enum SubjectPermissions : unsigned { kExplicitPsids, kAllPsids };

inline constexpr std::uint8_t kHasSsp = 0x80;
enum GroupField : std::uint8_t {
    kHasMinChainLength = 0x80,
    kHasChainLengthRange = 0x40,
    kHasEndEntityType = 0x20,
};

}  // namespace obu::scope_tag
