#include "platform/results/traces/firmware_timeline.h"

#include <algorithm>

#include "models/processors/controller/controller.h"

namespace obu {

FirmwareTimeline::FirmwareTimeline(Controller& controller, TraceWindow window, std::uint64_t max_spans,
                                   const std::vector<std::unique_ptr<Tracer>>& tracers)
    : controller_(controller), window_(window), spans_left_(max_spans), tracers_(tracers) {
    controller.instructions.connect([this](const InstructionStart& next) { note(next); });
    controller.interrupt_events.connect([this](const InterruptEvent& event) { note(event); });
    controller.passes.connect([this](const Pass& pass) { note(pass); });
    controller.activity.connect([this](const Activity& work) { divide(work); });
}

void FirmwareTimeline::note(const InstructionStart& next) {
    std::string_view& routine = routines_[next.address];
    if (routine.empty()) {
        const std::string name = controller_.core().routine(next.address);
        routine = *names_.insert(name.empty() ? "no symbol" : name).first;
    }
    last_instruction_ = next.time;
    change(next.time, routine);
}

void FirmwareTimeline::note(const InterruptEvent& event) {
    using Kind = InterruptEvent::Kind;
    if (event.kind == Kind::Entry) {
        change(event.time, "interrupt entry");
    } else if (event.kind == (is_requested_ ? Kind::Fall : Kind::Rise)) {
        is_requested_ = !is_requested_;
        for (const auto& tracer : tracers_) {
            tracer->interrupt(event.time, is_requested_);
        }
    }
}

void FirmwareTimeline::note(const Pass& pass) {
    if (pass.kind == Pass::Kind::Idle && !changes_.empty()) {
        changes_.erase(changes_.begin(), changes_.end() - 1);
    } else if (pass.kind == Pass::Kind::Storm && pass.times > 1) {
        change(last_instruction_, "interrupt storm");
    }
}

void FirmwareTimeline::change(SimTime time, std::string_view routine) {
    if (changes_.empty() || changes_.back().routine != routine) {
        changes_.push_back({time, routine});
    }
}

void FirmwareTimeline::divide(const Activity& work) {
    for (; !changes_.empty() && !cut_at_; changes_.pop_front()) {
        const SimTime next = changes_.size() > 1 ? changes_[1].time : SimTime::max();
        const SimTime start = std::max({changes_.front().time, work.start, window_.start});
        const SimTime end = std::min({next, work.end, window_.end});
        if (start < end && spans_left_-- == 0) {
            cut_at_ = start;
        } else if (start < end) {
            for (const auto& tracer : tracers_) {
                tracer->routine(start, end, changes_.front().routine);
            }
        }
        if (next > work.end) {
            return;
        }
    }
    changes_.clear();
}

}  // namespace obu
