#pragma once

#include <string>
#include <vector>

#include "models/fabric/dna/dna.h"
#include "models/fabric/register_set/register_bank.h"
#include "models/tlm/has_process.h"
#include "obusim/block_params.h"

namespace obu {

/// What stands behind each of the controller's ports.
class RegisterSet : public RegisterBank {
public:
    struct Params {
        FirmwareSettings settings;
        /// The last engine is kept for signing.
        bool has_signing_engine;
        bool assume_all;
    };

    Probe<ConsoleLine> console;

    RegisterSet(const sc_core::sc_module_name& name, const Params& params, SlotBank& slots, EventFifo& events,
                const Checker& checker, Dna& dna);

    bool test_passed() const { return test_passed_; }
    /// Gives out a console line that has no end yet.
    void flush_console();
    /// All registers but TIMER, which counts from the start of the run, return to their first values.
    void reset() override;

    // For observers.
    /// For debug transport: the port as it would read with this slot selected.
    static constexpr std::uint64_t debug_address(std::uint8_t slot, std::uint8_t port) {
        return (std::uint64_t{slot} + 1) << kDebugSlotShift | port;
    }
    const EventFifo::Event& last_event() const { return event_; }
    std::uint8_t selected_slot() const { return slot_select_; }
    std::uint8_t selected_engine() const { return engine_select_; }
    std::uint8_t owner_of(unsigned engine) const { return engine_owners_[engine]; }
    SimTime timer_period() const { return tick_interval_; }
    /// Firmware's last access to the slot through its window, or by a command.
    const std::optional<Touch>& last_touch(std::uint8_t slot) const { return touches_[slot]; }
    void forget_touches(std::uint8_t slot) { touches_[slot].reset(); }

private:
    OBU_HAS_PROCESS(RegisterSet);

    static constexpr unsigned kDebugSlotShift = 32;

    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;

    void hook_events();
    void hook_slot_window();
    void hook_commands();
    void hook_engine_window();
    void hook_settings(const Params& params);
    void hook_timer();
    void hook_simulation_ports();
    /// A byte that firmware can write and read back.
    template <typename Cell>
    void hook_cell(Reg reg, Cell cell);

    Slot& slot();
    /// The selected slot, which must have been looked up and have none of `work` under way.
    const Slot& slot_after(std::uint8_t work);
    unsigned engine() const;
    void tick();
    void write_console(char character, SimTime time);
    void end_test();

    SlotBank& slots_;
    EventFifo& events_;
    const Checker& checker_;
    Dna& dna_;

    EventFifo::Event event_;
    std::uint8_t slot_select_ = kNoSlot;
    std::uint8_t engine_select_ = 0;
    std::vector<std::uint8_t> engine_owners_;
    std::size_t shared_engines_;
    std::array<std::optional<Touch>, kMaxSlots> touches_{};
    std::array<std::uint8_t, 2> timer_period_{};
    SimTime tick_interval_{};
    sc_core::sc_event tick_;
    std::string console_line_;
    SimTime console_time_{};
    sc_core::sc_event test_end_;
    bool test_passed_ = false;
};

}  // namespace obu
