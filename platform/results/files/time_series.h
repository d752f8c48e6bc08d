#pragma once

#include "models/lib/files/result_folder.h"
#include "platform/results/statistics/busy_time.h"
#include "platform/results/statistics/statistics.h"

namespace obu {

/// Writes timeseries.csv. Each event counts in the row in whose time it falls; they come in order of time.
class TimeSeries {
public:
    TimeSeries(ResultFile& file, SimTime step, const ObuParams& obu);

    void add_arrival() { ++row_.offered; }
    /// Takes a message that is done.
    void add(const Message& message);
    void add_lookup(bool is_hit) { row_.received.cache.add(is_hit); }
    void add(const QueueLevel& level) { row_.queue.change(level.time, level.waiting); }

    /// When the present row is full.
    SimTime row_end() const { return row_.start + step_; }
    /// `busy` is the blocks' time since the start of the run.
    void write_row(SimTime end, const BlockTimes& busy);

private:
    struct Row {
        SimTime start{};
        BlockTimes busy_before{};
        QueueStatistics queue{SimTime{}, 0};
        std::uint64_t offered = 0;
        std::uint64_t sent = 0;
        OutcomeCounts outcomes;
        PeriodStatistics received;
    };

    ResultFile& file_;
    SimTime step_;
    const ObuParams& obu_;
    Row row_;
};

}  // namespace obu
