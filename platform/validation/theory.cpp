#include "platform/validation/theory.h"

#include <fmt/core.h>

#include <deque>

#include "models/engines/support/cost_model.h"
#include "models/engines/support/random_jobs.h"
#include "obusim/config.h"
#include "obusim/errors.h"
#include "obusim/simulation.h"
#include "platform/config/settings.h"
#include "platform/validation/child_process.h"

namespace obu {
namespace {

constexpr double kWarmupSeconds = 60;
constexpr double kBeaconHz = 10;

/// Over the messages that were verified after the warm-up.
struct Observation {
    Moments waiting_ms;
    Moments service_ms;
    Moments miss_percent;
};

struct Experiment {
    double duration_s;
    std::vector<std::string> settings;
    /// Lacks what the observation adds.
    Comparison row;
    std::function<void(const Observation&, Comparison&)> evaluate;
};

Observation observe(const Experiment& experiment, const EngineRegistry& engines) {
    std::vector<std::string> settings{
        "run.crypto=none", "traffic.own_beacon_hz=0", "traffic.event_hz=0", "queue.depth=240",
        fmt::format("run.duration_s={}", kWarmupSeconds + experiment.duration_s)};
    settings.insert(settings.end(), experiment.settings.begin(), experiment.settings.end());
    const Config config = load_config({}, settings, engines);
    Observation seen;
    std::optional<Verdict> lost;
    Simulation simulation(config, {});
    simulation.probes().verdict.connect([&](const Verdict& verdict) {
        if (verdict.outcome != Outcome::Verified && !lost) {
            lost = verdict;
        }
        if (to_seconds(verdict.time) >= kWarmupSeconds) {
            seen.waiting_ms.add(to_milliseconds(verdict.stages[static_cast<std::size_t>(Stage::Queue)]));
            seen.service_ms.add(to_milliseconds(verdict.engine_held));
            seen.miss_percent.add(verdict.cache == CacheUse::Miss ? 100 : 0);
        }
    });
    simulation.run();
    if (lost) {
        throw SimulationError(fmt::format("{} {}: an honest message ended as {} at {} s", kWholeObu,
                                          experiment.row.variant, name_of(lost->outcome),
                                          to_seconds(lost->time)));
    }
    return seen;
}

Comparison row_for(std::string variant, std::string quantity, std::string unit, double tolerance_percent,
                   std::string source) {
    Comparison row{std::string(kWholeObu), std::move(variant), "p256", std::move(quantity), std::move(unit)};
    row.tolerance_percent = tolerance_percent;
    row.role = Role::Theory;
    row.paper = "The default OBU with its firmware, against closed forms";
    row.source = std::move(source);
    return row;
}

/// Only sets the rate: the formula takes the service time that the run shows.
double verifications_per_second(const EngineRegistry& engines) {
    const EngineGroup group = load_config({}, {}, engines).settings->obu.engines;
    RandomStream random(0, "load");
    Moments cycles;
    for (int i = 0; i < 1000; ++i) {
        cycles.add(
            group.engine->estimate(random_job(EcOp::Verify, CurveId::P256, random, tag_backend())).cycles);
    }
    return group.clock_mhz * 1e6 / cycles.mean();
}

Experiment queueing(double load, double capacity_hz, double duration_s) {
    const double rate_hz = load * capacity_hz;
    Comparison row = row_for(fmt::format("load_{}", load), "mean_wait", "ms", 5, "Pollaczek-Khinchine");
    row.note =
        "W = rate * E[S^2] / (2 (1 - rate * E[S])), for Poisson arrivals; S is the time for which a message "
        "holds the engine";
    return {duration_s,
            {"traffic.source=poisson", fmt::format("traffic.rate_hz={}", rate_hz), "traffic.mean_contact_s=0",
             "traffic.pseudonym_change_s=0"},
            row,
            [per_ms = rate_hz / 1000](const Observation& seen, Comparison& result) {
                const double mean = seen.service_ms.mean();
                result.published =
                    per_ms * (seen.service_ms.variance() + mean * mean) / (2 * (1 - per_ms * mean));
                result.simulated = seen.waiting_ms.mean();
            }};
}

Experiment misses(double contact_s, double change_s, double duration_s) {
    Comparison row = row_for(fmt::format("contact_{}s_change_{}s", contact_s, change_s), "cache_miss_rate",
                             "%", 10, "1/(f * contact) + 1/(f * change)");
    row.published = 100 / (kBeaconHz * contact_s) + 100 / (kBeaconHz * change_s);
    return {
        duration_s,
        {fmt::format("traffic.beacon_hz={}", kBeaconHz), fmt::format("traffic.mean_contact_s={}", contact_s),
         fmt::format("traffic.pseudonym_change_s={}", change_s)},
        row,
        [](const Observation& seen, Comparison& result) { result.simulated = seen.miss_percent.mean(); }};
}

Experiment papers_hit_rate(double duration_s) {
    Comparison row = row_for("default", "cache_hit_rate", "%", 0.1, "Glas et al., Section 6.2");
    row.published = 99.68;
    return {duration_s, {}, row, [](const Observation& seen, Comparison& result) {
                result.simulated = 100 - seen.miss_percent.mean();
            }};
}

}  // namespace

std::vector<Comparison> compare_with_theory(const EngineRegistry& engines) {
    // Each run is long enough for its standard error to be about a third of its tolerance, or less.
    const double capacity_hz = verifications_per_second(engines);
    const std::vector<Experiment> experiments{
        queueing(0.3, capacity_hz, 2000), queueing(0.6, capacity_hz, 2000), queueing(0.8, capacity_hz, 5000),
        misses(10, 5, 1000), papers_hit_rate(1000)};
    std::deque<ChildProcess> children;
    for (const Experiment& experiment : experiments) {
        children.emplace_back([&] {
            const Observation seen = observe(experiment, engines);
            return std::string(reinterpret_cast<const char*>(&seen), sizeof seen);
        });
    }
    std::vector<Comparison> rows;
    for (std::size_t i = 0; i < experiments.size(); ++i) {
        Observation seen;
        children[i].answer().copy(reinterpret_cast<char*>(&seen), sizeof seen);
        experiments[i].evaluate(seen, rows.emplace_back(experiments[i].row));
    }
    return rows;
}

}  // namespace obu
