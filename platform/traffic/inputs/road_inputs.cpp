#include "platform/traffic/mobility/roads.h"
#include "platform/traffic/registries.h"

namespace obu {
namespace {

Traffic traffic_on_road(const TrafficParams& params, const TrafficRun& run) {
    return traffic_among(make_road(params, run.warmup, run.seed), params, run);
}

}  // namespace

InputType neighbours_input() {
    return {"neighbours", InputKind::Positions, false, road_keys(), traffic_on_road};
}

InputType poisson_input() {
    auto keys = road_keys();
    keys.push_back({number_key("traffic.rate_hz", 80, 0, 1e6, "Hz",
                               "Total rate, events included, spread over the neighbours.")});
    return {"poisson", InputKind::RandomArrivals, false, keys,
            [](TrafficParams params, const TrafficRun& run) {
                params.random_rate_hz = params.number("traffic.rate_hz");
                return traffic_on_road(params, run);
            }};
}

}  // namespace obu
