#include "platform/serve/fleet.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/traffic/generated.h"
#include "platform/traffic/stations/own_vehicle.h"

namespace obu {
namespace {

/// A recording with no frames, since those come from the other simulator.
class Silence final : public Source {
public:
    explicit Silence(Time64 epoch) : epoch_(epoch) {}

    std::optional<Stimulus> next() override { return std::nullopt; }
    Time64 epoch() const override { return epoch_; }
    std::string vehicle_name(VehicleIndex /*vehicle*/) const override { return {}; }
    SourceReport report() const override { return {}; }

private:
    Time64 epoch_;
};

}  // namespace

Fleet::Fleet(Settings settings, Console console)
    : settings_(std::move(settings)), console_(std::move(console)) {
    settings_.run.duration = from_seconds(kMaxDurationSeconds);
    // Workers compute ahead, and no frame is known ahead.
    settings_.run.threads = 1;
    settings_.traffic.input.reads_file = false;
    set_epoch(kGeneratedEpoch);
    // What only an OBU's constructor refuses must not wait for the first frame.
    const ServedObu trial(setup_->obu, {}, std::make_unique<Silence>(epoch_), decisions_);
}

void Fleet::set_epoch(Time64 epoch) {
    if (has_had_frames_ && epoch != epoch_) {
        throw InputError("the clocks are running already; give epoch_s before the first frame");
    }
    if (!has_had_frames_) {
        settings_.traffic.input.create = [epoch](const TrafficParams& params, const TrafficRun& run) {
            return traffic_from(std::make_unique<Silence>(epoch), params, run);
        };
        setup_ = std::make_unique<Setup>(settings_);
        epoch_ = epoch;
    }
}

void Fleet::require_not_past(SimTime time) const {
    if (time < now_) {
        constexpr std::chrono::nanoseconds kNanosecond(1);
        throw InputError(fmt::format("{} ns has passed: the time is {} ns, and never goes back",
                                     time / kNanosecond, now_ / kNanosecond));
    }
}

Time64 Fleet::clock_at(SimTime time) const {
    return epoch_ + static_cast<Time64>(time / std::chrono::microseconds(1));
}

void Fleet::add(const std::string& obu, SimTime time, Frame frame,
                const std::optional<GeoPosition>& position) {
    require_not_past(time);
    if (nodes_.size() == kMaxObus && nodes_.count(obu) == 0) {
        throw InputError(
            fmt::format("more than the limit of {} OBUs; remove those that have left", kMaxObus));
    }
    if (waiting_frames_ == kMaxWaitingFrames || waiting_bytes_ + frame.message.size() > kMaxWaitingBytes) {
        throw InputError(
            fmt::format("more than the limit of {} frames or {} MB wait; send advance_ns more often",
                        kMaxWaitingFrames, kMaxWaitingBytes >> 20));
    }
    has_had_frames_ = true;
    ++waiting_frames_;
    waiting_bytes_ += frame.message.size();
    auto& entry = *nodes_.try_emplace(obu).first;
    if (entry.second.undecided_frames() == 0) {
        busy_.push_back(&entry);
    }
    entry.second.waiting.emplace(time, Stimulus{time, position, std::move(frame), clock_at(time)});
}

void Fleet::remove(const std::string& obu) {
    const auto node = nodes_.find(obu);
    if (node == nodes_.end()) {
        throw InputError(fmt::format("there is no OBU {}", shown(obu)));
    }
    if (node->second.undecided_frames() > 0) {
        throw InputError(fmt::format("OBU {} has frames that are not decided; advance first", shown(obu)));
    }
    nodes_.erase(node);
}

std::vector<Decision> Fleet::advance(SimTime time) {
    require_not_past(time);
    now_ = time;
    for (auto* entry : busy_) {
        try {
            advance(entry->first, entry->second);
        } catch (const std::exception& error) {
            throw SimulationError(fmt::format("OBU {}: {}", shown(entry->first), error.what()));
        }
    }
    const auto is_done = [](const auto* entry) { return entry->second.undecided_frames() == 0; };
    busy_.erase(std::remove_if(busy_.begin(), busy_.end(), is_done), busy_.end());

    std::sort(decisions_.begin(), decisions_.end(), [](const Decision& a, const Decision& b) {
        return std::tie(a.done, a.frame) < std::tie(b.done, b.frame);
    });
    assumed_ += std::count_if(decisions_.begin(), decisions_.end(),
                              [](const Decision& decision) { return decision.is_assumed; });
    return std::exchange(decisions_, {});
}

void Fleet::advance(const std::string& name, Node& node) {
    while (!node.waiting.empty() && node.waiting.begin()->first <= now_) {
        const Stimulus& arrival = node.waiting.begin()->second;
        if (!node.obu) {
            switch_on(name, node, arrival.time);
        }
        node.obu->receive(arrival);
        --waiting_frames_;
        waiting_bytes_ -= std::get<Frame>(arrival.content).message.size();
        node.waiting.erase(node.waiting.begin());
    }
    if (node.obu && node.obu->undecided_frames() > 0) {
        node.obu->advance(now_);
    }
}

void Fleet::switch_on(const std::string& name, Node& node, SimTime first_frame) {
    // As in a replay, whose first frame comes within its first microsecond.
    const SimTime start = std::chrono::floor<std::chrono::microseconds>(first_frame);
    ObuParams& params = setup_->obu;
    params.epoch = clock_at(start);
    auto own_messages = with_own_vehicle(std::make_unique<Silence>(params.epoch), settings_.traffic,
                                         settings_.run.duration, params.seed);
    node.obu = std::make_unique<ServedObu>(params, start, std::move(own_messages), decisions_);
    node.obu->console().connect(
        [this, &name, start](const ConsoleLine& line) { console_(name, {start + line.time, line.text}); });
}

std::vector<std::string> Fleet::warnings() const {
    std::vector<std::string> warnings = setup_->traffic.warnings;
    warnings.insert(warnings.end(), setup_->prepared.warnings.begin(), setup_->prepared.warnings.end());
    if (assumed_ > 0) {
        warnings.push_back(
            fmt::format("{} of the verified messages rest on a check that could not be made", assumed_));
    }
    std::size_t undecided = 0;
    std::optional<std::string> stall;
    for (const auto* entry : busy_) {
        const auto& [name, node] = *entry;
        undecided += node.undecided_frames();
        if (const auto cause = node.obu && !stall ? node.obu->stall() : std::nullopt) {
            stall = fmt::format("; OBU {}: {}", shown(name), *cause);
        }
    }
    if (undecided > 0) {
        warnings.push_back(fmt::format("the input ended with {} of the frames not decided{}", undecided,
                                       stall.value_or("; end it with a later advance_ns")));
    }
    return warnings;
}

}  // namespace obu
