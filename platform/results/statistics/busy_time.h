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

/// What some instances of a block did after the warm-up.
struct Work {
    TimeSum time{};
    /// Parts of `time` for which an engine waited: for its host's share of a job, and for jobs that it lacks.
    TimeSum host_time{};
    TimeSum software_time{};
    std::uint64_t jobs = 0;
    std::uint64_t software_jobs = 0;

    Work& operator+=(const Work& other);
};

/// Adds up the blocks' activity, but only as far as the simulation has come.
class BusyTime {
public:
    explicit BusyTime(SimTime warmup) : warmup_(warmup) {}

    /// `message` may be null.
    void add(const Activity& activity, const Message* message);
    void add(const SleepEvent& event);
    void cut_at_reset(SimTime time);
    void advance(SimTime now);
    /// The spans that advance() has not yet passed, in the order of their reports.
    std::size_t pending() const { return pending_.size(); }
    SimTime pending_start(std::size_t index) const { return pending_[index].start; }

    BlockTimes since_start() const;
    BlockTimes measured() const;
    /// For which engines were held by their hosts' software.
    TimeSum software_time() const;
    /// In the warm-up too.
    bool has_run_software(Block block) const { return has_run_software_[static_cast<std::size_t>(block)]; }
    Work work(Block block, unsigned first_instance = 0, unsigned instances = UINT16_MAX) const;
    /// After the warm-up, at work or polling.
    SimTime controller_awake(SimTime end) const;
    /// The measured time of each group of ObuParams::pool().
    std::vector<TimeSum> pool_times(const ObuParams& obu) const;
    /// What received messages of this kind took of the measured Block::Engine.
    TimeSum engine_time(Fault fault) const { return engine_by_fault_[static_cast<std::size_t>(fault)]; }

private:
    struct Span {
        SimTime start;
        SimTime end;
        /// The host's share is taken to come first.
        SimTime host_end;
        Block block;
        unsigned instance;
        bool is_software;
        std::optional<Fault> charged_to;
        /// A job after the warm-up, of which nothing has been booked.
        bool is_uncounted;
    };

    void book(Span& span, SimTime until);
    SimTime after_warmup(SimTime start, SimTime end) const;

    SimTime warmup_;
    std::vector<Span> pending_;
    BlockTimes in_warmup_{};
    /// By Block, then by instance.
    std::array<std::vector<Work>, kBlockNames.size()> work_;
    std::array<bool, kBlockNames.size()> has_run_software_{};
    SimTime slept_{};
    std::optional<SimTime> asleep_since_;
    std::array<TimeSum, kFaultLabels.size()> engine_by_fault_{};
};

}  // namespace obu
