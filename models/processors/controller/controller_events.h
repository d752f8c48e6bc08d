#pragma once

#include <cstdint>
#include <string>

#include "obusim/program.h"
#include "obusim/time.h"

namespace obu {

/// The instruction at `address` is about to run.
struct InstructionStart {
    SimTime time;
    CodeAddress address;
};

/// Its time is the start of its instruction.
struct PortEvent {
    enum class Kind { Input, Output, ConstantOutput };
    Kind kind;
    SimTime time;
    std::uint8_t port;
    std::uint8_t value;
};

struct InterruptEvent {
    enum class Kind {
        Rise,
        Fall,
        /// The start of the slot that saves the state; the handler starts in the next.
        Entry,
        /// With interrupts disabled, the core goes on after a port had put it to sleep.
        Wake,
    };
    Kind kind;
    SimTime time;
};

/// Sorts the instructions that ran since the last such event.
struct Pass {
    enum class Kind {
        Work,
        Idle,
        /// It changed nothing, as an idle pass, but the core was kept from its program by interrupts.
        Storm,
    };
    Kind kind;
    /// With the repeats that were skipped.
    std::uint64_t times = 1;
};

/// Can hold the controller, and with it the whole simulation, between two instructions.
class Supervisor {
public:
    virtual ~Supervisor() = default;
    /// Asked once before each instruction.
    virtual bool wants_stop(const InstructionStart& next) = 0;
    /// The kernel has caught up with the instruction, which runs when this returns.
    virtual void stop() = 0;
    /// The run ends with this message when this returns.
    virtual void fault(const std::string& message) = 0;
};

}  // namespace obu
