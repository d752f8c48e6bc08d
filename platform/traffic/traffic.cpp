#include "obusim/traffic.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/capture/capture_source.h"
#include "platform/traffic/inputs/script/script_planner.h"
#include "platform/traffic/inputs/sumo/trace_mobility.h"
#include "platform/traffic/mobility/roads.h"
#include "platform/traffic/signing/signing_source.h"
#include "platform/traffic/stations/own_vehicle.h"
#include "platform/traffic/stations/scenario.h"

namespace obu {
namespace {

/// The first second of 2025: 21 years with 6 leap days, and 5 leap seconds.
constexpr Time64 kGeneratedEpoch = ((Time64{21} * 365 + 6) * 86400 + 5) * 1000000;

void check(const TrafficParams& params, const TrafficRun& run) {
    const auto source = kSourceNames[static_cast<std::size_t>(params.source)];
    const bool is_endless = params.source == SourceKind::Neighbours || params.source == SourceKind::Poisson;
    if (is_endless && run.duration == SimTime{}) {
        throw InputError(fmt::format("the {} source has no end, so run.duration_s must be above 0", source));
    }
    if (!is_endless && params.file.empty()) {
        throw InputError(fmt::format("the {} source needs a file; set traffic.file", source));
    }
}

std::unique_ptr<Planner> make_planner(const TrafficParams& params, const TrafficRun& run,
                                      const FrameFactory& factory) {
    if (params.source == SourceKind::Script) {
        std::istringstream text(read_file(params.file));
        return make_script_planner(read_script(text, params.file.string()), run.duration, factory);
    }
    auto mobility = params.source == SourceKind::Sumo ? make_trace_mobility(params, run)
                                                      : make_road(params, run.warmup, run.seed);
    return make_scenario(params, run, std::move(mobility), factory);
}

Traffic generated(const TrafficParams& params, const TrafficRun& run) {
    const auto factory =
        std::make_shared<const FrameFactory>(params, *run.backend, run.seed, kGeneratedEpoch);
    return {make_signing_source(make_planner(params, run, *factory), factory, run.threads, run.prefetch),
            factory->keys(), factory->ca_certificate()};
}

Traffic captured(const TrafficParams& params, const TrafficRun& run) {
    auto capture = make_capture_source({params.file, params.replay_speed, run.duration, run.warmup});
    const FrameFactory factory(params, *run.backend, run.seed, capture->epoch());
    Provisioning keys = factory.keys();
    // Whether a capture's issuer is known must not hang on the seed.
    keys.trust_anchors.clear();
    return {with_own_vehicle(std::move(capture), params, run.duration, run.seed), std::move(keys),
            factory.ca_certificate()};
}

}  // namespace

Traffic make_traffic(const TrafficParams& params, const TrafficRun& run) {
    check(params, run);
    const std::vector<TrustAnchor> users_anchors = load_trust_anchors(params.trust_anchors);
    Traffic traffic = params.source == SourceKind::Pcap ? captured(params, run) : generated(params, run);
    auto& anchors = traffic.keys.trust_anchors;
    for (const TrustAnchor& anchor : users_anchors) {
        if (std::none_of(anchors.begin(), anchors.end(),
                         [&](const auto& held) { return held.id == anchor.id; })) {
            anchors.push_back(anchor);
        }
    }
    return traffic;
}

}  // namespace obu
