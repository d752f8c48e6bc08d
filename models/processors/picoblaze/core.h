#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/processors/picoblaze/instruction.h"
#include "obusim/processor.h"

namespace obu {

/// Every instruction takes two clocks, and so does the entry into an interrupt.
inline constexpr unsigned kClocksPerSlot = 2;
inline constexpr unsigned kInstructionBits = 18;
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

struct PicoBlazeParams {
    Program program;
    unsigned program_words = 4096;
    unsigned scratchpad_bytes = 256;
    std::uint16_t interrupt_vector = 0x3FF;
    std::uint8_t hwbuild = 0;
};

/// The KCPSM6 PicoBlaze, with the two clocks an instruction of its user guide. During a port call, state() is
/// not up to date.
class Core final : public Processor {
public:
    enum class Mode {
        /// As the silicon: empty words do nothing, scratchpad addresses wrap, a stack fault resets the core.
        Silicon,
        /// Each of those is a fault, and the core also stops with Stop::Loop.
        Checked,
    };

    /// Throws InputError if the program does not fit.
    Core(const PicoBlazeParams& params, Mode mode);

    Stop run(std::uint64_t limit, bool interrupt, ProcessorPorts& ports) override {
        if (state_.entry_due) {
            return enter_interrupt();
        }
        const Stop stop = execute(interrupt && state_.interrupts_enabled ? slot() + 1 : limit, ports);
        // The enable is judged after the instruction has acted.
        state_.entry_due = interrupt && state_.interrupts_enabled;
        return stop;
    }
    Interrupts interrupts() const override {
        return {state_.interrupts_enabled, state_.entry_due, last_switch_};
    }
    /// Spends one slot on it, as a jump to itself would.
    void sample_interrupt() override;
    /// Unlike the silicon's reset pin, it also clears the registers and the scratchpad.
    void reset() override;
    std::string fault() const override { return fault_; }
    void mark() override;
    bool is_at_mark() const override { return state_ == mark_; }
    std::uint64_t next_outward_slot(std::uint64_t limit, bool interrupt) override;

    CodeAddress next_address() const override { return state_.pc; }
    std::string location(CodeAddress address) const override;
    std::string disassemble(CodeAddress address) const override;
    /// The last label at or before the address, as routines run into each other.
    std::string routine(CodeAddress address) const override;
    std::vector<Register> registers() const override;
    std::optional<CodeAddress> find_write(std::uint8_t port, std::uint8_t value) const override;

    const PicoBlazeParams& params() const { return params_; }
    const CoreState& state() const { return state_; }
    CoreState& state() {
        has_stored_ = true;
        return state_;
    }
    const Instruction& instruction_at(std::uint16_t address) const { return code_[address]; }
    /// By stack faults, in Mode::Silicon. The four clocks that each takes are not counted.
    std::uint64_t resets() const { return resets_; }

private:
    Stop execute(std::uint64_t limit, ProcessorPorts& ports);
    Stop enter_interrupt();
    Stop fail_stack();
    Stop fail_scratchpad(unsigned address);
    Stop fail_word();

    CoreState state_;
    CoreState mark_;
    /// The scratchpad may differ from the mark's.
    bool has_stored_ = true;
    std::uint64_t resets_ = 0;
    struct {
        std::uint16_t from = 0;
        std::uint16_t to = 0;
    } last_jump_;
    std::optional<InterruptSwitch> last_switch_;

    PicoBlazeParams params_;
    std::vector<Instruction> code_;
    std::size_t used_words_ = 0;
    bool is_checked_;
    unsigned scratchpad_bytes_;
    std::uint16_t interrupt_vector_;
    std::uint8_t hwbuild_;
    std::string fault_;
};

}  // namespace obu
