#pragma once

#include <memory>

#include "platform/traffic/media/radio_channel.h"

namespace obu {

/// C-V2X mode 4: each sender reserves subchannels in one millisecond of every period, and the OBU gets what
/// it decoded at the end of each millisecond. The period follows `beacon_hz`, from 20 to 100 ms. `air` and
/// `propagation` must outlive the channel.
std::unique_ptr<RadioChannel> make_sidelink_channel(Air& air, const Propagation& propagation,
                                                    unsigned subchannels, double beacon_hz,
                                                    RandomStream random);

}  // namespace obu
