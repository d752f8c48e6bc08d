#pragma once

#include <memory>

#include "platform/traffic/media/radio_channel.h"

namespace obu {

struct CsmaParams {
    double data_rate_mbps = 0;
    /// Frames take plain_airtime(), as in published curves.
    bool has_plain_airtime = false;
};

/// IEEE 802.11p: each sender listens and backs off by what it senses in its own place, and the OBU's receiver
/// follows the first frame that it detects. `air` and `propagation` must outlive the channel.
std::unique_ptr<RadioChannel> make_csma_channel(Air& air, const Propagation& propagation,
                                                const CsmaParams& params, RandomStream random);

}  // namespace obu
