// GCC would merge the jumps at the ends of the instructions in Core::execute into one.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include "models/processors/picoblaze/core.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "obusim/errors.h"

namespace obu {
namespace {

using Kind = Instruction::Kind;

constexpr unsigned kAddressMask = kAddressSpaceWords - 1;

unsigned parity(unsigned byte) {
    return static_cast<unsigned>(__builtin_parity(byte));
}

unsigned shift_fill(const Instruction& shift, unsigned value, unsigned carry) {
    return ((value | carry << Instruction::kFillCarry | 1U << Instruction::kFillOne) >> shift.constant) & 1;
}

bool same_entry(const StackEntry& a, const StackEntry& b) {
    return std::tie(a.address, a.zero, a.carry, a.bank) == std::tie(b.address, b.zero, b.carry, b.bank);
}

/// Ports that stop the core at its first access.
struct Tripwire final : ProcessorPorts {
    bool input(std::uint8_t /*port*/, std::uint8_t& value) override {
        value = 0;
        return trip();
    }
    bool output(std::uint8_t /*port*/, std::uint8_t /*value*/, bool /*is_constant*/) override {
        return trip();
    }
    bool trip() {
        is_touched = true;
        return false;
    }

    bool is_touched = false;
};

}  // namespace

bool operator==(const CoreState& a, const CoreState& b) {
    return a.pc == b.pc && a.banks == b.banks &&
           std::tie(a.zero, a.carry, a.bank, a.interrupts_enabled, a.entry_due, a.depth) ==
               std::tie(b.zero, b.carry, b.bank, b.interrupts_enabled, b.entry_due, b.depth) &&
           std::equal(a.stack.begin(), a.stack.begin() + a.depth, b.stack.begin(), same_entry) &&
           a.scratchpad == b.scratchpad;
}

Core::Core(const PicoBlazeParams& params, Mode mode)
    : Processor(kClocksPerSlot),
      params_(params),
      code_(kAddressSpaceWords, mode == Mode::Checked ? Instruction{} : decode(0)),
      is_checked_(mode == Mode::Checked),
      scratchpad_bytes_(params.scratchpad_bytes),
      interrupt_vector_(params.interrupt_vector & kAddressMask),
      hwbuild_(params.hwbuild) {
    code_.push_back({Kind::Wrap});
    const Program& program = params.program;
    const auto has_line = [&](std::size_t at) {
        return at < program.lines.size() && program.lines[at].line != 0;
    };
    const auto is_padding = [&](std::size_t at) { return program.words[at] == 0 && !has_line(at); };
    used_words_ = program.words.size();
    while (used_words_ > 0 && is_padding(used_words_ - 1)) {
        --used_words_;
    }
    const unsigned capacity = std::min(params.program_words, kAddressSpaceWords);
    if (used_words_ > capacity) {
        throw InputError(fmt::format("{}: the program has {} words, but the program memory holds {}",
                                     program.name, used_words_, capacity));
    }
    if (scratchpad_bytes_ != 64 && scratchpad_bytes_ != 128 && scratchpad_bytes_ != 256) {
        throw InputError(fmt::format("the scratchpad has 64, 128 or 256 bytes, not {}", scratchpad_bytes_));
    }
    for (std::size_t address = 0; address < used_words_; ++address) {
        // In a bare image a gap looks just like LOAD s0, s0, the usual no-op.
        if (program.lines.empty() || !is_padding(address)) {
            code_[address] = decode(program.words[address]);
        }
    }
}

std::uint64_t Core::next_outward_slot(std::uint64_t limit, bool interrupt) {
    const auto before = std::tuple(state_, last_jump_, last_switch_);
    const std::uint64_t first_slot = slot();
    const CodeAddress address = last_address();
    Tripwire ports;
    while (slot() < limit) {
        const Stop stop = run(limit, interrupt, ports);
        if (ports.is_touched || stop == Stop::JumpToItself || stop == Stop::Fault) {
            limit = slot() - 1;
        }
    }
    std::tie(state_, last_jump_, last_switch_) = before;
    advance(first_slot, address);
    return limit;
}

/// Most marks are forgotten at the next port access, so only what a comparison reads is copied.
void Core::mark() {
    static_cast<CoreRegisters&>(mark_) = state_;
    std::copy_n(state_.stack.begin(), state_.depth, mark_.stack.begin());
    if (std::exchange(has_stored_, false)) {
        mark_.scratchpad = state_.scratchpad;
    }
}

void Core::reset() {
    state() = {};
    last_jump_ = {};
    last_switch_.reset();
}

void Core::sample_interrupt() {
    idle_until(slot() + 1);
    state_.entry_due = state_.interrupts_enabled;
}

Core::Stop Core::enter_interrupt() {
    idle_until(slot() + 1);
    if (state_.depth == kStackEntries) {
        return fail_stack();
    }
    if (code_[interrupt_vector_].kind == Kind::Missing) {
        fault_ = fmt::format("interrupt with no instruction at the vector {:03X}", interrupt_vector_);
        return Stop::Fault;
    }
    state_.stack[state_.depth++] = {state_.pc, state_.zero, state_.carry, state_.bank, true};
    state_.pc = interrupt_vector_;
    state_.interrupts_enabled = false;
    state_.entry_due = false;
    return Stop::InterruptEntry;
}

// The simulator's innermost loop. What changes often lives in locals, since a store to a byte-wide register
// would otherwise oblige the compiler to load every member again. Each instruction jumps straight to the next
// one's label (an extension of GCC and Clang), which the host predicts better than a switch's single jump.
Core::Stop Core::execute(std::uint64_t limit, ProcessorPorts& ports) {
    // clang-format off
    static const std::array labels{  // in the order of Instruction::Kind
        &&load, &&star, &&bit_and, &&bit_or, &&bit_xor, &&test, &&test_carry, &&add, &&add_carry, &&subtract,
        &&subtract_carry, &&compare, &&compare_carry, &&shift_left, &&shift_right, &&hardware_build, &&fetch,
        &&store, &&input, &&output, &&output_constant, &&jump, &&jump, &&call, &&call, &&return_from_call,
        &&load_and_return, &&return_from_interrupt, &&set_interrupt_enable, &&select_bank, &&bad_word,
        &&bad_word, &&wrap};
    // clang-format on
    static_assert(std::tuple_size_v<decltype(labels)> == static_cast<std::size_t>(Kind::Wrap) + 1);

    std::uint8_t* s = state_.banks[state_.bank].data();
    std::uint64_t slots_left = limit - slot();
    const Instruction* next = &code_[state_.pc];
    const Instruction* op = next;
    unsigned zero = state_.zero;
    unsigned carry = state_.carry;

    const auto x = [&]() -> std::uint8_t& { return s[op->x]; };
    const auto y = [&]() -> unsigned { return op->operand(s); };
    const auto address_of = [this](const Instruction* word) {
        return static_cast<std::uint16_t>(word - code_.data());
    };
    const auto target = [&]() -> unsigned { return op->y_mask == 0 ? op->address : (x() & 0xFU) << 8 | y(); };
    const auto go_to = [&](unsigned address) {
        last_jump_ = {address_of(op), static_cast<std::uint16_t>(address)};
        next = &code_[address];
    };
    // Bit 8 of a result is its carry or borrow.
    const auto with_flags = [&](unsigned result, unsigned zero_so_far) {
        const auto byte = static_cast<std::uint8_t>(result);
        zero = static_cast<unsigned>(byte == 0) & zero_so_far;
        carry = (result >> 8) & 1;
        return byte;
    };
    const auto show_progress = [&] { advance(limit - slots_left, address_of(op)); };
    const auto leave = [&](Stop stop) {
        show_progress();
        state_.pc = address_of(next) & kAddressMask;
        state_.zero = zero != 0;
        state_.carry = carry != 0;
        return stop;
    };

#define OBU_NEXT                  \
    if (slots_left == 0) {        \
        return leave(Stop::None); \
    }                             \
    --slots_left;                 \
    op = next++;                  \
    goto* labels[static_cast<std::size_t>(op->kind)]

    OBU_NEXT;
    // clang-format off
load:           x() = y(); OBU_NEXT;
star:           state_.banks[state_.bank ^ 1][op->x] = y(); OBU_NEXT;
bit_and:        x() = with_flags(x() & y(), 1); OBU_NEXT;
bit_or:         x() = with_flags(x() | y(), 1); OBU_NEXT;
bit_xor:        x() = with_flags(x() ^ y(), 1); OBU_NEXT;
test:           with_flags((x() & y()) | parity(x() & y()) << 8, 1); OBU_NEXT;
test_carry:     with_flags((x() & y()) | (parity(x() & y()) ^ carry) << 8, zero); OBU_NEXT;
add:            x() = with_flags(x() + y(), 1); OBU_NEXT;
add_carry:      x() = with_flags(x() + y() + carry, zero); OBU_NEXT;
subtract:       x() = with_flags(x() - y(), 1); OBU_NEXT;
subtract_carry: x() = with_flags(x() - y() - carry, zero); OBU_NEXT;
compare:        with_flags(x() - y(), 1); OBU_NEXT;
compare_carry:  with_flags(x() - y() - carry, zero); OBU_NEXT;
shift_left:     x() = with_flags(x() << 1 | shift_fill(*op, x(), carry), 1); OBU_NEXT;
shift_right:    x() = with_flags(x() >> 1 | shift_fill(*op, x(), carry) << 7 | x() << 8, 1); OBU_NEXT;
hardware_build: x() = with_flags(hwbuild_ | 1U << 8, 1); OBU_NEXT;
    // clang-format on
fetch:
    if (y() >= scratchpad_bytes_ && is_checked_) {
        goto bad_scratchpad_address;
    }
    x() = state_.scratchpad[y() & (scratchpad_bytes_ - 1)];
    OBU_NEXT;
store:
    if (y() >= scratchpad_bytes_ && is_checked_) {
        goto bad_scratchpad_address;
    }
    state_.scratchpad[y() & (scratchpad_bytes_ - 1)] = x();
    has_stored_ = true;
    OBU_NEXT;
input:
    show_progress();
    if (!ports.input(y(), x())) {
        return leave(Stop::None);
    }
    OBU_NEXT;
output:
    show_progress();
    if (!ports.output(y(), x(), false)) {
        return leave(Stop::None);
    }
    OBU_NEXT;
output_constant:
    show_progress();
    if (!ports.output(op->x, op->constant, true)) {
        return leave(Stop::None);
    }
    OBU_NEXT;
jump:
    if (op->is_taken(zero, carry)) {
        go_to(target());
        if (next == op || (next < op && is_checked_)) {
            return leave(next == op ? Stop::JumpToItself : Stop::Loop);
        }
    }
    OBU_NEXT;
call:
    if (op->is_taken(zero, carry)) {
        if (state_.depth == kStackEntries) {
            goto bad_stack;
        }
        state_.stack[state_.depth++] = {address_of(op), zero != 0, carry != 0, state_.bank, false};
        go_to(target());
    }
    OBU_NEXT;
load_and_return:
    x() = op->constant;
return_from_call:
    if (op->is_taken(zero, carry)) {
        if (state_.depth == 0) {
            goto bad_stack;
        }
        go_to((state_.stack[--state_.depth].address + 1U) & kAddressMask);
    }
    OBU_NEXT;
return_from_interrupt:
    if (state_.depth == 0) {
        goto bad_stack;
    }
    go_to(state_.stack[--state_.depth].address);
    zero = state_.stack[state_.depth].zero;
    carry = state_.stack[state_.depth].carry;
    state_.bank = state_.stack[state_.depth].bank;
    state_.interrupts_enabled = op->constant != 0;
    last_switch_ = {address_of(op), state_.interrupts_enabled};
    return leave(is_checked_ ? Stop::Loop : Stop::None);
set_interrupt_enable:
    state_.interrupts_enabled = op->constant != 0;
    last_switch_ = {address_of(op), state_.interrupts_enabled};
    return leave(Stop::None);
select_bank:
    state_.bank = op->constant;
    s = state_.banks[state_.bank].data();
    OBU_NEXT;
wrap:
    ++slots_left;
    next = code_.data();
    OBU_NEXT;
bad_word:
    next = op;
    leave(Stop::Fault);
    return fail_word();
bad_stack:
    leave(Stop::Fault);
    return fail_stack();
bad_scratchpad_address:
    leave(Stop::Fault);
    return fail_scratchpad(y());
#undef OBU_NEXT
}

Core::Stop Core::fail_stack() {
    if (is_checked_) {
        fault_ = state_.depth == 0 ? "stack underflow (a return without a call)"
                                   : fmt::format("stack overflow (more than {} nested calls and interrupts)",
                                                 kStackEntries);
        return Stop::Fault;
    }
    CoreState reset;
    reset.banks = state_.banks;
    reset.scratchpad = state_.scratchpad;
    state_ = reset;
    ++resets_;
    return Stop::None;
}

Core::Stop Core::fail_scratchpad(unsigned address) {
    fault_ = fmt::format("scratchpad address {:02X} is past its {} bytes", address, scratchpad_bytes_);
    return Stop::Fault;
}

Core::Stop Core::fail_word() {
    if (code_[state_.pc].kind == Kind::Undefined) {
        fault_ = "undefined opcode";
        return Stop::Fault;
    }
    // A missing word has no line to blame, but the one that led there has.
    advance(slot(), state_.pc == last_jump_.to ? last_jump_.from : (state_.pc - 1U) & kAddressMask);
    fault_ = state_.pc >= used_words_
                 ? fmt::format("running past the end of the program (address {:03X})", state_.pc)
                 : fmt::format("running into a word that no line produced (address {:03X})", state_.pc);
    return Stop::Fault;
}

}  // namespace obu
