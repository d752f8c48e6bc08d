#pragma once

#include <filesystem>
#include <memory>

#include "models/lib/wire/network_headers.h"
#include "obusim/source.h"

namespace obu {

class VerifyAhead;

struct CaptureParams {
    std::filesystem::path file;
    /// 2 replays the capture in half its time.
    double speed = 1;
    /// Zero: to the end of the file.
    SimTime duration{};
    /// Frames before it are replayed, but left out of the report.
    SimTime warmup{};
    /// Takes the frames that the recording station sent for received ones.
    bool receives_own_frames = false;
    Schemes schemes = {};
    /// The OBU joins fragments, so a file of nothing else is worth replaying.
    bool has_fragments = false;
    /// Is shown each message before it is played; may be null.
    std::shared_ptr<VerifyAhead> ahead = nullptr;
};

/// With the signer and the psid that its message names.
Frame received_frame(std::uint64_t number, const V2xPacket& packet, const Schemes& schemes = ecdsa_schemes());

/// Replays a capture or a log. Its earliest V2X frame arrives within the run's first microsecond, and
/// each frame sets the vehicle's clock to its stamp. Throws InputError.
std::unique_ptr<Source> make_capture_source(const CaptureParams& params);

}  // namespace obu
