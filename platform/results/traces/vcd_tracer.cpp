#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>
#include <utility>

#include "models/lib/files/result_folder.h"
#include "platform/results/traces/tracer.h"

namespace obu {
namespace {

/// A block may report a span only when it is over, so changes are held back this long.
constexpr SimTime kLateness = from_seconds(0.25);
constexpr unsigned kWordBits = 32;
/// The format has no strings, so a name is a vector of characters, as in Verilog.
constexpr unsigned kTextBits = 8 * 40;

/// A value change dump as IEEE 1364 defines it.
class VcdTracer : public Tracer {
public:
    VcdTracer(ResultFile& file, TraceWindow window, const ObuParams& obu)
        : file_(file), window_(window), tracks_(obu), time_(window.start) {
        std::string outcomes;
        for (std::size_t index = 0; index < kOutcomeNames.size(); ++index) {
            outcomes += fmt::format(" {}={}", index + 1, kOutcomeNames[index]);
        }
        file_.write(
            fmt::format("$version obusim $end\n$comment outcome:{} $end\n$timescale 1 ps $end\n", outcomes));
        file_.write("$scope module obu $end\n");
        arrivals_ = declare("arrived", {{"rx_id", kWordBits}, {"tx_id", kWordBits}});
        done_ = declare("done", {{"rx_id", kWordBits}, {"tx_id", kWordBits}, {"outcome", 5}});
        queue_ = declare("queue", {{"waiting", 8}});
        lookups_ = declare("lookups", {{"hits", kWordBits}, {"misses", kWordBits}});
        firmware_ = declare("firmware", {{"interrupt", 1}, {"routine", kTextBits}});
        blocks_ = signals_.size();
        for (const std::string& name : tracks_.names()) {
            declare(name, {{"rx_id", kWordBits}, {"tx_id", kWordBits}, {"busy", 1}});
        }
        file_.write("$upscope $end\n$enddefinitions $end\n");
    }

    void arrival(MessageId /*id*/, const Message& message) override {
        set(message.arrival, arrivals_ + id_offset(message), message.number);
    }

    void activity(const Activity& activity, const Message* message) override {
        if (activity.end <= std::max(activity.start, window_.start)) {
            return;
        }
        const std::size_t scope = blocks_ + tracks_.of(activity) * 3;
        const auto pulse = [&](std::size_t signal, std::uint64_t value) {
            set(activity.start, signal, value);
            set(activity.end, signal, 0);
        };
        pulse(scope + 2, 1);
        if (message != nullptr) {
            pulse(scope + id_offset(*message), message->number);
        }
    }

    void closed(const Message& message, SimTime time) override {
        if (message.done) {
            set(time, done_ + id_offset(message), message.number);
            set(time, done_ + 2, static_cast<std::uint64_t>(message.outcome()) + 1);
        }
    }

    void cache(const CacheEvent& event) override {
        if (event.kind == CacheEvent::Kind::Hit) {
            set(event.time, lookups_, ++hits_);
        } else if (event.kind == CacheEvent::Kind::Miss) {
            set(event.time, lookups_ + 1, ++misses_);
        }
    }

    void queue(const QueueLevel& level) override { set_level(level.time, queue_, level.waiting); }

    void routine(SimTime start, SimTime end, std::string_view name) override {
        const auto [known, is_new] = text_numbers_.emplace(name, texts_.size());
        if (is_new) {
            std::string& bits = texts_.emplace_back();
            for (const char character : name.substr(0, kTextBits / 8)) {
                bits += fmt::format("{:08b}", static_cast<unsigned char>(character));
            }
        }
        set(start, firmware_ + 1, known->second);
        set(end, firmware_ + 1, 0);
    }

    void interrupt(SimTime time, bool is_high) override { set_level(time, firmware_, is_high ? 1 : 0); }

    void advance(SimTime now) override { apply_until(now - kLateness); }

    void finish(SimTime end) override {
        const SimTime last = std::min(end, window_.end);
        apply_until(last);
        write_changes();
        if (last > written_time_) {
            file_.write(fmt::format("#{}\n", last.count()));
        }
    }

private:
    struct Signal {
        std::string code;
        unsigned bits;
        /// Of a text, its place in texts_.
        std::uint64_t value = 0;
        std::uint64_t written = 0;
    };

    struct Change {
        SimTime time;
        /// At one instant, a span that ends makes way for one that starts.
        bool goes_last;
        std::uint64_t order;
        std::size_t signal;
        std::uint64_t value;

        bool operator>(const Change& other) const {
            return std::tie(time, goes_last, order) > std::tie(other.time, other.goes_last, other.order);
        }
    };

    static std::size_t id_offset(const Message& message) { return message.is_own ? 1 : 0; }

    /// Returns the index of the scope's first signal.
    std::size_t declare(const std::string& scope,
                        const std::vector<std::pair<const char*, unsigned>>& wires) {
        const std::size_t first = signals_.size();
        file_.write(fmt::format("$scope module {} $end\n", scope));
        for (const auto& [name, bits] : wires) {
            // Letters only, so that no code looks like a keyword or a time.
            const std::size_t index = signals_.size();
            const std::string code{static_cast<char>('A' + index % 26),
                                   static_cast<char>('A' + index / 26 % 26),
                                   static_cast<char>('A' + index / 676)};
            signals_.push_back({code, bits});
            file_.write(fmt::format("$var {} {} {} {} $end\n",
                                    bits == 1 || bits == kTextBits ? "wire" : "integer", bits, code, name));
        }
        file_.write("$upscope $end\n");
        return first;
    }

    void set(SimTime time, std::size_t signal, std::uint64_t value) {
        if (time < window_.end) {
            changes_.push({time, value != 0, order_++, signal, value});
        }
    }

    /// Of two levels at one instant, the later holds even if it is 0.
    void set_level(SimTime time, std::size_t signal, std::uint64_t value) {
        if (time < window_.end) {
            changes_.push({time, true, order_++, signal, value});
        }
    }

    void apply_until(SimTime limit) {
        for (; !changes_.empty() && changes_.top().time <= limit; changes_.pop()) {
            const Change& change = changes_.top();
            if (change.time > time_) {
                write_changes();
                time_ = change.time;
            }
            Signal& signal = signals_[change.signal];
            signal.value = change.value & ((std::uint64_t{1} << std::min(signal.bits, kWordBits)) - 1);
            if (has_started_) {
                touched_.push_back(change.signal);
            }
        }
    }

    std::string value_line(Signal& signal) const {
        signal.written = signal.value;
        if (signal.bits == kTextBits) {
            return fmt::format("b{} {}\n", texts_[signal.value], signal.code);
        }
        return signal.bits == 1 ? fmt::format("{}{}\n", signal.value, signal.code)
                                : fmt::format("b{:b} {}\n", signal.value, signal.code);
    }

    /// Writes the net effect of all changes at time_.
    void write_changes() {
        std::string lines;
        if (!std::exchange(has_started_, true)) {
            lines = "$dumpvars\n";
            for (Signal& signal : signals_) {
                lines += value_line(signal);
            }
            lines += "$end\n";
        }
        for (const std::size_t index : touched_) {
            if (Signal& signal = signals_[index]; signal.value != signal.written) {
                lines += value_line(signal);
            }
        }
        touched_.clear();
        if (!lines.empty()) {
            file_.write(fmt::format("#{}\n{}", time_.count(), lines));
            written_time_ = time_;
        }
    }

    ResultFile& file_;
    TraceWindow window_;
    Tracks tracks_;
    std::vector<Signal> signals_;
    std::size_t arrivals_ = 0;
    std::size_t done_ = 0;
    std::size_t queue_ = 0;
    std::size_t lookups_ = 0;
    std::size_t firmware_ = 0;
    std::size_t blocks_ = 0;
    std::uint64_t hits_ = 0;
    std::uint64_t misses_ = 0;
    /// In binary digits.
    std::vector<std::string> texts_{"0"};
    std::map<std::string, std::size_t> text_numbers_;

    std::priority_queue<Change, std::vector<Change>, std::greater<>> changes_;
    std::uint64_t order_ = 0;
    std::vector<std::size_t> touched_;
    bool has_started_ = false;
    SimTime time_;
    SimTime written_time_{};
};

}  // namespace

std::unique_ptr<Tracer> make_vcd_tracer(ResultFile& file, TraceWindow window, const ObuParams& obu) {
    return std::make_unique<VcdTracer>(file, window, obu);
}

}  // namespace obu
