#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "models/processors/rv32/csr_file.h"
#include "models/processors/rv32/memory.h"
#include "models/processors/rv32/timing.h"

namespace obu::rv32 {

enum class Access {
    Done,
    /// Done, and Core::run() returns.
    Yield,
    /// An access fault.
    Refused,
};

/// All that lies outside the core's Memory. A call takes place in Core::cycle().
class Bus {
public:
    virtual Access load(std::uint32_t address, unsigned bytes, std::uint32_t& value) = 0;
    virtual Access store(std::uint32_t address, unsigned bytes, std::uint32_t value) = 0;

protected:
    ~Bus() = default;
};

enum class Stop {
    Limit,
    /// The bus asked for it, or Params::watched_address was written.
    Yield,
    /// It has entered a handler, and has run none of it.
    Interrupt,
    /// After wfi, until an enabled request is high.
    Wait,
    /// Only an interrupt leads away from here.
    JumpToItself,
    /// With Params::stops_at_loops: control went back.
    Loop,
    /// An exception that no handler takes. The instruction has had no effect.
    Fault,
};

struct Exception {
    /// As in mcause. The last is the model's own, and never reaches a handler.
    enum class Cause {
        Fetch = 1,
        Illegal = 2,
        Breakpoint = 3,
        Load = 5,
        Store = 7,
        Ecall = 11,
        StackOverflow
    };

    Cause cause;
    /// The instruction to blame; for a failed fetch, the one before it.
    std::uint32_t pc;
    /// As in mtval; for a stack overflow, the new stack pointer.
    std::uint32_t value;
};

/// An RV32IMC hart in machine mode, with the cycles of timing.h. It knows no kernel and no peripheral.
class Core {
public:
    struct Params {
        std::uint32_t entry = 0;
        /// To step from within these bounds to below them is a fault. Equal bounds turn the check off.
        std::uint32_t stack_limit = 0;
        std::uint32_t stack_top = 0;
        /// Once mtvec is set, every exception enters the handler, and not only ecall.
        bool handles_exceptions = false;
        bool stops_at_loops = false;
        std::optional<std::uint32_t> watched_address;
    };

    /// What the next instruction will do, unless an interrupt comes first.
    struct Preview {
        unsigned cycles;
        std::uint32_t next_pc;
    };

    struct Switch {
        std::uint32_t pc;
        bool enables;
    };

    /// `memory` must outlive it, and gets no more regions.
    Core(Memory& memory, const Params& params);

    /// Starts no instruction in cycle `limit` or later.
    Stop run(std::uint64_t limit, Bus& bus);
    /// Leaves the memory as it is. The cycles go on.
    void reset();

    /// The levels of the request lines, as bits of mip.
    void set_interrupts(std::uint32_t requests) { requests_ = requests; }
    bool takes_interrupt(std::uint32_t requests) const {
        return state_.csrs.are_interrupts_on() && wakes_on(requests);
    }
    bool wakes_on(std::uint32_t requests) const { return (requests & state_.csrs.enabled_requests()) != 0; }
    /// Ends the sleep of a wfi, if it is in one. run() does so too.
    void wake_up();

    /// In which the next instruction starts; during a call of the bus, in which the present one did.
    std::uint64_t cycle() const { return state_.progress.cycles; }
    std::uint64_t instructions() const { return state_.progress.instructions; }
    /// Wait states, for the bus to add.
    void stall(std::uint64_t cycles) { state_.progress.cycles += cycles; }
    /// Lets time pass. After Stop::JumpToItself, and after a mark at Stop::Loop, the loop's passes count as
    /// run, and the last is completed.
    void idle_until(std::uint64_t cycle);

    /// Remembers all state that decides what the core does next.
    void mark();
    bool is_at_mark() const;
    /// The first cycle in which it would use the bus, sleep or fault, or an earlier one; at most `limit`.
    std::uint64_t next_outward_cycle(std::uint64_t limit);
    Preview preview();

    std::uint32_t pc() const { return state_.pc; }
    /// Of the instruction that is running, ran last, or faulted.
    std::uint32_t last_pc() const { return state_.last_pc; }
    std::uint32_t x(unsigned number) const { return state_.x[number]; }
    std::optional<std::uint32_t> csr(unsigned number) const {
        return state_.csrs.read(number, state_.progress, requests_);
    }
    /// The last instruction, other than a trap, that turned interrupts on or off.
    std::optional<Switch> last_switch() const { return state_.last_switch; }
    bool has_faulted() const { return state_.last_stop == Stop::Fault; }
    /// The last one, whether a handler took it or not.
    const std::optional<Exception>& exception() const { return state_.exception; }
    /// That exception in words: "load from 0x00000000, where nothing answers".
    std::string fault() const;
    const Memory& memory() const { return memory_; }
    const Params& params() const { return params_; }

    // For a debugger. Those that return false have found nothing to write to.
    void set_pc(std::uint32_t pc);
    void set_x(unsigned number, std::uint32_t value);
    bool set_csr(unsigned number, std::uint32_t value);
    bool set_byte(std::uint32_t address, std::uint8_t value);

private:
    struct State {
        std::array<std::uint32_t, kRegisters + 1> x{};
        std::uint32_t pc = 0;
        std::uint32_t last_pc = 0;
        CsrFile csrs;
        Progress progress;
        /// The cycle before this one left the decode stage empty, so an interrupt enters sooner.
        std::uint64_t bubble_end = UINT64_MAX;
        bool is_asleep = false;
        /// Counts uses of a counter and a debugger's writes. No loop that has one is idle.
        std::uint64_t disturbances = 0;
        /// Tells idle_until() what to repeat.
        Stop last_stop = Stop::Limit;
        unsigned last_jump_cycles = 0;
        std::optional<Switch> last_switch;
        std::optional<Exception> exception;
    };
    /// Nothing if the core runs on.
    using Outcome = std::optional<Stop>;

    /// Why run_plain() has returned. With the last four, the instruction has had no effect yet.
    enum class Halt { None, Loop, JumpToItself, StackOverflow, Bus, System, Undecoded };

    // The common instructions, in core.cpp.
    Halt run_plain(std::uint64_t limit, const Memory::Region& code);
    bool overflows_stack(const Instruction& in, std::uint32_t sum);
    Outcome advance(std::uint64_t limit, Bus& bus);
    Outcome execute(std::uint64_t limit, Bus& bus);
    unsigned fetch_delay(std::uint32_t target) const;

    // The others, and traps, in core_system.cpp.
    Outcome execute_system(const Instruction& instruction);
    Outcome execute_csr(const Instruction& instruction);
    Outcome access_bus(const Instruction& instruction, Bus& bus);
    Outcome raise(Exception::Cause cause, std::uint32_t value);
    void enter_interrupt();
    void retire(const Instruction& instruction, unsigned cycles);
    void refetch(std::uint32_t target, unsigned cycles);

    /// Calls `trial`, and then takes back all that it did. In core_trials.cpp.
    template <typename Trial>
    auto try_out(const Trial& trial);

    Memory& memory_;
    Params params_;
    State state_;
    std::uint32_t requests_ = 0;
    std::uint32_t overflowed_to_ = 0;
    Journal journal_;
    Journal spare_journal_;
    State mark_;
    /// Between the last two marks.
    Progress last_pass_;
};

constexpr unsigned access_cycles(std::uint32_t address, unsigned bytes) {
    return timing::kAccess + (address % 4 + bytes > 4 ? timing::kSplitAccess : 0);
}

}  // namespace obu::rv32
