#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "obusim/credentials.h"
#include "obusim/ec_job.h"
#include "obusim/source.h"
#include "obusim/traffic_params.h"

namespace obu {

/// What the traffic needs to know of the run.
struct TrafficRun {
    /// Signs for the senders and their authority. It must outlive the source.
    const EcBackend* backend = nullptr;
    /// If set and there are worker threads, they call it, at most kMaxFramesAhead frames early, with each job
    /// that the OBU will probably run. It must be safe on any thread.
    std::function<void(const EcJob&)> prefetch;
    /// With the caller's own; at least 1. It changes no byte of the traffic.
    unsigned threads = 1;
    /// Zero: to the end of the file.
    SimTime duration{};
    SimTime warmup{};
    std::uint64_t seed = 1;
};

inline constexpr std::size_t kMaxFramesAhead = 1024;

struct Traffic {
    std::unique_ptr<Source> source;
    /// Trusts the user's anchors and, unless the source is a capture, the senders' authority.
    Provisioning keys;
    /// The senders' authority, as ca.oer holds it.
    Bytes ca_certificate;
};

/// Throws InputError.
Traffic make_traffic(const TrafficParams& params, const TrafficRun& run);

}  // namespace obu
