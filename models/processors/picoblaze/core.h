#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/processors/picoblaze/instruction.h"
#include "obusim/block_params.h"

namespace obu {

/// Every instruction takes two clocks, and so does the entry into an interrupt.
inline constexpr unsigned kClocksPerSlot = 2;
inline constexpr unsigned kAddressSpaceWords = 4096;
inline constexpr unsigned kStackEntries = 30;

struct StackEntry {
    /// Of the CALL, or of the instruction that the interrupt put off.
    std::uint16_t address = 0;
    bool zero = false;
    bool carry = false;
    std::uint8_t bank = 0;
    /// For debuggers; the silicon keeps no such bit.
    bool is_interrupt = false;
};

struct CoreRegisters {
    std::array<std::array<std::uint8_t, 16>, 2> banks{};
    std::uint16_t pc = 0;
    bool zero = false;
    bool carry = false;
    std::uint8_t bank = 0;
    bool interrupts_enabled = false;
    /// The next slot enters the interrupt handler.
    bool entry_due = false;
    std::uint8_t depth = 0;

    const std::array<std::uint8_t, 16>& registers() const { return banks[bank]; }
};

/// All that decides what a KCPSM6 does next, its inputs aside.
struct CoreState : CoreRegisters {
    std::array<StackEntry, kStackEntries> stack{};
    std::array<std::uint8_t, 256> scratchpad{};
};

bool operator==(const CoreState& a, const CoreState& b);

/// An instruction that turned interrupts on or off.
struct InterruptSwitch {
    std::uint32_t address;
    bool enables;
};

/// What lies behind a core's ports. A call returns whether the core may run on. During it, slot() has counted
/// the instruction and last_address() is its address, but state() is not up to date.
class CorePorts {
public:
    virtual bool input(std::uint8_t port, std::uint8_t& value) = 0;
    virtual bool output(std::uint8_t port, std::uint8_t value, bool is_constant) = 0;

protected:
    ~CorePorts() = default;
};

/// The KCPSM6 PicoBlaze. It knows no time: it runs until its surroundings have to act, and says why.
class Core {
public:
    enum class Mode {
        /// As the silicon: empty words do nothing, scratchpad addresses wrap, a stack fault resets the core.
        Silicon,
        /// Each of those is a fault, and the core also stops with Stop::Loop.
        Checked,
    };

    enum class Stop {
        None,
        /// The slot went to entering the interrupt handler.
        InterruptEntry,
        JumpToItself,
        /// Control went back to an earlier address, as it does at least once in each pass of a loop.
        Loop,
        /// A stack fault has reset the silicon. The four clocks that this takes are not counted.
        Reset,
        /// See fault(). The core must not be run again.
        Fault,
    };

    /// Throws InputError if the program does not fit.
    Core(const ControllerParams& params, Mode mode);

    /// Runs at least one slot, and not past slot `limit`, with the interrupt input held at one level.
    Stop run(std::uint64_t limit, bool interrupt, CorePorts& ports) {
        if (state_.entry_due) {
            return enter_interrupt();
        }
        const Stop stop = execute(interrupt && state_.interrupts_enabled ? slot_ + 1 : limit, ports);
        // The enable is judged after the instruction has acted.
        state_.entry_due = interrupt && state_.interrupts_enabled;
        return stop;
    }
    /// The first slot in which the core would touch a port, jump to itself or fault, with the interrupt input
    /// held at one level; `limit` if there is none before it. The core stays as it was.
    std::uint64_t next_outward_slot(std::uint64_t limit, bool interrupt);
    /// Lets slots pass in which nothing changes.
    void idle_until(std::uint64_t slot) { slot_ = slot; }
    /// Spends one slot on seeing a high interrupt input, as a jump to itself would.
    void sample_interrupt();

    const CoreState& state() const { return state_; }
    /// The number of the next slot, from 0.
    std::uint64_t slot() const { return slot_; }
    const Instruction& instruction_at(std::uint16_t address) const { return code_[address]; }
    /// Of the instruction that ran last, or faulted.
    std::uint16_t last_address() const { return last_address_; }
    const std::optional<InterruptSwitch>& last_switch() const { return last_switch_; }
    const std::string& fault() const { return fault_; }

private:
    Stop execute(std::uint64_t limit, CorePorts& ports);
    Stop enter_interrupt();
    Stop fail_stack();
    Stop fail_scratchpad(unsigned address);
    Stop fail_word();

    CoreState state_;
    std::uint64_t slot_ = 0;
    std::uint16_t last_address_ = 0;
    struct {
        std::uint16_t from = 0;
        std::uint16_t to = 0;
    } last_jump_;
    std::optional<InterruptSwitch> last_switch_;

    std::vector<Instruction> code_;
    std::size_t used_words_ = 0;
    bool is_checked_;
    unsigned scratchpad_bytes_;
    std::uint16_t interrupt_vector_;
    std::uint8_t hwbuild_;
    std::string fault_;
};

}  // namespace obu
