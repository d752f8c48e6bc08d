#include "platform/results/summary/lost_cause.h"

#include <map>

#include "platform/results/summary/figure_names.h"

namespace obu {
namespace {

/// Less of a run, or fewer messages, say too little about the rate.
constexpr double kLeastShareRun = 0.02;
constexpr std::uint64_t kLeastMessagesSeen = 50;
constexpr double kRateMargin = 2;

std::uint64_t count_later_than(const Histogram& latency, double limit_ms) {
    std::uint64_t late = 0;
    for (const Histogram::Bin& bin : latency.coarse_bins()) {
        late += to_milliseconds(bin.from) > limit_ms ? bin.count : 0;
    }
    return late;
}

}  // namespace

std::string lost_cause(const std::vector<Requirement::Condition>& conditions, const Statistics& statistics,
                       double share) {
    const OutcomeCounts& honest = statistics.of(Fault::None);
    if (share < kLeastShareRun || honest.total() < kLeastMessagesSeen) {
        return "";
    }
    const auto least_share = [share](std::uint64_t part, std::uint64_t so_far) {
        return ratio(part, kRateMargin * static_cast<double>(so_far) / share).value_or(0);
    };
    const std::map<std::string, std::uint64_t> lost{{kLossFigure, honest.rejected() + honest.dropped()},
                                                    {kDesignLossFigure, statistics.lost_by_design}};
    const std::map<std::string, double> may_be_late{{"latency_ms.rx.p50", 0.5},
                                                    {"latency_ms.rx.p95", 0.05},
                                                    {"latency_ms.rx.p99", 0.01},
                                                    {"latency_ms.rx.max", 0}};
    std::string too_late;
    for (const Requirement::Condition& condition : conditions) {
        if (!condition.is_ceiling()) {
            continue;
        }
        if (const auto loss = lost.find(condition.figure);
            loss != lost.end() && least_share(loss->second, honest.total()) > condition.limit) {
            return condition.figure;
        }
        if (const auto tail = may_be_late.find(condition.figure);
            tail != may_be_late.end() && least_share(count_later_than(statistics.rx.latency, condition.limit),
                                                     statistics.rx.outcomes.total()) > tail->second) {
            too_late = condition.figure;
        }
    }
    return too_late;
}

}  // namespace obu
