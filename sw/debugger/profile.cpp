#include "sw/debugger/profile.h"

#include <algorithm>

namespace obu {
namespace {

/// Bounds the memory; an idle loop with longer passes is counted as work.
constexpr std::size_t kMaxUnsortedSteps = std::size_t{1} << 22;

}  // namespace

FirmwareProfile::FirmwareProfile(Controller& controller, CodeView& code)
    : controller_(controller), code_(code) {
    enter(code.start(), false, 1);
    controller.instructions.connect([this](const InstructionStart&) {
        if (unsorted_.size() >= kMaxUnsortedSteps) {
            sort_pass({Pass::Kind::Work});
        }
        unsorted_.push_back({code_.next_step(), false});
    });
    controller.interrupt_events.connect([this](const InterruptEvent& event) { note(event); });
    controller.passes.connect([this](const Pass& pass) { sort_pass(pass); });
}

FirmwareProfile::Word FirmwareProfile::word(CodeAddress address) const {
    const auto found = words_.find(address);
    return found != words_.end() ? found->second : Word{};
}

std::vector<CodeAddress> FirmwareProfile::addresses() const {
    std::vector<CodeAddress> all;
    for (const auto& [address, counts] : words_) {
        if (counts.executions > 0) {
            all.push_back(address);
        }
    }
    std::sort(all.begin(), all.end());
    return all;
}

void FirmwareProfile::note(const InterruptEvent& event) {
    if (event.kind == InterruptEvent::Kind::Rise) {
        rise_ = event.time;
        rise_address_ = controller_.core().last_address();
        return;
    }
    if (event.kind == InterruptEvent::Kind::Entry) {
        unsorted_.push_back({code_.entry_step(), true});
    }
    if (rise_ && event.kind != InterruptEvent::Kind::Fall) {
        const SimTime latency = controller_.local_time() - *rise_;
        latency_.sum += latency;
        if (++latency_.count == 1 || latency > latency_.worst) {
            latency_.worst = latency;
            latency_.worst_rise = *rise_;
            latency_.worst_address = rise_address_;
        }
    }
    rise_.reset();
}

void FirmwareProfile::sort_pass(const Pass& pass) {
    for (const Step& step : unsorted_) {
        deepest_stack_ = std::max<unsigned>(deepest_stack_, step.stack_use);
        if (pass.kind != Pass::Kind::Idle) {
            count(step, pass.times);
            storm_entries_ += step.is_entry && pass.kind == Pass::Kind::Storm ? pass.times : 0;
        } else {
            (step.is_taken ? words_[step.address].idled_taken : words_[step.address].idled_untaken) = true;
        }
    }
    unsorted_.clear();
}

void FirmwareProfile::count(const Step& step, std::uint64_t times) {
    const std::size_t frame_count = step.depth + 1U;
    while (frames_.size() < frame_count) {
        enter(step.address, false, times);
    }
    frames_.resize(frame_count);
    const Cycles cycles = times * step.cycles;
    if (step.is_entry) {
        enter(code_.handler(), true, times);
        entries_ += times;
    } else {
        Word& word = words_[step.address];
        word.executions += times;
        word.cycles += cycles;
        word.taken += step.is_taken ? times : 0;
    }

    cycles_ += cycles;
    frames_.back().routine->self += cycles;
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
        frame->routine->total += frame->is_recursive ? 0 : cycles;
        if (frame->is_interrupt) {
            break;
        }
    }
}

void FirmwareProfile::enter(CodeAddress entry, bool is_interrupt, std::uint64_t times) {
    Routine* const routine = &routines_[entry];
    routine->calls += times;
    const auto outer = std::find_if(frames_.rbegin(), frames_.rend(), [routine](const Frame& frame) {
        return frame.routine == routine || frame.is_interrupt;
    });
    frames_.push_back(
        {routine, is_interrupt, !is_interrupt && outer != frames_.rend() && outer->routine == routine});
}

}  // namespace obu
