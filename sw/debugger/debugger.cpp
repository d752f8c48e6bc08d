#include "sw/debugger/debugger.h"

#include <fmt/core.h>

#include "models/processors/controller/controller.h"
#include "models/processors/picoblaze/location.h"
#include "models/processors/picoblaze/picoblaze.h"
#include "obusim/errors.h"
#include "sw/debugger/assignment.h"

namespace obu {
namespace {

constexpr std::size_t kHistoryLength = 1000;

}  // namespace

Debugger::Debugger(Controller& controller, Frontend& frontend)
    : controller_(controller),
      core_(as_picoblaze(controller.core(), "the debugger")),
      frontend_(frontend),
      source_(core_.params().program) {
    controller.supervise(this);
    controller.instructions.connect([this](const InstructionStart& next) { note(next); });
    controller.port_events.connect([this](const PortEvent& event) {
        note_access(Breakpoint::Space::Port, event.port, event.kind != PortEvent::Kind::Input, event.value);
    });
    controller.interrupt_events.connect([this](const InterruptEvent& event) {
        // A handler that breaks in just after a return is as deep as the routine was, yet not the way out of
        // it.
        if (event.kind == InterruptEvent::Kind::Entry && has_moved_) {
            end_depth_ = std::min(end_depth_, core_.state().depth - 1U);
        }
    });
}

Debugger::~Debugger() {
    controller_.supervise(nullptr);
}

const PicoBlazeParams& Debugger::processor() const {
    return core_.params();
}

MachineView Debugger::view() const {
    return {core_.state(), has_faulted_ && !history_.empty() ? history_.back().time : now(),
            [this](std::uint8_t port) { return controller_.peek(port); }};
}

void Debugger::assign(std::string_view target, std::string_view expression, unsigned bank) {
    const StateChange change = parse_assignment(target, expression, bank, view(), processor());
    change(dynamic_cast<Core&>(controller_.core_to_change()).state());
}

std::uint16_t Debugger::address() const {
    return has_faulted_ ? core_.last_address() : core_.state().pc;
}

void Debugger::resume(Motion motion, std::uint64_t times) {
    if (motion == Motion::Finish && core_.state().depth == 0) {
        throw InputError("there is no routine to finish: the stack is empty");
    }
    stops_at_entry_ = false;
    motion_ = motion;
    motions_left_ = times;
    end_time_ = SimTime::max();
    start_motion();
}

void Debugger::resume_until(SimTime time) {
    resume(Motion::Continue);
    end_time_ = time;
}

void Debugger::detach() {
    resume(Motion::Continue);
    is_detached_ = true;
    breakpoints_.clear();
    controller_.supervise(nullptr);
}

void Debugger::pause() {
    halt({Halt::Reason::Pause});
}

void Debugger::start_motion() {
    const CoreState& state = core_.state();
    has_moved_ = false;
    start_address_ = state.pc;
    end_depth_ = motion_ == Motion::Finish ? state.depth - 1U : state.depth;
}

unsigned Debugger::add(Breakpoint breakpoint) {
    if (breakpoint.space == Breakpoint::Space::Code) {
        has_breakpoint_.set(breakpoint.address);
    }
    breakpoints_.emplace(++last_id_, std::move(breakpoint));
    return last_id_;
}

Breakpoint& Debugger::breakpoint(std::uint64_t id) {
    if (id > last_id_ || breakpoints_.count(id) == 0) {
        throw InputError(fmt::format("there is no breakpoint {}", id));
    }
    return breakpoints_.at(id);
}

void Debugger::remove(unsigned id) {
    breakpoints_.erase(id);
    has_breakpoint_.reset();
    for (const auto& [other, breakpoint] : breakpoints_) {
        if (breakpoint.space == Breakpoint::Space::Code) {
            has_breakpoint_.set(breakpoint.address);
        }
    }
}

void Debugger::note(const InstructionStart& next) {
    has_moved_ = true;
    if (history_.size() == kHistoryLength) {
        history_.pop_front();
    }
    history_.push_back({next.time, core_.state().pc});
    // A pass that holds a breakpoint is never skipped, since the kernel breaks into it to test the condition.
    if (end_time_ != SimTime::max()) {
        controller_.skip_no_further_than(end_time_);
    }

    const CoreState& state = core_.state();
    const Instruction& instruction = core_.instruction_at(state.pc);
    const bool is_store = instruction.kind == Instruction::Kind::Store;
    if (is_store || instruction.kind == Instruction::Kind::Fetch) {
        const auto& registers = state.registers();
        const std::uint8_t cell = instruction.operand(registers.data());
        note_access(Breakpoint::Space::Scratchpad, cell, is_store,
                    is_store ? registers[instruction.x] : state.scratchpad[cell]);
    }
}

void Debugger::note_access(Breakpoint::Space space, std::uint8_t address, bool is_write, std::uint8_t value) {
    for (const auto& [id, watch] : breakpoints_) {
        if (watch.space != space ||
            watch.access == (is_write ? Breakpoint::Access::Read : Breakpoint::Access::Write) ||
            watch.address != address) {
            continue;
        }
        const Executed& last = history_.back();
        std::string note =
            fmt::format("Watchpoint {}: {} {} {} {} {} at {:.6f} ms", id, source_.location(last.address),
                        is_write ? "wrote" : "read", value_text(watch.peripheral, value),
                        is_write ? "to" : "from", watch.name, to_milliseconds(last.time));
        if (is_write && space == Breakpoint::Space::Scratchpad) {
            note += fmt::format("; it was {:02X}", core_.state().scratchpad[address]);
        }
        accesses_.push_back({id, value, std::move(note)});
        controller_.skip_no_further_than(last.time);
    }
}

bool Debugger::has_arrived() const {
    const CoreState& state = core_.state();
    if (motion_ == Motion::Continue || !has_moved_) {
        return has_moved_ && controller_.local_time() >= end_time_;
    }
    if (motion_ == Motion::Step) {
        return true;
    }
    // A string or a table makes several words of one line.
    const auto from = source_line(source_.program(), start_address_);
    const auto to = source_line(source_.program(), state.pc);
    const bool is_further_in_line = motion_ == Motion::Next && state.pc > start_address_ && from && to &&
                                    from->file == to->file && from->line == to->line;
    return state.depth <= end_depth_ && !is_further_in_line;
}

bool Debugger::wants_stop(const InstructionStart& next) {
    return stops_at_entry_ || has_breakpoint_[next.address] || !accesses_.empty() || has_arrived();
}

void Debugger::stop() {
    Halt result{stops_at_entry_ ? Halt::Reason::Entry : Halt::Reason::Step};
    for (const SeenAccess& access : std::exchange(accesses_, {})) {
        if (breakpoints_.count(access.breakpoint) != 0) {
            test(access.breakpoint, &access, result);
        }
    }
    for (const auto& [id, breakpoint] : breakpoints_) {
        if (breakpoint.space == Breakpoint::Space::Code && breakpoint.address == address()) {
            test(id, nullptr, result);
        }
    }
    for (const unsigned id : result.breakpoints) {
        if (breakpoints_.at(id).is_temporary) {
            remove(id);
        }
    }
    const bool arrived = has_arrived();
    if (stops_at_entry_ || !result.breakpoints.empty() || (arrived && --motions_left_ == 0)) {
        halt(result);
    } else if (arrived) {
        start_motion();
    }
}

void Debugger::test(unsigned id, const SeenAccess* access, Halt& halt) {
    Breakpoint& breakpoint = breakpoints_.at(id);
    MachineView machine = view();
    machine.accessed = access != nullptr ? std::optional(access->value) : std::nullopt;
    std::string note = access != nullptr ? access->note : "";
    try {
        if (breakpoint.condition && breakpoint.condition(machine) == 0) {
            return;
        }
        ++breakpoint.hits;
        if (breakpoint.ignore > 0) {
            --breakpoint.ignore;
            return;
        }
        if (breakpoint.message) {
            frontend_.log(
                fmt::format("[{:.6f} ms] {}", to_milliseconds(machine.time), breakpoint.message(machine)));
            return;
        }
    } catch (const InputError& error) {
        note = fmt::format("Breakpoint {} cannot be evaluated: {}", id, error.what());
    }
    halt.reason = access != nullptr ? Halt::Reason::Watchpoint : Halt::Reason::Breakpoint;
    halt.notes.push_back(note.empty() ? fmt::format("Breakpoint {}", id) : note);
    halt.breakpoints.push_back(id);
}

void Debugger::fault(const std::string& message) {
    if (!is_detached_ && !std::exchange(has_faulted_, true)) {
        halt({Halt::Reason::Fault, {message}});
    }
}

void Debugger::stall(const std::string& message) {
    if (!is_detached_ && !has_faulted_ && !std::exchange(has_stalled_, true)) {
        halt({Halt::Reason::Fault, {message}});
    }
}

void Debugger::halt(const Halt& halt) {
    resume(Motion::Continue);
    frontend_.halted(halt);
}

}  // namespace obu
