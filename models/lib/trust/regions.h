#pragma once

#include "models/lib/wire/scope.h"
#include "obusim/time.h"

// The rules of GeographicRegion. An area is a region that needs no borders: a circle, rectangles or a
// polygon. Its boundary belongs to it.

namespace obu::trust {

/// False also for a polygon that does not lie within the hemisphere round the mean of its corners.
bool is_well_formed(const Region& region, Cycles& cycles);

// These take well-formed regions.
bool area_contains(const Region& area, const GeoPosition& position, Cycles& cycles);
bool area_covers(const Region& outer, const Region& inner, Cycles& cycles);
/// For two identified regions.
bool places_cover(const Region& outer, const Region& inner, Cycles& cycles);

}  // namespace obu::trust
