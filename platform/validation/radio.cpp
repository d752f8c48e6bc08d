#include "platform/validation/radio.h"

#include <fmt/core.h>

#include <deque>
#include <optional>
#include <string>

#include "obusim/traffic.h"
#include "platform/validation/child_process.h"

namespace obu {
namespace {

/// One simulation of a paper, with 190 bytes a frame.
struct RadioSetup {
    double density_per_km;
    double rate_hz;
    double power_dbm;
    double duration_s;
    /// The share of frames received at each of kProbedM.
    std::array<double, 3> delivery;
    /// Where the authors simulated it.
    std::optional<double> busy_ratio = {};
    /// As Comparison::deviation, for the farthest distance.
    std::string_view deviation = {};
};

struct RadioPaper {
    std::string_view title;
    std::string_view source;
    double antenna_height_m;
    std::array<RadioSetup, 2> setups;
};

constexpr std::array<double, 3> kProbedM{100, 200, 300};

constexpr std::string_view kBusyDeviation =
    "On a channel this busy the model loses more far frames to collisions than the authors' simulation does. "
    "The cause has not been found.";

constexpr std::array<RadioPaper, kRadios.size()> kRadioPapers{{
    {"Sepulcre et al., IEEE Trans. Veh. Technol., 2021, doi:10.1109/TVT.2021.3124708; 6 Mbit/s",
     "msepulcre/IEEE802.11p-model",
     1,
     {{{60, 10, 23, 60, {0.963, 0.852, 0.297}, 0.103},
       {120, 25, 30, 15, {0.782, 0.563, 0.302}, {}, kBusyDeviation}}}},
    {"Gonzalez-Martin et al., IEEE Trans. Veh. Technol., 2019, doi:10.1109/TVT.2018.2888704; 4 subchannels",
     "msepulcre/C-V2X",
     1.5,
     {{{100, 10, 20, 20, {0.980, 0.967, 0.916}}, {300, 20, 20, 10, {0.873, 0.639, 0.354}}}}},
}};

struct RadioFigures {
    std::array<double, kProbedM.size()> delivery;
    double busy_ratio;
};

RadioFigures simulate_radio(std::string_view radio, const RadioPaper& paper, const RadioSetup& setup) {
    TrafficParams params;
    params.medium = medium_named(radio);
    params.options = {{"traffic.road", std::string("line")},
                      {"traffic.density_per_km", setup.density_per_km},
                      {"channel.power_dbm", setup.power_dbm},
                      {"channel.antenna_height_m", paper.antenna_height_m},
                      {"channel.frame_bytes", std::int64_t{190}}};
    params.beacon_hz = setup.rate_hz;
    params.own_beacon_hz = setup.rate_hz;
    params.event_hz = 0;
    TrafficRun run;
    run.backend = &tag_backend();
    run.duration = from_seconds(setup.duration_s);
    const Traffic traffic = make_traffic(params, run);
    while (traffic.source->next()) {
    }
    const ChannelReport channel = traffic.source->report().channel.value_or(ChannelReport{});
    RadioFigures figures{{}, channel.busy_ratio};
    for (std::size_t i = 0; i < kProbedM.size(); ++i) {
        const auto band = static_cast<std::size_t>(kProbedM[i] / ChannelReport::Band::kWidthM);
        const ChannelReport::Band& before = channel.bands.at(band - 1);
        const ChannelReport::Band& after = channel.bands.at(band);
        figures.delivery[i] = static_cast<double>(before.delivered + after.delivered) /
                              static_cast<double>(before.sent + after.sent);
    }
    return figures;
}

}  // namespace

std::vector<Comparison> compare_radio(std::string_view radio) {
    const RadioPaper& paper = kRadioPapers.at(radio == kRadios[0] ? 0 : 1);
    std::deque<ChildProcess> children;
    for (const RadioSetup& setup : paper.setups) {
        children.emplace_back([&] {
            const RadioFigures figures = simulate_radio(radio, paper, setup);
            return std::string(reinterpret_cast<const char*>(&figures), sizeof figures);
        });
    }
    std::vector<Comparison> rows;
    for (std::size_t i = 0; i < paper.setups.size(); ++i) {
        const RadioSetup& setup = paper.setups[i];
        RadioFigures figures{};
        children[i].answer().copy(reinterpret_cast<char*>(&figures), sizeof figures);
        const auto add = [&](std::string quantity, double published, double simulated) -> Comparison& {
            Comparison row{
                std::string(radio),
                fmt::format("{}_per_km_{}_hz_{}_dbm", setup.density_per_km, setup.rate_hz, setup.power_dbm),
                "",
                std::move(quantity),
                "%",
                100 * published,
                100 * simulated,
                15};
            // No constant is fitted, but the access rules were settled with these curves in view.
            row.role = Role::Input;
            row.paper = paper.title;
            row.source = paper.source;
            return rows.emplace_back(std::move(row));
        };
        for (std::size_t j = 0; j < kProbedM.size(); ++j) {
            add(fmt::format("delivered_at_{}_m", kProbedM[j]), setup.delivery[j], figures.delivery[j]);
        }
        rows.back().deviation = setup.deviation;
        if (setup.busy_ratio) {
            add("busy_ratio", *setup.busy_ratio, figures.busy_ratio);
        }
    }
    return rows;
}

}  // namespace obu
