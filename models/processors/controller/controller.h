#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <systemc>

#include "models/processors/controller/controller_events.h"
#include "models/processors/controller/loop_finder.h"
#include "models/tlm/clock.h"
#include "models/tlm/has_process.h"
#include "models/tlm/port_access.h"
#include "models/tlm/resettable.h"
#include "obusim/events.h"
#include "obusim/probe.h"
#include "obusim/processor.h"

namespace obu {

/// Runs the firmware on any Processor, which alone says how many cycles it takes.
///
/// An instruction sees all that happens up to and including the moment at which it starts.
///
/// SystemC does not tell a model when sc_start will return, and its caller may then give the OBU new input.
/// So the core follows the kernel: it makes each port access at the kernel's time, and catches up on the
/// instructions in between. With allow_lead_until() it runs ahead instead, which is quicker and gives the
/// same.
///
/// A firmware fault is reported as an error, with the source line and the time, and halts the core.
class Controller : public sc_core::sc_module, public Resettable, private ProcessorPorts {
public:
    struct Params {
        double clock_mhz = 50;
        /// Changes the host's time only.
        bool skip_idle_loops = true;
    };

    /// One byte at a time, with a PortAccess. A target must not wait, and cannot add wait states.
    /// It may also offer DirectPorts.
    tlm_utils::simple_initiator_socket<Controller> ports{"ports"};
    /// A level.
    sc_core::sc_in<bool> interrupt{"interrupt"};

    /// The time awake, less the passes of idle loops: those that end in the state in which they began, make
    /// only steady accesses, and enter no interrupt.
    Probe<Activity> activity;
    Probe<SleepEvent> sleeps;
    // Connect these before the simulation starts.
    Probe<InstructionStart> instructions;
    Probe<PortEvent> port_events;
    Probe<InterruptEvent> interrupt_events;
    Probe<Pass> passes;

    OBU_HAS_PROCESS(Controller);
    Controller(const sc_core::sc_module_name& name, const Params& params, std::unique_ptr<Processor> core);

    /// Of the instruction that is running, or ran last: "policy.psm:41".
    std::string location() const { return core_.location(core_.last_address()); }
    std::uint64_t interrupt_entries() const { return entries_; }
    /// Asleep or in an idle loop: nothing more will come of the firmware unless something else happens.
    bool is_idle() const { return sleep_ != Sleep::Awake || is_in_idle_loop_; }
    /// When the next instruction starts, if the core is awake.
    SimTime local_time() const { return time_of(core_.slot()); }
    const Processor& core() const { return core_; }
    /// For a debugger that is about to change the core's state, after which no earlier pass of a loop counts.
    Processor& core_to_change() {
        loops_.forget();
        return core_;
    }
    const Params& params() const { return params_; }

    /// A promise that only SystemC processes act on the model before `time`. Until then the core runs ahead
    /// of the kernel, as far as its next event.
    void allow_lead_until(SimTime time);
    /// A steady port may read differently now, through no event that the kernel had pending.
    void ports_changed();

    /// The firmware starts anew in the next slot.
    void reset() override;

    /// By debug transport, which changes nothing. Nothing if the port does not answer.
    std::optional<std::uint8_t> peek(std::uint64_t port);
    void supervise(Supervisor* supervisor) { supervisor_ = supervisor; }
    /// For an observer that has to see every pass from `time` on. Holds until the present pass ends.
    void skip_no_further_than(SimTime time) { skip_limit_ = std::min(skip_limit_, slot_from(time)); }

private:
    enum class Sleep { Awake, InJump, UntilRequest, Halted };

    void end_of_elaboration() override;
    void start_of_simulation() override;
    void run();
    void watch_interrupt();

    void catch_up();
    void follow_kernel();
    void look_ahead();
    bool sleeps_on() const;
    void wake();
    void fall_asleep(Sleep how);
    bool tell_observers();
    void step(std::uint64_t limit);
    bool input(std::uint8_t port, std::uint8_t& value) override;
    bool output(std::uint8_t port, std::uint8_t value, bool is_constant) override;
    bool access(PortEvent::Kind kind, std::uint8_t port, std::uint8_t& value);
    bool transport(PortEvent::Kind kind, std::uint8_t port, std::uint8_t& value, SimTime time);
    void note_change(SimTime time);
    bool take_effect(SimTime time);
    void end_pass();
    std::uint64_t skip_passes();
    void count_as_work();
    void report_work(std::uint64_t end);
    void fail(const std::string& what);

    SimTime time_of(std::uint64_t slot) const { return clock_.time_of_edge(slot * core_.clocks_per_slot()); }
    std::uint64_t slot_from(SimTime time) const {
        return (clock_.edge_from(time) + core_.clocks_per_slot() - 1) / core_.clocks_per_slot();
    }

    Params params_;
    Clock clock_;
    std::unique_ptr<Processor> owned_core_;
    Processor& core_;
    Sleep sleep_ = Sleep::Awake;

    /// The kernel's time, which stands still during one activation, and the input's level.
    SimTime now_{};
    bool line_ = false;
    /// The kernel's next event, and the first slot that is not before it.
    SimTime horizon_{};
    std::uint64_t horizon_slot_ = 0;
    /// The first slot that this activation may not run.
    std::uint64_t limit_ = 0;
    unsigned deltas_waited_ = 0;

    SimTime lead_until_{};
    std::uint64_t lead_limit_ = 0;
    /// Instructions may be due before the next activation. None of them touches a port, idle loops aside.
    bool is_behind_ = false;
    /// While the core follows the kernel: nothing else runs before this time.
    SimTime quiet_until_{};
    /// What an idle loop goes on reading while the core catches up.
    std::array<std::uint8_t, 256> last_read_{};
    sc_core::sc_event ports_changed_;
    sc_core::sc_event_or_list disturbances_;

    LoopFinder loops_;
    std::uint64_t pass_start_ = 0;
    std::uint64_t entries_ = 0;
    std::uint64_t entries_before_pass_ = 0;
    /// No other process has run since the pass began, so the next pass would read the same values.
    bool is_pass_unbroken_ = false;
    bool is_in_idle_loop_ = false;
    /// The last pass was idle and unbroken, and so is this one so far.
    bool will_idle_on_ = false;
    std::uint64_t skip_limit_ = UINT64_MAX;
    /// The first slot that is neither reported as work nor known to be idle.
    std::uint64_t work_start_ = 0;
    std::uint64_t long_span_slots_;

    DirectPorts* direct_ = nullptr;
    /// The same, unless every access is observed.
    const DirectPorts* plain_ = nullptr;
    tlm::tlm_generic_payload payload_;
    /// Owned by the payload.
    PortAccess* port_access_;
    SimTime last_effect_{};
    bool has_access_failed_ = false;
    bool are_ports_observed_ = false;

    Supervisor* supervisor_ = nullptr;
    bool is_stop_due_ = false;
};

}  // namespace obu
