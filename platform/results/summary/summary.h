#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/results/cost/area.h"
#include "platform/results/cost/energy.h"
#include "platform/results/recorder.h"
#include "platform/results/statistics/awareness.h"
#include "platform/results/statistics/busy_time.h"
#include "platform/results/statistics/statistics.h"

namespace obu {

struct BlockLoad {
    std::string_view block;
    /// Nothing for a block that the OBU lacks.
    Figure utilisation;
};

/// All that is known of a finished run, and what follows from it.
struct Summary {
    const ResultsParams& params;
    const ObuParams& obu;
    const RunEnd& end;
    const Statistics& statistics;
    const BusyTime& busy;
    const Awareness& awareness;

    Bill bill = bill_of(obu, params, busy, end.time);
    Area area = area_of(bill, params.costs);
    Energy energy = energy_of(bill, params.costs, window());

    /// The time after the warm-up.
    SimTime window() const;
    Figure per_second(std::uint64_t count) const { return ratio(count, to_seconds(window())); }
    Figure loss() const { return statistics.of(Fault::None).loss(); }
    Figure design_loss() const {
        return ratio(statistics.lost_by_design, statistics.of(Fault::None).decided());
    }
    Figure stage_mean_ms(std::size_t stage) const;
    /// Of the engines' busy time, what received messages of this kind took.
    Figure engine_share(Fault fault) const;
    /// Of all engines' busy time, that for which their hosts' software held them.
    Figure software_share() const;
    Figure belady_hit_rate() const;
    Amount energy_per_verified_uj() const;
    Amount mean_power_mw() const;
    /// Of the weakest scheme in use. Nothing if none is, or one's is unknown.
    std::optional<unsigned> security_bits() const;

    std::vector<BlockLoad> loads() const;
    /// Nothing if none was busy, or the firmware stalled.
    std::optional<BlockLoad> busiest() const;
    /// The busiest block; but if that is the engines, and they stand idle while messages queue, the block for
    /// which they wait.
    std::optional<BlockLoad> bottleneck() const;
    bool is_overloaded() const;
    /// Whether most of what overflowed did so while messages waited for linkage values.
    bool expansion_overflows_queue() const;
    bool cache_is_too_small() const;
    /// The figures that are over twice what they are after the cold start, such as "the loss".
    std::vector<std::string> doubled_by_cold_start() const;
    bool cold_start_dominates() const;
};

}  // namespace obu
