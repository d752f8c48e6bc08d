#include "platform/results/files/time_series.h"

#include <fmt/core.h>

#include <algorithm>

namespace obu {

TimeSeries::TimeSeries(ResultFile& file, SimTime step, const ObuParams& obu)
    : file_(file), step_(step), obu_(obu) {
    file_.write(
        "time_s,duration_s,offered_per_s,verified_per_s,rejected_per_s,dropped_per_s,signed_per_s,loss,"
        "queue_mean,queue_max,hit_rate,latency_mean_ms,latency_p99_ms,latency_max_ms");
    for (const std::string_view block : kBlockNames) {
        file_.write(fmt::format(",utilisation_{}", block));
    }
    file_.write("\n");
}

void TimeSeries::add(const Message& message) {
    if (message.is_own) {
        row_.sent += message.outcome() == Outcome::Signed ? 1 : 0;
    } else {
        row_.outcomes.add(message.outcome());
        row_.received.add(message);
    }
}

void TimeSeries::write_row(SimTime end, const BlockTimes& busy) {
    const SimTime duration = end - row_.start;
    if (duration <= SimTime{}) {
        return;
    }
    std::string line = fmt::format("{},{}", to_seconds(row_.start), to_seconds(duration));
    const auto add_cell = [&line](Figure figure) { line += figure ? fmt::format(",{:.7g}", *figure) : ","; };
    for (const std::uint64_t count : {row_.offered, row_.outcomes[Outcome::Verified],
                                      row_.outcomes.rejected(), row_.outcomes.dropped(), row_.sent}) {
        add_cell(ratio(count, to_seconds(duration)));
    }
    const PeriodStatistics& received = row_.received;
    for (const Figure figure :
         {received.honest.loss(), row_.queue.mean(end), Figure(row_.queue.max()), received.cache.hit_rate(),
          received.latency.mean_ms(), received.latency.percentile_ms(99), received.latency.max_ms()}) {
        add_cell(figure);
    }
    BlockTimes within{};
    BlockTimes written = row_.busy_before;
    for (std::size_t block = 0; block < within.size(); ++block) {
        // The controller reports a span when it is over. What does not fit into the row goes into the next.
        const TimeSum room = TimeSum(duration) * instances_of(static_cast<Block>(block), obu_);
        within[block] = std::min(busy[block] - written[block], room);
        written[block] += within[block];
        add_cell(utilisation(static_cast<Block>(block), within, duration, obu_));
    }
    file_.write(line + "\n");
    row_ = Row{end, written, QueueStatistics(end, row_.queue.waiting())};
}

}  // namespace obu
