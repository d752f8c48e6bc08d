#include "platform/traffic/inputs/sumo/legs.h"

#include <fmt/core.h>

#include "obusim/errors.h"

namespace obu {

LegReader::LegReader(const Trace& trace, const SurveyParams& params, Bridges bridges)
    : name_(params.file),
      steps_(trace.read()),
      filter_(params.vehicle_types, params.ego),
      bridges_(std::move(bridges)) {}

std::optional<LegStep> LegReader::next() {
    while (!has_ended_ && (waiting_.size() < 2 || !is_complete(waiting_.front()))) {
        read_step();
    }
    if (waiting_.empty()) {
        return std::nullopt;
    }
    LegStep step = std::move(waiting_.front().step);
    waiting_.pop_front();
    samples_waiting_ -= step.legs.size() + 1;
    for (const Leg& leg : step.legs) {
        const auto open = leg.to ? open_.end() : open_.find(leg.from.id);
        if (open != open_.end() && open->second == &leg) {
            open_.erase(open);
        }
    }
    return step;
}

bool LegReader::is_complete(Waiting& waiting) {
    const double read_s = waiting_.back().step.time_s - waiting.step.time_s;
    for (; waiting.first_open < waiting.step.legs.size(); ++waiting.first_open) {
        const Leg& leg = waiting.step.legs[waiting.first_open];
        if (!leg.to && read_s < bridges_.longest_s(leg.from.id)) {
            return false;
        }
    }
    return true;
}

void LegReader::read_step() {
    auto step = steps_->next();
    has_ended_ = !step;
    if (has_ended_) {
        return;
    }
    filter_.apply(*step);
    const double previous_s = waiting_.empty() ? step->time_s : waiting_.back().step.time_s;
    LegStep& added = waiting_.emplace_back().step;
    added.time_s = step->time_s;
    // `open_` points into it, so it must not grow.
    added.legs.reserve(step->vehicles.size());
    for (TraceSample& sample : step->vehicles) {
        if (const auto open = open_.find(sample.id); open != open_.end()) {
            Leg& leg = *open->second;
            open_.erase(open);
            if (!sample.is_absent &&
                (leg.start_s == previous_s || added.time_s - leg.start_s <= bridges_.longest_s(sample.id))) {
                leg.to = {added.time_s, sample.place, sample.speed_mps};
            }
        }
        if (!sample.is_absent) {
            Leg& leg = added.legs.emplace_back(Leg{added.time_s, std::move(sample)});
            open_.emplace(leg.from.id, &leg);
        }
    }
    samples_waiting_ += added.legs.size() + 1;
    if (samples_waiting_ > kMaxSamplesAhead) {
        throw InputError(
            fmt::format("{}: more than the limit of {} samples come while a vehicle waits for its next, from "
                        "{} s on; sample all vehicles at like rates",
                        name_, kMaxSamplesAhead, waiting_.front().step.time_s));
    }
}

}  // namespace obu
