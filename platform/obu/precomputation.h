#pragma once

#include <memory>

#include "obusim/obu_params.h"

namespace obu {

/// The cache holds one kind of table: that of the first engine in the pool that can use precomputed points.
/// This is null for the engines of every other type, and if the cache has no room for points.
std::shared_ptr<const KeyTables> key_tables_of(const EngineGroup& group, const ObuParams& params);

/// All zero if no engine uses them.
KeyTables::Shape key_table_shape(const ObuParams& params);

/// The memory beside the cache, used or not. Unless an engine says otherwise, a point is as long as a key.
std::uint64_t precomputed_point_bits(const ObuParams& params, std::size_t key_bytes);

}  // namespace obu
