// When the server halts. gdb_packets.cpp has what it answers then.

#include "sw/gdb/gdb_server.h"

#include <fmt/core.h>

#include <utility>

#include "obusim/errors.h"

namespace obu {

GdbServer::GdbServer(Controller& controller, int input, int output)
    : controller_(controller), target_(controller), monitor_(controller), channel_(input, output) {
    controller.supervise(this);
}

GdbServer::~GdbServer() {
    controller_.supervise(nullptr);
}

bool GdbServer::is_at_breakpoint() const {
    return breakpoints_.count(target_.core().pc()) != 0;
}

bool GdbServer::has_stepped() const {
    return step_start_ && *step_start_ != std::pair(target_.core().instructions(), target_.core().pc());
}

std::optional<std::string> GdbServer::watch_hit() const {
    const rv32::Core& core = target_.core();
    const auto next = watchpoints_.empty() ? std::nullopt : core.memory().instruction_at(core.pc());
    if (!next || !(next->is_load() || next->is_store())) {
        return std::nullopt;
    }
    const std::uint64_t begin = static_cast<std::uint32_t>(core.x(next->rs1) + next->immediate);
    for (const auto& [watch, address, length] : watchpoints_) {
        const bool overlaps =
            begin < std::uint64_t{address} + length && address < begin + next->access_bytes();
        if (overlaps && watch != (next->is_store() ? Watch::Read : Watch::Write)) {
            const char* kind = watch == Watch::Write ? "" : watch == Watch::Read ? "r" : "a";
            return fmt::format("{}watch:{:x};", kind, std::max<std::uint64_t>(begin, address));
        }
    }
    return std::nullopt;
}

bool GdbServer::wants_stop(const InstructionStart& next) {
    if (monitor_.alarm) {
        controller_.skip_no_further_than(*monitor_.alarm);
    }
    return stop_reply_.empty() || has_stepped() || is_at_breakpoint() || watch_hit() ||
           (monitor_.alarm && next.time >= *monitor_.alarm);
}

void GdbServer::stop() {
    if (stop_reply_.empty() || has_stepped() || is_at_breakpoint()) {
        halt(Signal::Trap);
    }
    // Not with one of those: GDB would go on at once from a breakpoint whose condition is false.
    if (is_attached_ && monitor_.alarm && now() >= *monitor_.alarm) {
        monitor_.alarm.reset();
        print(fmt::format("The time is {:.6f} ms.\n", to_milliseconds(now())));
        halt(Signal::Interrupt);
    }
    // On RISC-V, GDB expects a watchpoint to halt before the access, and steps over that itself.
    if (const auto hit = is_attached_ ? watch_hit() : std::nullopt) {
        halt(Signal::Trap, *hit);
    }
}

void GdbServer::serve_while_running() {
    if (!is_attached_ || stop_reply_.empty()) {
        return;
    }
    if (channel_.wants_halt()) {
        halt(Signal::Interrupt);
    } else if (channel_.is_closed()) {
        detach();
    }
}

void GdbServer::fault(const std::string& message) {
    if (!is_attached_ || fault_address_) {
        return;
    }
    using Cause = rv32::Exception::Cause;
    const rv32::Core& core = target_.core();
    fault_address_ = core.has_faulted() ? core.pc() : core.last_pc();
    const Cause cause = core.has_faulted() ? core.exception()->cause : Cause::Ecall;
    print(message + '\n');
    // Not SIGTRAP for an ebreak, which GDB would step over.
    halt(cause == Cause::Illegal                               ? Signal::Illegal
         : cause == Cause::Ecall || cause == Cause::Breakpoint ? Signal::Abort
                                                               : Signal::BadAccess);
}

void GdbServer::stall(const std::string& message) {
    if (is_attached_ && !fault_address_ && !std::exchange(has_stalled_, true)) {
        print(message + '\n');
        halt(Signal::Interrupt);
    }
}

void GdbServer::halt(Signal signal, const std::string& details) {
    const bool is_awaited = !stop_reply_.empty();
    stop_reply_ = fmt::format("T{:02x}{}", static_cast<int>(signal), details);
    step_start_.reset();
    if (is_awaited) {
        channel_.send(stop_reply_);
    }
    while (is_attached_) {
        const auto packet = channel_.receive();
        if (!packet) {
            detach();
        } else if (const auto reply = answer(*packet)) {
            channel_.send(*reply);
        } else {
            break;
        }
    }
    // A run that has failed ends anyway, with its own error.
    was_killed_ = was_killed_ && !fault_address_;
    if (was_killed_) {
        throw SimulationError("GDB has ended the run");
    }
}

void GdbServer::detach() {
    is_attached_ = false;
    controller_.supervise(nullptr);
}

void GdbServer::finish(int status) {
    if (std::exchange(is_attached_, false)) {
        channel_.send(fmt::format("W{:02x}", status));
    }
}

}  // namespace obu
