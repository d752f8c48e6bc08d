#include "obusim/traffic.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "obusim/errors.h"
#include "platform/traffic/generated.h"
#include "platform/traffic/options.h"
#include "platform/traffic/scenario.h"
#include "platform/traffic/signing/signing_source.h"
#include "platform/traffic/stations/own_vehicle.h"

namespace obu {
namespace {

void check(const TrafficParams& params, const TrafficRun& run) {
    const InputType& input = params.input;
    if (!input.reads_file && run.duration == SimTime{}) {
        throw InputError(
            fmt::format("the {} source has no end, so run.duration_s must be above 0", input.name));
    }
    if (input.reads_file && params.file.empty()) {
        throw InputError(fmt::format("the {} source needs a file; set traffic.file", input.name));
    }
    if (params.channels == 0) {
        throw InputError("channel.count must be at least 1");
    }
    if (!(params.equipped_share >= 0 && params.equipped_share <= 1)) {
        throw InputError("traffic.equipped_share must be from 0 to 1");
    }
    check_options(params);
}

}  // namespace

Traffic generated_traffic(const std::function<std::unique_ptr<Planner>(FrameFactory&)>& make_planner,
                          const TrafficParams& params, const TrafficRun& run) {
    const auto factory = std::make_shared<FrameFactory>(params, *run.backend, run.seed, kGeneratedEpoch);
    return {make_signing_source(make_planner(*factory), factory, run.threads, run.prefetch), factory->keys(),
            factory->ca_certificate(), factory->ca_revocations()};
}

Traffic traffic_among(std::unique_ptr<Mobility> vehicles, const TrafficParams& params,
                      const TrafficRun& run) {
    return generated_traffic(
        [&](FrameFactory& factory) { return make_scenario(params, run, std::move(vehicles), factory); },
        params, run);
}

Traffic traffic_from(std::unique_ptr<Source> frames, const TrafficParams& params, const TrafficRun& run) {
    const FrameFactory factory(params, *run.backend, run.seed, frames->epoch());
    Provisioning keys = factory.keys();
    // Whether a capture's issuer is known must not hang on the seed.
    keys.trust_anchors.clear();
    return {with_own_vehicle(std::move(frames), params, run.duration, run.seed), std::move(keys),
            factory.ca_certificate()};
}

Traffic make_traffic(const TrafficParams& params, const TrafficRun& run) {
    check(params, run);
    TrafficRun for_input = run;
    for_input.trust_anchors = load_trust_anchors(params.trust_anchors, params.schemes);
    Revocations revocations =
        load_revocation_lists(params.revocation_lists, params.trust_anchors, params.schemes);
    Traffic traffic = params.input.create(params, for_input);
    auto& anchors = traffic.keys.trust_anchors;
    for (const TrustAnchor& anchor : for_input.trust_anchors) {
        if (std::none_of(anchors.begin(), anchors.end(),
                         [&](const auto& held) { return held.id == anchor.id; })) {
            anchors.push_back(anchor);
        }
    }
    auto& lists = traffic.keys.revocation_lists;
    std::move(revocations.lists.begin(), revocations.lists.end(), std::back_inserter(lists));
    traffic.warnings = revocations.warnings(traffic.source->epoch());
    return traffic;
}

}  // namespace obu
