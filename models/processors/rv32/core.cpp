#include "models/processors/rv32/core.h"

#include "models/processors/rv32/timing.h"

// GCC leaves a lambda out of line once several cases call it, and its captures then live in memory.
#define OBU_ALWAYS_INLINE __attribute__((always_inline))

namespace obu::rv32 {
namespace {

constexpr std::int64_t as_signed(std::uint32_t value) {
    return static_cast<std::int32_t>(value);
}

constexpr std::uint32_t upper_word(std::uint64_t product) {
    return static_cast<std::uint32_t>(product >> 32);
}

/// In 64 bits, the one quotient that overflows comes out as the specification wants it.
std::uint32_t divide(Op op, std::uint32_t a, std::uint32_t b) {
    switch (op) {
        case Op::Div:
            return b == 0 ? UINT32_MAX : static_cast<std::uint32_t>(as_signed(a) / as_signed(b));
        case Op::Divu:
            return b == 0 ? UINT32_MAX : a / b;
        case Op::Rem:
            return b == 0 ? a : static_cast<std::uint32_t>(as_signed(a) % as_signed(b));
        default:
            return b == 0 ? a : a % b;
    }
}

}  // namespace

Core::Core(Memory& memory, const Params& params) : memory_(memory), params_(params) {
    reset();
}

void Core::reset() {
    State fresh;
    fresh.pc = fresh.last_pc = params_.entry & ~1U;
    fresh.progress = state_.progress;
    fresh.csrs = CsrFile(state_.progress);
    fresh.disturbances = state_.disturbances + 1;
    state_ = fresh;
}

Stop Core::run(std::uint64_t limit, Bus& bus) {
    Outcome stop;
    while (!stop && cycle() < limit) {
        stop = advance(limit, bus);
    }
    state_.last_stop = stop.value_or(Stop::Limit);
    return state_.last_stop;
}

Core::Outcome Core::advance(std::uint64_t limit, Bus& bus) {
    if (state_.is_asleep) {
        if (!wakes_on(requests_)) {
            return Stop::Wait;
        }
        wake_up();
        return std::nullopt;
    }
    if (takes_interrupt(requests_)) {
        enter_interrupt();
        return Stop::Interrupt;
    }
    return execute(limit, bus);
}

unsigned Core::fetch_delay(std::uint32_t target) const {
    if (target % 4 == 0) {
        return 0;
    }
    const Memory::Region* region = memory_.find(target, 2);
    return region != nullptr && !is_compressed(region->read(target, 2)) ? timing::kSplitFetch : 0;
}

// The simulator's innermost loop. What changes with each instruction lives in locals, and each case ends the
// instruction itself. It stops at whatever is rare or could make an interrupt due, so it need not look for
// one.
Core::Halt Core::run_plain(std::uint64_t limit, const Memory::Region& code) {
    const Instruction* const decoded = code.instructions();
    const std::uint32_t code_base = code.base();
    const std::uint32_t code_bytes = code.bytes();
    auto& x = state_.x;
    std::uint32_t pc = state_.pc;
    std::uint32_t last_pc = state_.last_pc;
    std::uint64_t cycles = state_.progress.cycles;
    std::uint64_t retired = state_.progress.instructions;
    Halt halt = Halt::None;

    while (cycles < limit && pc - code_base < code_bytes) {
        const Instruction& in = decoded[(pc - code_base) / 2];
        const std::uint32_t a = x[in.rs1];
        const std::uint32_t immediate = in.immediate;
        const auto b = [&] { return x[in.rs2]; };
        last_pc = pc;

        // Each is false if the loop has to stop.
        const auto give = [&](std::uint32_t result, unsigned cost = timing::kPlain) OBU_ALWAYS_INLINE {
            x[in.rd] = result;
            pc += in.bytes;
            cycles += cost;
            ++retired;
            return true;
        };
        const auto stop = [&](Halt why) OBU_ALWAYS_INLINE {
            halt = why;
            return false;
        };
        const auto give_sum = [&](std::uint32_t sum) OBU_ALWAYS_INLINE {
            return in.rd == kStackPointer && overflows_stack(in, sum) ? stop(Halt::StackOverflow) : give(sum);
        };
        const auto jump = [&](std::uint32_t target, unsigned base_cost) OBU_ALWAYS_INLINE {
            const unsigned cost = base_cost + (target % 4 == 0 ? 0 : fetch_delay(target));
            give(pc + in.bytes, cost);
            state_.bubble_end = cost > timing::kJump ? cycles : UINT64_MAX;
            pc = target;
            if (target == last_pc && in.op != Op::Jalr) {
                state_.last_jump_cycles = cost;
                return stop(Halt::JumpToItself);
            }
            return params_.stops_at_loops && target <= last_pc ? stop(Halt::Loop) : true;
        };
        const auto branch = [&](bool is_taken) OBU_ALWAYS_INLINE {
            return is_taken ? jump(pc + immediate, timing::kTakenBranch) : give(0);
        };
        const auto load = [&](unsigned bytes, bool is_signed) OBU_ALWAYS_INLINE {
            const std::uint32_t address = a + immediate;
            const Memory::Region* region = memory_.find(address, bytes);
            if (region == nullptr) {
                return stop(Halt::Bus);
            }
            const std::uint32_t value = region->read(address, bytes);
            return give(is_signed ? sign_extended(value, 8 * bytes) : value, access_cycles(address, bytes));
        };
        const auto store = [&](unsigned bytes) OBU_ALWAYS_INLINE {
            const std::uint32_t address = a + immediate;
            Memory::Region* region = memory_.find(address, bytes);
            if (region == nullptr || !region->is_writable() || address == params_.watched_address) {
                return stop(Halt::Bus);
            }
            journal_.note(*region, address, bytes);
            region->write(address, bytes, b());
            return give(0, access_cycles(address, bytes));
        };

        bool goes_on = false;
        // clang-format off
        switch (in.op) {
            case Op::Lui: goes_on = give(immediate); break;
            case Op::Auipc: goes_on = give(pc + immediate); break;
            case Op::Jal: goes_on = jump(pc + immediate, timing::kJump); break;
            case Op::Jalr: goes_on = jump((a + immediate) & ~1U, timing::kJump); break;
            case Op::FenceI: goes_on = jump(pc + in.bytes, timing::kJump); break;
            case Op::Beq: goes_on = branch(a == b()); break;
            case Op::Bne: goes_on = branch(a != b()); break;
            case Op::Blt: goes_on = branch(as_signed(a) < as_signed(b())); break;
            case Op::Bge: goes_on = branch(as_signed(a) >= as_signed(b())); break;
            case Op::Bltu: goes_on = branch(a < b()); break;
            case Op::Bgeu: goes_on = branch(a >= b()); break;
            case Op::Lb: goes_on = load(1, true); break;
            case Op::Lh: goes_on = load(2, true); break;
            case Op::Lw: goes_on = load(4, false); break;
            case Op::Lbu: goes_on = load(1, false); break;
            case Op::Lhu: goes_on = load(2, false); break;
            case Op::Sb: goes_on = store(1); break;
            case Op::Sh: goes_on = store(2); break;
            case Op::Sw: goes_on = store(4); break;
            case Op::Addi: goes_on = give_sum(a + immediate); break;
            case Op::Slti: goes_on = give(as_signed(a) < as_signed(immediate) ? 1 : 0); break;
            case Op::Sltiu: goes_on = give(a < immediate ? 1 : 0); break;
            case Op::Xori: goes_on = give(a ^ immediate); break;
            case Op::Ori: goes_on = give(a | immediate); break;
            case Op::Andi: goes_on = give(a & immediate); break;
            case Op::Slli: goes_on = give(a << immediate); break;
            case Op::Srli: goes_on = give(a >> immediate); break;
            case Op::Srai: goes_on = give(static_cast<std::uint32_t>(as_signed(a) >> immediate)); break;
            case Op::Add: goes_on = give_sum(a + b()); break;
            case Op::Sub: goes_on = give_sum(a - b()); break;
            case Op::Sll: goes_on = give(a << b() % 32); break;
            case Op::Slt: goes_on = give(as_signed(a) < as_signed(b()) ? 1 : 0); break;
            case Op::Sltu: goes_on = give(a < b() ? 1 : 0); break;
            case Op::Xor: goes_on = give(a ^ b()); break;
            case Op::Srl: goes_on = give(a >> b() % 32); break;
            case Op::Sra: goes_on = give(static_cast<std::uint32_t>(as_signed(a) >> b() % 32)); break;
            case Op::Or: goes_on = give(a | b()); break;
            case Op::And: goes_on = give(a & b()); break;
            case Op::Mul: goes_on = give(a * b(), timing::kMultiply); break;
            case Op::Mulh: goes_on = give(upper_word(as_signed(a) * as_signed(b())), timing::kMultiplyHigh); break;
            case Op::Mulhsu: goes_on = give(upper_word(as_signed(a) * b()), timing::kMultiplyHigh); break;
            case Op::Mulhu: goes_on = give(upper_word(std::uint64_t{a} * b()), timing::kMultiplyHigh); break;
            case Op::Div: case Op::Divu: case Op::Rem: case Op::Remu:
                goes_on = give(divide(in.op, a, b()), b() == 0 ? timing::kDivideByZero : timing::kDivide);
                break;
            case Op::Fence: goes_on = give(0); break;
            case Op::Undecoded: halt = Halt::Undecoded; break;
            default: halt = Halt::System; break;
        }
        // clang-format on
        if (!goes_on) {
            break;
        }
    }
    state_.pc = pc;
    state_.last_pc = last_pc;
    state_.progress = {cycles, retired};
    return halt;
}

bool Core::overflows_stack(const Instruction& in, std::uint32_t sum) {
    const std::uint32_t before = state_.x[kStackPointer];
    if (in.rs1 != kStackPointer || params_.stack_limit == params_.stack_top || before < params_.stack_limit ||
        before > params_.stack_top || as_signed(sum - params_.stack_limit) >= 0) {
        return false;
    }
    overflowed_to_ = sum;
    return true;
}

Core::Outcome Core::execute(std::uint64_t limit, Bus& bus) {
    const Memory::Region* code = memory_.find(state_.pc, 2);
    if (code == nullptr || code->instructions() == nullptr) {
        return raise(Exception::Cause::Fetch, state_.pc);
    }
    for (;;) {
        const Halt halt = run_plain(limit, *code);
        const auto next = [&]() -> Instruction& {
            return code->instructions()[(state_.pc - code->base()) / 2];
        };
        switch (halt) {
            case Halt::None:
                return std::nullopt;
            case Halt::Loop:
                return Stop::Loop;
            case Halt::JumpToItself:
                return Stop::JumpToItself;
            case Halt::StackOverflow:
                return raise(Exception::Cause::StackOverflow, overflowed_to_);
            case Halt::Bus:
                return access_bus(next(), bus);
            case Halt::System:
                return execute_system(next());
            case Halt::Undecoded:
                const auto fetched = memory_.instruction_at(state_.pc);
                if (!fetched) {
                    return raise(Exception::Cause::Fetch, state_.pc + 2);
                }
                next() = *fetched;
        }
    }
}

void Core::set_pc(std::uint32_t pc) {
    state_.pc = pc & ~1U;
    ++state_.disturbances;
}

void Core::set_x(unsigned number, std::uint32_t value) {
    state_.x[number == 0 ? kNoRegister : number] = value;
    ++state_.disturbances;
}

bool Core::set_csr(unsigned number, std::uint32_t value) {
    ++state_.disturbances;
    return csr(number) && state_.csrs.write(number, value, state_.progress);
}

bool Core::set_byte(std::uint32_t address, std::uint8_t value) {
    ++state_.disturbances;
    return memory_.write(address, 1, value);
}

}  // namespace obu::rv32
