#include "platform/results/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/lib/wire/fragments.h"
#include "platform/obu/processor_choice.h"
#include "platform/results/files/message_log.h"
#include "platform/results/files/time_series.h"
#include "platform/results/scoreboard/scoreboard.h"
#include "platform/results/statistics/ideal_obu.h"
#include "platform/results/summary/lost_cause.h"
#include "platform/results/summary/requirement.h"
#include "platform/results/summary/summary_json.h"
#include "platform/results/summary/summary_text.h"
#include "platform/results/traces/firmware_timeline.h"
#include "platform/results/traces/tracer.h"
#include "platform/traffic/inputs/capture/capture_writer.h"

namespace obu {
namespace {

/// No model reports this many spans ahead of the kernel.
constexpr std::size_t kMostSpansAhead = 4096;

std::string latency_table(const Statistics& statistics) {
    std::string table = "direction,from_ms,to_ms,count\n";
    for (const auto& [name, direction] : {std::pair("rx", &statistics.rx), std::pair("tx", &statistics.tx)}) {
        for (const auto& [from, to, count] : direction->latency.coarse_bins()) {
            table += fmt::format("{},{},{},{}\n", name, to_milliseconds(from), to_milliseconds(to), count);
        }
    }
    return table;
}

std::string channel_table(const ChannelReport& channel) {
    using Band = ChannelReport::Band;
    std::string table = "from_m,to_m,sent,delivered\n";
    for (std::size_t i = 0; i < channel.bands.size(); ++i) {
        const double from_m = static_cast<double>(i) * Band::kWidthM;
        table += fmt::format("{},{},{},{}\n", from_m, i + 1 < Band::kMost ? from_m + Band::kWidthM : INFINITY,
                             channel.bands[i].sent, channel.bands[i].delivered);
    }
    return table;
}

}  // namespace

/// Holds each event back until the kernel has reached its time, then deals it out.
class Recorder::Parts {
public:
    Parts(ResultsParams params, ObuParams obu, const Source& source, ResultFolder* folder)
        : params_(std::move(params)),
          obu_(std::move(obu)),
          folder_(folder),
          scoreboard_(obu_, [this](const Message& message) { on_closed(message); }),
          ideal_(obu_),
          statistics_(params_.warmup, params_.belady ? std::optional(obu_.cache_entries) : std::nullopt),
          busy_(params_.warmup),
          awareness_(params_.awareness, params_.warmup, source) {
        if (!params_.requirements.empty()) {
            RunEnd unstarted;
            unstarted.source.figures = source.report().figures;
            create_processor(obu_.controller)->add_figures(unstarted.source.figures);
            requirement_ = Requirement(params_.requirements, summary_document(summary(unstarted)).figures);
        }
        if (folder_ != nullptr) {
            open_files(source);
        }
    }

    void connect(ObuProbes& probes) {
        probes.activity.connect([this](const Activity& activity) { on_activity(activity); });
        probes.verdict.connect([this](const Verdict& verdict) { on_verdict(verdict); });
        probes.delivery.connect([this](const Delivery& delivery) { on_delivery(delivery); });
        probes.cache.connect([this](const CacheEvent& event) {
            const Message* message = scoreboard_.find(event.message);
            cache_events_.push(event.time, {event, message != nullptr ? message->arrival : event.time});
        });
        probes.reset.connect([this](SimTime time) { busy_.cut_at_reset(time); });
        probes.sleep.connect([this](const SleepEvent& event) { busy_.add(event); });
        probes.queue.connect([this](const QueueLevel& level) { queue_levels_.push(level.time, level); });
        for (const auto& tracer : tracers_) {
            probes.console.connect([&trace = *tracer](const ConsoleLine& line) { trace.console(line); });
        }
    }

    void connect(Controller& controller) {
        if (!tracers_.empty()) {
            timeline_.emplace(controller, trace_window(), params_.max_traced_routines, tracers_);
        }
    }

    std::vector<std::string> warnings() const {
        const auto cut = timeline_ ? timeline_->cut_at() : std::nullopt;
        if (!cut) {
            return {};
        }
        return {fmt::format(
            "the traces show no routines after {:.3f} ms; narrow the window, or raise output.firmware_rows",
            to_milliseconds(*cut))};
    }

    MessageId observe(const Stimulus& stimulus) {
        catch_up(stimulus.time);
        MessageId id = kNoMessage;
        if (const auto* frame = std::get_if<Frame>(&stimulus.content)) {
            write_received(stimulus.time, *frame);
            id = enter(stimulus.time, *frame);
        } else if (const auto* own = std::get_if<OwnMessage>(&stimulus.content)) {
            id = scoreboard_.enter(stimulus.time, *own);
        } else if (const auto* census = std::get_if<Census>(&stimulus.content)) {
            awareness_.count_neighbours(stimulus.time, *census);
        }
        trace_arrival(id);
        return id;
    }

    bool is_fragment(const Frame& frame) const { return scoreboard_.is_fragment(frame); }

    MessageId observe_fragment(SimTime time, const Frame& fragment, const std::optional<Bytes>& joined) {
        catch_up(time);
        write_received(time, fragment);
        const auto whole = scoreboard_.join(time, fragment, joined);
        if (time >= params_.warmup) {
            statistics_.reassembly.add(whole.has_value(), joined.has_value());
        }
        const MessageId id = whole ? enter(time, *whole) : kNoMessage;
        trace_arrival(id);
        if (whole && !joined) {
            on_verdict({id, time, Outcome::QueueFull});
        }
        return id;
    }

    std::string lost_cause(double share) const {
        return obu::lost_cause(requirement_.conditions(), statistics_, share);
    }

    RunResults finish(const RunEnd& end) {
        // What happens at the very end belongs to the last row, not to an empty one after it.
        advance(end.time - SimTime(1));
        release(end.time);
        scoreboard_.close(end.time, end.obu_is_idle, end.interrupted);
        scoreboard_.check();
        awareness_.close(end.time);

        const Summary figures = summary(end);
        SummaryDocument document = summary_document(figures);
        RunResults results{std::move(document.json), summary_text(figures),
                           requirement_.failures(document.figures)};
        if (folder_ != nullptr) {
            complete_files(end, results.json);
        }
        return results;
    }

    void finish_traces(SimTime end) {
        release(end);
        scoreboard_.close(end, false, true);
        for (const auto& tracer : tracers_) {
            tracer->finish(end);
        }
    }

private:
    struct CacheEventOfMessage {
        CacheEvent event;
        SimTime arrival;
    };

    struct SentFrame {
        SimTime time;
        Network network;
        Bytes bytes;
    };

    Summary summary(const RunEnd& end) const { return {params_, obu_, end, statistics_, busy_, awareness_}; }

    TraceWindow trace_window() const {
        return {params_.trace_start, params_.trace_end > SimTime{} ? params_.trace_end : SimTime::max()};
    }

    void open_files(const Source& source) {
        for (const char* name : {"summary.json", "host.json", "latency.csv"}) {
            folder_->open(name);
        }
        if (params_.has_radio) {
            folder_->open("channel.csv");
        }
        if (params_.messages) {
            log_.emplace(folder_->open("messages.csv"), source);
        }
        if (params_.timeseries_step > SimTime{}) {
            series_.emplace(folder_->open("timeseries.csv"), params_.timeseries_step, obu_);
        }
        if (params_.trace) {
            const TraceWindow window = trace_window();
            tracers_.push_back(make_vcd_tracer(folder_->open("trace.vcd"), window, obu_));
            tracers_.push_back(make_perfetto_tracer(folder_->open("trace.json"), window, obu_));
        }
        if (params_.pcap) {
            air_.emplace(folder_->draft_path("air.pcap"), source.epoch());
            if (const Bytes& ca = params_.ca_certificate; !ca.empty()) {
                folder_->add("ca.oer", std::string(ca.begin(), ca.end()));
            }
            if (const Bytes& lists = params_.ca_revocations; !lists.empty()) {
                folder_->add("ca.crl", std::string(lists.begin(), lists.end()));
            }
        }
    }

    void complete_files(const RunEnd& end, const std::string& json) {
        if (series_) {
            series_->write_row(end.time, busy_.since_start());
        }
        for (const auto& tracer : tracers_) {
            tracer->finish(end.time);
        }
        if (air_) {
            write_sent(end.obu_is_idle ? SimTime::max() : end.time);
            air_->finish();
        }
        if (params_.has_radio) {
            folder_->add("channel.csv", channel_table(end.source.channel.value_or(ChannelReport{})));
        }
        folder_->add("latency.csv", latency_table(statistics_));
        folder_->add("summary.json", json);
        folder_->add("host.json", host_json(end));
        folder_->check();
    }

    void catch_up(SimTime time) {
        advance(time);
        write_sent(time);
        scoreboard_.check();
        if (folder_ != nullptr) {
            folder_->check();
        }
    }

    void trace_arrival(MessageId id) {
        if (id != kNoMessage) {
            for (const auto& tracer : tracers_) {
                tracer->arrival(id, *scoreboard_.find(id));
            }
        }
    }

    void write_received(SimTime time, const Frame& frame) {
        if (air_) {
            air_->write_received(time, frame);
        }
    }

    MessageId enter(SimTime time, const Frame& frame) {
        awareness_.hear_frame(time, frame.truth);
        if (series_) {
            series_->add_arrival();
        }
        const MessageId id = scoreboard_.enter(time, frame);
        ideal_.hear(*scoreboard_.find(id));
        return id;
    }

    void write_sent(SimTime now) {
        sent_.release(
            now, [this](const SentFrame& sent) { air_->write_sent(sent.time, sent.network, sent.bytes); });
    }

    void on_activity(const Activity& activity) {
        const bool needs_message = activity.block == Block::Engine || !tracers_.empty();
        const Message* message = needs_message ? scoreboard_.find(activity.message) : nullptr;
        busy_.add(activity, message);
        if (activity.block == Block::Cipher && activity.what == kExpansionJob) {
            expanding_until_ = activity.end;
        }
        for (const auto& tracer : tracers_) {
            tracer->activity(activity, message);
        }
        // Firmware can be busy for long with no stimulus to tell the time.
        if (busy_.pending() > 2 * kMostSpansAhead) {
            advance(busy_.pending_start(kMostSpansAhead));
        }
    }

    void on_verdict(const Verdict& verdict) {
        if (is_dropped(verdict.outcome) && verdict.time >= params_.warmup &&
            verdict.time < expanding_until_) {
            const Message* message = scoreboard_.find(verdict.message);
            statistics_.dropped_while_expanding += message != nullptr && !message->is_own ? 1 : 0;
        }
        scoreboard_.record(verdict);
    }

    void on_delivery(const Delivery& delivery) {
        scoreboard_.record(delivery);
        if (air_ && delivery.endpoint == Endpoint::Radio) {
            if (const Message* message = scoreboard_.find(delivery.message)) {
                const Fragmentation split(delivery.bytes.size(), obu_.fragments.frame_bytes);
                for (std::size_t index = 0; index < split.count(); ++index) {
                    sent_.push(delivery.time,
                               {delivery.time, message->network,
                                split.frame(delivery.bytes, message->sender.value_or(0), index)});
                }
            }
        }
    }

    void on_closed(const Message& message) {
        const SimTime time = std::min(message.done.value_or(now_), now_);
        statistics_.add(message);
        if (!message.is_own) {
            awareness_.add(message, time);
            statistics_.lost_by_design += ideal_.settle(message) && message.arrival >= params_.warmup ? 1 : 0;
        }
        if (log_) {
            log_->add(message);
        }
        if (series_ && message.done) {
            series_->add(message);
        }
        for (const auto& tracer : tracers_) {
            tracer->closed(message, time);
        }
    }

    void advance(SimTime now) {
        while (series_ && series_->row_end() <= now) {
            release(series_->row_end());
            series_->write_row(series_->row_end(), busy_.since_start());
        }
        release(now);
    }

    void release(SimTime now) {
        now_ = std::max(now_, now);
        busy_.advance(now_);
        scoreboard_.advance(now_);
        cache_events_.release(now_, [this](const CacheEventOfMessage& cached) {
            const CacheEvent& event = cached.event;
            statistics_.add(event, cached.arrival);
            if (series_ && (event.kind == CacheEvent::Kind::Hit || event.kind == CacheEvent::Kind::Miss)) {
                series_->add_lookup(event.kind == CacheEvent::Kind::Hit);
            }
            for (const auto& tracer : tracers_) {
                tracer->cache(event);
            }
        });
        queue_levels_.release(now_, [this](const QueueLevel& level) {
            statistics_.queue.change(level.time, level.waiting);
            if (series_) {
                series_->add(level);
            }
            for (const auto& tracer : tracers_) {
                tracer->queue(level);
            }
        });
        for (const auto& tracer : tracers_) {
            tracer->advance(now_);
        }
    }

    ResultsParams params_;
    ObuParams obu_;
    ResultFolder* folder_;
    Requirement requirement_;

    SimTime now_{};
    Deferred<CacheEventOfMessage> cache_events_;
    Deferred<QueueLevel> queue_levels_;
    Deferred<SentFrame> sent_;

    Scoreboard scoreboard_;
    IdealObu ideal_;
    Statistics statistics_;
    SimTime expanding_until_{};
    BusyTime busy_;
    Awareness awareness_;

    std::optional<MessageLog> log_;
    std::optional<TimeSeries> series_;
    std::vector<std::unique_ptr<Tracer>> tracers_;
    std::optional<FirmwareTimeline> timeline_;
    std::optional<CaptureWriter> air_;
};

Recorder::Recorder(const ResultsParams& params, const ObuParams& obu, const Source& source,
                   ResultFolder* folder)
    : parts_(std::make_unique<Parts>(params, obu, source, folder)) {}

Recorder::~Recorder() = default;

void Recorder::connect(ObuProbes& probes) {
    parts_->connect(probes);
}

void Recorder::connect(Controller& controller) {
    parts_->connect(controller);
}

std::vector<std::string> Recorder::warnings() const {
    return parts_->warnings();
}

MessageId Recorder::observe(const Stimulus& stimulus) {
    return parts_->observe(stimulus);
}

std::string Recorder::lost_cause(double share) const {
    return parts_->lost_cause(share);
}

bool Recorder::is_fragment(const Frame& frame) const {
    return parts_->is_fragment(frame);
}

MessageId Recorder::observe_fragment(SimTime time, const Frame& fragment,
                                     const std::optional<Bytes>& joined) {
    return parts_->observe_fragment(time, fragment, joined);
}

void Recorder::finish_traces(SimTime end) {
    parts_->finish_traces(end);
}

RunResults Recorder::finish(const RunEnd& end) {
    return parts_->finish(end);
}

}  // namespace obu
