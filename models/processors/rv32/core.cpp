#include "models/processors/rv32/core.h"

#include "models/processors/rv32/timing.h"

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

// The simulator's innermost loop. What changes with each instruction lives in locals. It leaves at whatever
// could make an interrupt due, so it need not look for one.
Core::Outcome Core::execute(std::uint64_t limit, Bus& bus) {
    const Memory::Region* code = memory_.find(state_.pc, 2);
    if (code == nullptr || code->instructions() == nullptr) {
        return raise(Exception::Cause::Fetch, state_.pc);
    }
    Instruction* const decoded = code->instructions();
    const std::uint32_t code_base = code->base();
    const std::uint32_t code_bytes = code->bytes();
    auto& x = state_.x;
    std::uint32_t pc = state_.pc;
    std::uint32_t last_pc = state_.last_pc;
    std::uint64_t cycles = state_.progress.cycles;
    std::uint64_t retired = state_.progress.instructions;
    const auto save = [&] {
        state_.pc = pc;
        state_.last_pc = last_pc;
        state_.progress = {cycles, retired};
    };

    while (cycles < limit && pc - code_base < code_bytes) {
        Instruction& in = decoded[(pc - code_base) / 2];
        if (in.op == Op::Undecoded) {
            const auto fetched = memory_.instruction_at(pc);
            if (!fetched) {
                save();
                return raise(Exception::Cause::Fetch, pc + 2);
            }
            in = *fetched;
        }
        const std::uint32_t a = x[in.rs1];
        const std::uint32_t b = x[in.rs2];
        const std::uint32_t immediate = in.immediate;
        const std::uint32_t next = pc + in.bytes;
        std::uint32_t result = 0;
        std::uint32_t target = pc + immediate;
        unsigned cost = timing::kPlain;
        bool jumps = false;
        last_pc = pc;

        // Each is false if the bus has to answer.
        const auto load = [&](unsigned bytes, bool is_signed) {
            const std::uint32_t address = a + immediate;
            const Memory::Region* region = memory_.find(address, bytes);
            if (region != nullptr) {
                result = region->read(address, bytes);
                result = is_signed ? sign_extended(result, 8 * bytes) : result;
                cost = timing::kAccess + (is_split(address, bytes) ? timing::kSplitAccess : 0);
            }
            return region != nullptr;
        };
        const auto store = [&](unsigned bytes) {
            const std::uint32_t address = a + immediate;
            Memory::Region* region = memory_.find(address, bytes);
            if (region == nullptr || !region->is_writable() || address == params_.watched_address) {
                return false;
            }
            journal_.note(*region, address, bytes);
            region->write(address, bytes, b);
            cost = timing::kAccess + (is_split(address, bytes) ? timing::kSplitAccess : 0);
            return true;
        };
        bool is_done = true;

        // clang-format off
        switch (in.op) {
            case Op::Lui: result = immediate; break;
            case Op::Auipc: result = pc + immediate; break;
            case Op::Jal: result = next; jumps = true; break;
            case Op::Jalr: result = next; jumps = true; target = (a + immediate) & ~1U; break;
            case Op::FenceI: jumps = true; target = next; break;
            case Op::Beq: jumps = a == b; break;
            case Op::Bne: jumps = a != b; break;
            case Op::Blt: jumps = as_signed(a) < as_signed(b); break;
            case Op::Bge: jumps = as_signed(a) >= as_signed(b); break;
            case Op::Bltu: jumps = a < b; break;
            case Op::Bgeu: jumps = a >= b; break;
            case Op::Lb: is_done = load(1, true); break;
            case Op::Lh: is_done = load(2, true); break;
            case Op::Lw: is_done = load(4, false); break;
            case Op::Lbu: is_done = load(1, false); break;
            case Op::Lhu: is_done = load(2, false); break;
            case Op::Sb: is_done = store(1); break;
            case Op::Sh: is_done = store(2); break;
            case Op::Sw: is_done = store(4); break;
            case Op::Addi: result = a + immediate; break;
            case Op::Slti: result = as_signed(a) < as_signed(immediate) ? 1 : 0; break;
            case Op::Sltiu: result = a < immediate ? 1 : 0; break;
            case Op::Xori: result = a ^ immediate; break;
            case Op::Ori: result = a | immediate; break;
            case Op::Andi: result = a & immediate; break;
            case Op::Slli: result = a << immediate; break;
            case Op::Srli: result = a >> immediate; break;
            case Op::Srai: result = static_cast<std::uint32_t>(as_signed(a) >> immediate); break;
            case Op::Add: result = a + b; break;
            case Op::Sub: result = a - b; break;
            case Op::Sll: result = a << b % 32; break;
            case Op::Slt: result = as_signed(a) < as_signed(b) ? 1 : 0; break;
            case Op::Sltu: result = a < b ? 1 : 0; break;
            case Op::Xor: result = a ^ b; break;
            case Op::Srl: result = a >> b % 32; break;
            case Op::Sra: result = static_cast<std::uint32_t>(as_signed(a) >> b % 32); break;
            case Op::Or: result = a | b; break;
            case Op::And: result = a & b; break;
            case Op::Mul: result = a * b; cost = timing::kMultiply; break;
            case Op::Mulh: result = upper_word(as_signed(a) * as_signed(b)); cost = timing::kMultiplyHigh; break;
            case Op::Mulhsu: result = upper_word(as_signed(a) * b); cost = timing::kMultiplyHigh; break;
            case Op::Mulhu: result = upper_word(std::uint64_t{a} * b); cost = timing::kMultiplyHigh; break;
            case Op::Div: case Op::Divu: case Op::Rem: case Op::Remu:
                result = divide(in.op, a, b);
                cost = b == 0 ? timing::kDivideByZero : timing::kDivide;
                break;
            case Op::Fence: break;
            default: save(); return execute_system(in);
        }
        // clang-format on

        if (!is_done) {
            save();
            return access_bus(in, bus);
        }
        if (in.rd == kStackPointer && in.rs1 == kStackPointer &&
            (in.op == Op::Addi || in.op == Op::Add || in.op == Op::Sub) && a >= params_.stack_limit &&
            a <= params_.stack_top && as_signed(result - params_.stack_limit) < 0 &&
            params_.stack_limit != params_.stack_top) {
            save();
            return raise(Exception::Cause::StackOverflow, result);
        }
        x[in.rd] = result;
        ++retired;
        if (!jumps) {
            pc = next;
            cycles += cost;
            continue;
        }

        cost = (in.is_branch() ? timing::kTakenBranch : timing::kJump) + fetch_delay(target);
        cycles += cost;
        state_.bubble_end = cost > timing::kJump ? cycles : UINT64_MAX;
        pc = target;
        if (target == last_pc && in.op != Op::Jalr) {
            save();
            state_.last_jump_cycles = cost;
            return Stop::JumpToItself;
        }
        if (params_.stops_at_loops && target <= last_pc) {
            save();
            return Stop::Loop;
        }
    }
    save();
    return std::nullopt;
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
