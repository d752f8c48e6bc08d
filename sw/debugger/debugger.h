#pragma once

#include <bitset>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/processors/controller/controller_events.h"
#include "sw/debugger/breakpoint.h"

namespace obu {

class Controller;

struct Halt {
    enum class Reason { Entry, Step, Breakpoint, Watchpoint, Pause, Fault };

    Reason reason = Reason::Step;
    /// A line for each breakpoint that was hit, or the fault.
    std::vector<std::string> notes;
    std::vector<unsigned> breakpoints;
};

/// Whoever talks to the user.
class Frontend {
public:
    virtual ~Frontend() = default;
    /// The simulation stands still until this returns, and then does what Debugger::resume() said last.
    virtual void halted(const Halt& halt) = 0;
    virtual void log(const std::string& line) = 0;
};

/// Stops the firmware inside a running simulation. Unless assign() is called, the run's results stay as they
/// would be.
class Debugger : private Supervisor {
public:
    enum class Motion {
        Continue,
        /// One instruction, into calls and interrupts.
        Step,
        /// One line, over calls and interrupts.
        Next,
        /// Until the present routine or handler has returned.
        Finish,
    };

    struct Executed {
        SimTime time;
        std::uint16_t address;
    };

    /// Before the simulation starts. It halts before the first instruction, unless resume() is called first.
    Debugger(Controller& controller, Frontend& frontend);
    Debugger(const Debugger&) = delete;
    Debugger& operator=(const Debugger&) = delete;
    ~Debugger() override;

    /// Throws InputError if there is nothing to finish.
    void resume(Motion motion, std::uint64_t times = 1);
    /// To the first instruction that starts at or after `time`.
    void resume_until(SimTime time);
    /// Lets the run go to its end without stopping again.
    void detach();
    /// Halts at once. To be called between two pieces of the simulation.
    void pause();
    /// Halts for a last look at a run that has failed, unless it is detached or has done so already.
    void fault(const std::string& message) override;
    /// Halts as at a fault, the first time only. The run can go on afterwards.
    void stall(const std::string& message);
    bool is_detached() const { return is_detached_; }
    bool has_faulted() const { return has_faulted_; }

    unsigned add(Breakpoint breakpoint);
    /// Throws InputError if there is none with this number.
    Breakpoint& breakpoint(std::uint64_t id);
    void remove(unsigned id);
    const std::map<unsigned, Breakpoint>& breakpoints() const { return breakpoints_; }

    /// Gives a register of `bank`, z, c or scratch[N] the expression's value. Throws InputError.
    void assign(std::string_view target, std::string_view expression, unsigned bank);

    const PicoBlazeParams& processor() const;
    const SourceMap& source() const { return source_; }
    MachineView view() const;
    /// Of the instruction that runs next, or that faulted.
    std::uint16_t address() const;
    /// The last instructions, oldest first. Skipped passes of an idle loop are not among them.
    const std::deque<Executed>& history() const { return history_; }

private:
    struct SeenAccess {
        unsigned breakpoint;
        std::uint8_t value;
        std::string note;
    };

    bool wants_stop(const InstructionStart& next) override;
    void stop() override;

    void note(const InstructionStart& next);
    void note_access(Breakpoint::Space space, std::uint8_t address, bool is_write, std::uint8_t value);
    void start_motion();
    bool has_arrived() const;
    void test(unsigned id, const SeenAccess* access, Halt& halt);
    void halt(const Halt& halt);

    Controller& controller_;
    const Core& core_;
    Frontend& frontend_;
    SourceMap source_;
    std::map<unsigned, Breakpoint> breakpoints_;
    unsigned last_id_ = 0;
    std::bitset<kAddressSpaceWords> has_breakpoint_;
    std::vector<SeenAccess> accesses_;
    std::deque<Executed> history_;

    bool stops_at_entry_ = true;
    bool is_detached_ = false;
    bool has_faulted_ = false;
    bool has_stalled_ = false;
    Motion motion_ = Motion::Continue;
    std::uint64_t motions_left_ = 0;
    bool has_moved_ = false;
    /// The motion does not end while the stack is deeper than this.
    unsigned end_depth_ = 0;
    std::uint16_t start_address_ = 0;
    SimTime end_time_ = SimTime::max();
};

}  // namespace obu
