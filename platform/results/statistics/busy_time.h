#pragma once

#include <array>
#include <vector>

#include "obusim/obu_params.h"
#include "platform/results/scoreboard/message.h"
#include "platform/results/statistics/figure.h"

namespace obu {

/// By Block, summed over its instances.
using BlockTimes = std::array<TimeSum, kBlockNames.size()>;

/// How many of a block the OBU has.
unsigned instances_of(Block block, const ObuParams& obu);
/// Nothing for a block that the OBU lacks.
Figure utilisation(Block block, const BlockTimes& busy, SimTime window, const ObuParams& obu);

/// Adds up the blocks' activity, but only as far as the simulation has come.
class BusyTime {
public:
    explicit BusyTime(SimTime warmup) : warmup_(warmup) {}

    /// `message` may be null.
    void add(const Activity& activity, const Message* message);
    void cut_at_reset(SimTime time);
    void advance(SimTime now);
    /// The spans that advance() has not yet passed, in the order of their reports.
    std::size_t pending() const { return pending_.size(); }
    SimTime pending_start(std::size_t index) const { return pending_[index].start; }

    const BlockTimes& since_start() const { return since_start_; }
    const BlockTimes& measured() const { return measured_; }
    /// For which engines were held by their hosts' software.
    TimeSum software_time() const { return software_; }
    /// The measured time of each group of ObuParams::pool().
    std::vector<TimeSum> pool_times(const ObuParams& obu) const;
    /// What received messages of this kind took of the measured Block::Engine.
    TimeSum engine_time(Fault fault) const { return engine_by_fault_[static_cast<std::size_t>(fault)]; }

private:
    struct Span {
        SimTime start;
        SimTime end;
        Block block;
        unsigned instance;
        bool is_software;
        std::optional<Fault> charged_to;
    };

    SimTime warmup_;
    std::vector<Span> pending_;
    BlockTimes since_start_{};
    BlockTimes measured_{};
    std::vector<TimeSum> by_engine_;
    TimeSum software_{};
    std::array<TimeSum, kFaultLabels.size()> engine_by_fault_{};
};

}  // namespace obu
