#include <fmt/core.h>

#include "models/processors/rv32/core.h"
#include "models/processors/rv32/timing.h"

namespace obu::rv32 {

void Core::retire(const Instruction& instruction, unsigned cycles) {
    state_.pc += instruction.bytes;
    state_.progress.cycles += cycles;
    ++state_.progress.instructions;
}

void Core::refetch(std::uint32_t target, unsigned cycles) {
    state_.pc = target;
    // An interrupt that is due does not wait for the target's second half.
    state_.progress.cycles += cycles + (takes_interrupt(requests_) ? 0 : fetch_delay(target));
    state_.bubble_end = cycle();
}

Core::Outcome Core::access_bus(const Instruction& instruction, Bus& bus) {
    const std::uint32_t address = state_.x[instruction.rs1] + instruction.immediate;
    const unsigned bytes = instruction.access_bytes();
    const std::uint32_t mask = UINT32_MAX >> (32 - 8 * bytes);
    std::uint32_t value = instruction.is_store() ? state_.x[instruction.rs2] & mask : 0;
    Access access = Access::Refused;
    if (Memory::Region* region = memory_.find(address, bytes); region == nullptr) {
        access = instruction.is_store() ? bus.store(address, bytes, value) : bus.load(address, bytes, value);
    } else if (region->is_writable()) {
        journal_.note(*region, address, bytes);
        region->write(address, bytes, value);
        access = Access::Yield;
    }
    if (access == Access::Refused) {
        return raise(instruction.is_store() ? Exception::Cause::Store : Exception::Cause::Load, address);
    }
    const bool is_signed = instruction.op == Op::Lb || instruction.op == Op::Lh;
    state_.x[instruction.rd] = is_signed ? sign_extended(value, 8 * bytes) : value & mask;
    retire(instruction, access_cycles(address, bytes));
    return access == Access::Yield ? Outcome(Stop::Yield) : std::nullopt;
}

Core::Outcome Core::execute_system(const Instruction& instruction) {
    switch (instruction.op) {
        case Op::Illegal:
            return raise(Exception::Cause::Illegal, instruction.immediate);
        case Op::Ecall:
            return raise(Exception::Cause::Ecall, 0);
        case Op::Ebreak:
            return raise(Exception::Cause::Breakpoint, 0);
        case Op::Mret:
            ++state_.progress.instructions;
            refetch(state_.csrs.leave_trap(), timing::kFlush);
            state_.last_switch = {state_.last_pc, takes_interrupt(UINT32_MAX)};
            // Interrupts that follow each other make a loop, wherever the handler lies.
            return params_.stops_at_loops ? Outcome(Stop::Loop) : std::nullopt;
        case Op::Wfi:
            retire(instruction, timing::kFallAsleep);
            state_.is_asleep = true;
            return Stop::Wait;
        default:
            return execute_csr(instruction);
    }
}

Core::Outcome Core::execute_csr(const Instruction& instruction) {
    const Op op = instruction.op;
    const unsigned number = instruction.immediate;
    const std::uint32_t operand = op >= Op::Csrrwi ? instruction.rs1 : state_.x[instruction.rs1];
    const bool replaces = op == Op::Csrrw || op == Op::Csrrwi;
    const bool clears = op == Op::Csrrc || op == Op::Csrrci;
    const bool writes = replaces || instruction.rs1 != 0;
    const bool were_on = takes_interrupt(UINT32_MAX);

    const auto old = csr(number);
    const std::uint32_t kept = replaces ? 0 : old.value_or(0);
    const Progress after{cycle() + timing::kPlain, instructions() + 1};
    if (!old || (writes && !state_.csrs.write(number, clears ? kept & ~operand : kept | operand, after))) {
        return raise(Exception::Cause::Illegal, memory_.read(state_.pc, 4).value_or(0));
    }
    state_.x[instruction.rd] = *old;
    state_.disturbances += CsrFile::is_counter(number) || number == Mcountinhibit ? 1 : 0;
    if (were_on != takes_interrupt(UINT32_MAX)) {
        state_.last_switch = {state_.pc, !were_on};
    }
    const bool is_memory_protection = number >> 5 == 0x1D;
    const bool flushes = writes && !clears && (number == Mstatus || number == Mie || is_memory_protection);
    retire(instruction, flushes ? timing::kFlush : timing::kPlain);
    state_.bubble_end = flushes ? cycle() : UINT64_MAX;
    return std::nullopt;
}

Core::Outcome Core::raise(Exception::Cause cause, std::uint32_t value) {
    const auto code = static_cast<std::uint32_t>(cause);
    const std::uint32_t handler = state_.csrs.handler(code);
    const bool is_for_handler = cause == Exception::Cause::Ecall ||
                                (params_.handles_exceptions && cause != Exception::Cause::StackOverflow);
    state_.exception = {cause, state_.last_pc, value};
    // A handler that fails at once would do so for ever.
    if (!is_for_handler || !state_.csrs.has_handler() || handler == state_.pc) {
        return Stop::Fault;
    }
    const bool was_on_bus = cause == Exception::Cause::Load || cause == Exception::Cause::Store;
    state_.csrs.enter_trap(code, state_.pc, value);
    refetch(handler, timing::kFlush + (was_on_bus ? timing::kAccess - 1 : 0));
    return std::nullopt;
}

void Core::enter_interrupt() {
    const std::uint32_t due = requests_ & state_.csrs.enabled_requests();
    const std::uint32_t first = (due & kExternalInterrupt) != 0   ? kExternalInterrupt
                                : (due & kSoftwareInterrupt) != 0 ? kSoftwareInterrupt
                                                                  : kTimerInterrupt;
    const std::uint32_t cause = kInterruptCause | static_cast<std::uint32_t>(__builtin_ctz(first));
    state_.csrs.enter_trap(cause, state_.pc, 0);
    refetch(state_.csrs.handler(cause), timing::kInterruptEntry - (state_.bubble_end == cycle() ? 1 : 0));
}

void Core::wake_up() {
    if (state_.is_asleep) {
        state_.is_asleep = false;
        state_.progress.cycles += timing::kWakeUp;
        state_.bubble_end = cycle();
    }
}

std::string Core::fault() const {
    if (!state_.exception) {
        return "";
    }
    const std::uint32_t value = state_.exception->value;
    const char* const void_text = value < 0x1000 ? "a null pointer" : "where nothing answers";
    switch (state_.exception->cause) {
        case Exception::Cause::Fetch:
            return fmt::format("jump to {:#010x}, where there is no code", value);
        case Exception::Cause::Illegal:
            return fmt::format("illegal instruction {:#0{}x}", value, is_compressed(value) ? 6 : 10);
        case Exception::Cause::Breakpoint:
            return "trap (ebreak)";
        case Exception::Cause::Load:
            return fmt::format("load from {:#010x}, {}", value, void_text);
        case Exception::Cause::Store:
            return fmt::format("store to {:#010x}, {}", value,
                               memory_.find(value, 1) != nullptr && !memory_.find(value, 1)->is_writable()
                                   ? "which is read-only"
                                   : void_text);
        case Exception::Cause::Ecall:
            return state_.csrs.has_handler() ? "ecall" : "ecall with no handler in mtvec";
        case Exception::Cause::StackOverflow:
            break;
    }
    return fmt::format("stack overflow: {} bytes needed, of {}", params_.stack_top - value,
                       params_.stack_top - params_.stack_limit);
}

}  // namespace obu::rv32
