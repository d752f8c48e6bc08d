#include "sw/debugger/profile.h"

#include <algorithm>

namespace obu {
namespace {

/// Bounds the memory; an idle loop with longer passes is counted as work.
constexpr std::size_t kMaxUnsortedSteps = std::size_t{1} << 22;

}  // namespace

FirmwareProfile::FirmwareProfile(Controller& controller, const Core& core)
    : controller_(controller), core_(core), words_(kAddressSpaceWords) {
    enter(0, false, 1);
    controller.instructions.connect([this](const InstructionStart&) {
        if (unsorted_.size() >= kMaxUnsortedSteps) {
            sort_pass({Pass::Kind::Work});
        }
        const CoreState& state = core_.state();
        unsorted_.push_back(
            {state.pc, state.depth, core_.instruction_at(state.pc).is_taken(state.zero, state.carry), false});
    });
    controller.interrupt_events.connect([this](const InterruptEvent& event) { note(event); });
    controller.passes.connect([this](const Pass& pass) { sort_pass(pass); });
}

void FirmwareProfile::note(const InterruptEvent& event) {
    if (event.kind == InterruptEvent::Kind::Rise) {
        rise_ = event.time;
        rise_address_ = core_.last_address();
        return;
    }
    if (event.kind == InterruptEvent::Kind::Entry) {
        const CoreState& state = core_.state();
        const auto depth = static_cast<std::uint8_t>(state.depth - 1);
        unsorted_.push_back({state.stack[depth].address, depth, false, true});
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
        deepest_stack_ = std::max<unsigned>(deepest_stack_, step.depth);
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
    if (step.is_entry) {
        enter(core_.params().interrupt_vector, true, times);
        entries_ += times;
    } else {
        words_[step.address].executions += times;
        words_[step.address].taken += step.is_taken ? times : 0;
    }

    const Cycles cycles = times * kClocksPerSlot;
    cycles_ += cycles;
    frames_.back().routine->self += cycles;
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
        frame->routine->total += frame->is_recursive ? 0 : cycles;
        if (frame->is_interrupt) {
            break;
        }
    }
}

void FirmwareProfile::enter(std::uint16_t entry, bool is_interrupt, std::uint64_t times) {
    Routine* const routine = &routines_[entry];
    routine->calls += times;
    const auto outer = std::find_if(frames_.rbegin(), frames_.rend(), [routine](const Frame& frame) {
        return frame.routine == routine || frame.is_interrupt;
    });
    frames_.push_back(
        {routine, is_interrupt, !is_interrupt && outer != frames_.rend() && outer->routine == routine});
}

}  // namespace obu
