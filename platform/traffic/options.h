#pragma once

#include <string>

#include "obusim/traffic.h"

namespace obu {

inline constexpr const char* kRevokedShareKey = "traffic.revoked_fraction";

inline bool imitates_a_capture(const TrafficParams& params) {
    return !params.like.empty() && params.input.kind == InputKind::Positions;
}

/// Null unless the input, the medium or a station of `params` brings the key.
const PartKey* find_part_key(const TrafficParams& params, const std::string& name);

/// Throws InputError unless each of `params.options` is a key of one of its parts, with a value that it
/// takes.
void check_options(const TrafficParams& params);

/// For the length of a contact or of a pseudonym: 0 for ever, or else long enough not to fill the run with
/// changes. Empty if `seconds` will do.
std::string objection_to_life(const std::string& key, double seconds);

}  // namespace obu
