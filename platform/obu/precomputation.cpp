#include "platform/obu/precomputation.h"

namespace obu {

std::shared_ptr<const KeyTables> key_tables_of(const EngineGroup& group, const ObuParams& params) {
    if (params.precomputed_points == 0 || params.cache_entries == 0) {
        return nullptr;
    }
    for (const EngineGroup& first : params.pool()) {
        if (first.engine->key_tables(params.precomputed_points)) {
            const bool is_alike =
                first.engine == group.engine || (!first.type.empty() && first.type == group.type);
            return is_alike ? group.engine->key_tables(params.precomputed_points) : nullptr;
        }
    }
    return nullptr;
}

KeyTables::Shape key_table_shape(const ObuParams& params) {
    for (const EngineGroup& group : params.pool()) {
        if (const auto tables = key_tables_of(group, params)) {
            return tables->shape();
        }
    }
    return {};
}

std::uint64_t precomputed_point_bits(const ObuParams& params, std::size_t key_bytes) {
    if (params.precomputed_points == 0) {
        return 0;
    }
    const KeyTables::Shape shape = key_table_shape(params);
    // One bit says whether an entry's points are there.
    return params.cache_entries *
           (1 + 8 * params.precomputed_points * (shape.points > 0 ? shape.point_bytes : key_bytes));
}

}  // namespace obu
