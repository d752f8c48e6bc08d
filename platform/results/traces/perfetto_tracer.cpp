#include <fmt/core.h>

#include <algorithm>

#include "models/lib/files/result_folder.h"
#include "platform/results/summary/summary_json.h"
#include "platform/results/traces/tracer.h"

namespace obu {
namespace {

using std::chrono::nanoseconds;

/// Perfetto keeps nanoseconds. Cutting both ends of a span alike keeps neighbours from overlapping.
nanoseconds cut(SimTime time) {
    return std::chrono::duration_cast<nanoseconds>(time);
}

std::string microseconds(nanoseconds time) {
    return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

std::string label_of(const Message& message) {
    return fmt::format("{} {}", message.direction(), message.number);
}

/// Chrome's JSON trace format, which Perfetto sorts by time as it reads. A block is a thread, and a message
/// is a flow through its slices.
class PerfettoTracer : public Tracer {
public:
    PerfettoTracer(ResultFile& file, TraceWindow window, const ObuParams& obu)
        : file_(file), window_(window), tracks_(obu), end_tracks_(kFirstBlock + tracks_.names().size()) {
        file_.write(R"({"displayTimeUnit":"ns","traceEvents":[)"
                    "\n"
                    R"({"ph":"M","pid":1,"tid":0,"name":"process_name","args":{"name":"OBU"}})");
        std::vector<std::string> names{"radio", "own messages"};
        names.insert(names.end(), tracks_.names().begin(), tracks_.names().end());
        names.insert(names.end(), {"ipm", "refused", "cache events", "console", "firmware"});
        for (std::size_t track = 0; track < names.size(); ++track) {
            write('M', track, fmt::format(R"("name":"thread_name","args":{{"name":"{}"}})", names[track]));
            write('M', track, fmt::format(R"("name":"thread_sort_index","args":{{"sort_index":{}}})", track));
        }
    }

    void arrival(MessageId id, const Message& message) override {
        if (window_.contains(message.arrival)) {
            // A flow must start before its first step, and the bus may take the message at once.
            const nanoseconds start = std::max(nanoseconds(0), cut(message.arrival) - nanoseconds(1));
            slice(message.is_own ? kOwnMessages : kRadio, start, start, label_of(message),
                  flow(id, message, R"("flow_out":true)"));
        }
    }

    void activity(const Activity& activity, const Message* message) override {
        if (activity.end <= window_.start || activity.start >= window_.end) {
            return;
        }
        slice(
            kFirstBlock + tracks_.of(activity), cut(std::max(activity.start, window_.start)),
            cut(std::min(activity.end, window_.end)), activity.what,
            message != nullptr ? flow(activity.message, *message, R"("flow_in":true,"flow_out":true)") : "");
    }

    void closed(const Message& message, SimTime time) override {
        if (time < window_.start || message.arrival >= window_.end) {
            return;
        }
        const Outcome outcome = message.outcome();
        if (message.done && window_.contains(time)) {
            const std::size_t track = outcome == Outcome::Signed     ? kRadio
                                      : outcome == Outcome::Verified ? end_tracks_ + kIpm
                                                                     : end_tracks_ + kRefused;
            slice(track, cut(time), cut(time), fmt::format("{} {}", label_of(message), name_of(outcome)),
                  flow(message.verdict.message, message, R"("flow_in":true)"));
        }
        // Its whole stay, which shows the waiting too. Stays overlap, so they are asynchronous events.
        const std::string stay = fmt::format(R"("cat":"message","name":"{}","id":"0x{:x}")",
                                             message.is_own ? "sending" : "receiving", message.sequence + 1);
        write('b', kRadio,
              fmt::format(R"("ts":{},{},"args":{{"message":"{}","outcome":"{}"}})",
                          microseconds(cut(std::max(message.arrival, window_.start))), stay,
                          label_of(message), name_of(outcome)));
        write('e', kRadio,
              fmt::format(R"("ts":{},{})", microseconds(cut(std::min(time, window_.end))), stay));
    }

    void cache(const CacheEvent& event) override {
        constexpr std::array<std::string_view, 4> kKinds{"hit", "miss", "insertion", "eviction"};
        if (window_.contains(event.time)) {
            slice(end_tracks_ + kCacheEvents, cut(event.time), cut(event.time),
                  kKinds[static_cast<std::size_t>(event.kind)],
                  fmt::format(R"(,"args":{{"certificate":"{:016x}"}})", event.certificate));
        }
    }

    void queue(const QueueLevel& level) override {
        if (level.time <= window_.start) {
            first_level_ = level.waiting;
        } else if (level.time < window_.end) {
            write_level(level.time, level.waiting);
        }
    }

    void console(const ConsoleLine& line) override {
        if (window_.contains(line.time)) {
            slice(end_tracks_ + kConsole, cut(line.time), cut(line.time), line.text, "");
        }
    }

    void routine(SimTime start, SimTime end, std::string_view name) override {
        slice(end_tracks_ + kFirmware, cut(start), cut(end), name, "");
    }

    void interrupt(SimTime time, bool is_high) override {
        if (time <= window_.start) {
            is_first_high_ = is_high;
        } else if (time < window_.end) {
            write_interrupt(time, is_high);
        }
    }

    void finish(SimTime end) override {
        if (end >= window_.start) {
            write_interrupt(window_.start, is_first_high_);
            write_level(window_.start, first_level_);
        }
        file_.write("\n]}\n");
    }

private:
    enum FirstTrack : std::size_t { kRadio, kOwnMessages, kFirstBlock };
    enum EndTrack : std::size_t { kIpm, kRefused, kCacheEvents, kConsole, kFirmware };

    /// A message that arrived before the window has no start for its flow, and only its label is given.
    std::string flow(MessageId id, const Message& message, std::string_view ends) const {
        const std::string label = fmt::format(R"(,"args":{{"message":"{}"}})", label_of(message));
        return window_.contains(message.arrival) ? fmt::format(R"({},"bind_id":"0x{:x}",{})", label, id, ends)
                                                 : label;
    }

    void slice(std::size_t track, nanoseconds start, nanoseconds end, std::string_view name,
               std::string_view more) {
        write('X', track,
              fmt::format(R"("ts":{},"dur":{},"cat":"obu","name":{}{})", microseconds(start),
                          microseconds(end - start), json_string(name), more));
    }

    void write_level(SimTime time, unsigned waiting) {
        write('C', kRadio,
              fmt::format(R"("ts":{},"name":"queue","args":{{"waiting":{}}})", microseconds(cut(time)),
                          waiting));
    }

    void write_interrupt(SimTime time, bool is_high) {
        write('C', kRadio,
              fmt::format(R"("ts":{},"name":"interrupt","args":{{"request":{:d}}})", microseconds(cut(time)),
                          is_high));
    }

    void write(char phase, std::size_t track, std::string_view fields) {
        // The thread with the process's number would be shown as its main thread.
        file_.write(fmt::format(",\n{{\"ph\":\"{}\",\"pid\":1,\"tid\":{},{}}}", phase, track + 2, fields));
    }

    ResultFile& file_;
    TraceWindow window_;
    Tracks tracks_;
    std::size_t end_tracks_;
    unsigned first_level_ = 0;
    bool is_first_high_ = false;
};

}  // namespace

std::unique_ptr<Tracer> make_perfetto_tracer(ResultFile& file, TraceWindow window, const ObuParams& obu) {
    return std::make_unique<PerfettoTracer>(file, window, obu);
}

}  // namespace obu
