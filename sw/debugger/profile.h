#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/processors/controller/controller.h"
#include "sw/debugger/code_view.h"

namespace obu {

/// Counts where the firmware spends its cycles. Passes of an idle loop count for nothing, except to show that
/// their lines were reached; so no figure depends on how many of them the simulator skipped.
class FirmwareProfile {
public:
    struct Word {
        std::uint64_t executions = 0;
        Cycles cycles = 0;
        /// Of a conditional jump, call or return.
        std::uint64_t taken = 0;
        bool idled_taken = false;
        bool idled_untaken = false;

        /// For coverage: an idle loop counts once.
        std::uint64_t times_taken() const { return taken + (idled_taken ? 1 : 0); }
        std::uint64_t times_untaken() const { return executions - taken + (idled_untaken ? 1 : 0); }
    };

    /// What runs from a call or an interrupt to its return, wherever it jumps in between.
    struct Routine {
        std::uint64_t calls = 0;
        Cycles self = 0;
        /// With the routines that it calls, but not the interrupts that break in.
        Cycles total = 0;
    };

    /// From the request's rise to the first instruction of the handler, or after the sleep.
    struct Latency {
        std::uint64_t count = 0;
        SimTime sum{};
        SimTime worst{};
        SimTime worst_rise{};
        /// The instruction that had started last when that request rose.
        CodeAddress worst_address = 0;
    };

    /// `code` is that of the controller's processor.
    FirmwareProfile(Controller& controller, CodeView& code);
    FirmwareProfile(const FirmwareProfile&) = delete;
    FirmwareProfile& operator=(const FirmwareProfile&) = delete;

    /// Counts what ran last, too. Call it before reading the figures.
    void finish() { sort_pass({Pass::Kind::Work}); }

    Word word(CodeAddress address) const;
    /// Of the instructions that ran, in order.
    std::vector<CodeAddress> addresses() const;
    /// By entry address. The code that starts at reset is one too.
    const std::map<CodeAddress, Routine>& routines() const { return routines_; }
    Cycles cycles() const { return cycles_; }
    const Latency& latency() const { return latency_; }
    std::uint64_t interrupt_entries() const { return entries_; }
    /// Those after which all was as before, so that the next followed at once.
    std::uint64_t storm_entries() const { return storm_entries_; }
    unsigned deepest_stack() const { return deepest_stack_; }

private:
    struct Step : CodeView::Step {
        /// Not an instruction: an interrupt put off the one at `address`.
        bool is_entry;
    };
    struct Frame {
        Routine* routine;
        bool is_interrupt;
        /// A frame further out has the same routine and counts its total.
        bool is_recursive;
    };

    void note(const InterruptEvent& event);
    void sort_pass(const Pass& pass);
    void count(const Step& step, std::uint64_t times);
    void enter(CodeAddress entry, bool is_interrupt, std::uint64_t times);

    const Controller& controller_;
    CodeView& code_;
    std::vector<Step> unsorted_;
    std::vector<Frame> frames_;
    std::unordered_map<CodeAddress, Word> words_;
    std::map<CodeAddress, Routine> routines_;
    Cycles cycles_ = 0;
    std::uint64_t entries_ = 0;
    std::uint64_t storm_entries_ = 0;
    unsigned deepest_stack_ = 0;
    std::optional<SimTime> rise_;
    CodeAddress rise_address_ = 0;
    Latency latency_;
};

}  // namespace obu
