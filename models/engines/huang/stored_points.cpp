#include "models/engines/huang/stored_points.h"

namespace obu::huang {

Bytes stored_form(const std::vector<Jacobian>& points) {
    Bytes stored;
    for (const Jacobian& point : points) {
        for (const Value& value : {point.x, point.y, point.z}) {
            for (std::size_t i = 0; i < kStoredValueBytes; ++i) {
                stored.push_back(static_cast<std::uint8_t>(value[i / 8] >> (i % 8 * 8)));
            }
        }
    }
    return stored;
}

std::vector<Jacobian> points_in(ByteSpan stored) {
    std::vector<Jacobian> points(stored.size() / kStoredPointBytes);
    const std::uint8_t* next = stored.begin();
    for (Jacobian& point : points) {
        for (Value* value : {&point.x, &point.y, &point.z}) {
            for (std::size_t i = 0; i < kStoredValueBytes; ++i) {
                (*value)[i / 8] |= std::uint64_t{*next++} << (i % 8 * 8);
            }
        }
    }
    return points;
}

}  // namespace obu::huang
