#pragma once

#include "models/lib/wire/geonetworking.h"
#include "platform/traffic/bodies/path_history.h"

// The applications' messages, in UPER. A size depends on the number of a path's points and on nothing else.

namespace obu {

/// ETSI EN 302 637-2, of a passenger car. It has a low-frequency container unless `path` is empty.
Bytes encode_cam(const SenderState& state, const PathPoints& path);
/// ETSI EN 302 637-3: the sender reports a hazard where it is, and the way that led there.
Bytes encode_denm(const SenderState& state, const PathPoints& path);
/// SAE J2735 of 2016, in its MessageFrame, with path history and path prediction.
Bytes encode_bsm(const SenderState& state, const PathPoints& path);

/// SPaT and MAP are the same in both families but for their wrapping: ETSI TS 103 301 or SAE J2735.
enum class Family { Etsi, Sae };

// Of a crossing where the sender stands: four arms, each with two lanes in and two out, and a signal for each
// lane in.
Bytes encode_spat(const SenderState& state, Family family);
Bytes encode_map(const SenderState& state, Family family);

}  // namespace obu
