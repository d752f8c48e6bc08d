#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/block_params.h"
#include "obusim/key_spec.h"
#include "obusim/program.h"

namespace obu {

/// The register set as a processor sees it: 256 ports of one byte. A processor with memory-mapped registers
/// turns loads and stores in its window into these calls. Each returns whether the processor may run on.
class ProcessorPorts {
public:
    virtual bool input(std::uint8_t port, std::uint8_t& value) = 0;
    /// `is_constant` marks a write for which the processor has a strobe of its own. Only traces show it.
    virtual bool output(std::uint8_t port, std::uint8_t value, bool is_constant) = 0;

protected:
    ~ProcessorPorts() = default;
};

/// An instruction set with its memories, without the kernel. It counts time in slots of a fixed number of
/// clocks, and an instruction takes one or more of them. The security module's controller runs it: that puts
/// it to sleep, skips its idle loops, reports its work and serves the debuggers.
class Processor {
public:
    enum class Stop {
        /// At the limit, after a port call that returned false, or after interrupts were switched.
        None,
        /// It has entered the interrupt handler, and done nothing else.
        InterruptEntry,
        /// Only an interrupt that is taken leads away from here.
        JumpToItself,
        /// It sleeps until the interrupt input is high, whether or not interrupts are enabled.
        Wait,
        /// Control went back, as it does in each pass of a loop. See mark().
        Loop,
        /// See fault(). It is not run again before a reset.
        Fault,
    };

    /// An instruction that turned interrupts on or off.
    struct InterruptSwitch {
        CodeAddress address;
        bool enables;
    };

    struct Interrupts {
        bool are_enabled = false;
        /// The next run() enters the handler.
        bool is_entry_due = false;
        std::optional<InterruptSwitch> last_switch;
    };

    struct Register {
        std::string_view name;
        std::string value;
    };

    virtual ~Processor() = default;

    /// Runs at least one slot, with the interrupt input held at one level. It starts no instruction, and
    /// calls no port, in slot `limit` or later.
    virtual Stop run(std::uint64_t limit, bool interrupt, ProcessorPorts& ports) = 0;
    virtual Interrupts interrupts() const = 0;
    /// Whether the next run() enters the handler, with the input at this level.
    virtual bool enters_handler(bool /*interrupt*/) const { return interrupts().is_entry_due; }
    /// The input has ended a sleep of any kind: it takes the slots that this needs.
    virtual void wake_up() {}
    /// The input has woken it with interrupts enabled: it takes the slots that this needs, and an entry is
    /// due.
    virtual void sample_interrupt() = 0;
    /// Back to its state at power-on, memories included. The count of slots goes on.
    virtual void reset() = 0;
    /// Such as "stack overflow".
    virtual std::string fault() const = 0;

    /// With these two the controller finds idle loops: one remembers all state that decides what the
    /// processor does next, and the other compares. The mark is renewed whenever it is met, so two marks
    /// enclose the pass that is skipped. Without them every pass is simulated, and counts as work.
    virtual void mark() {}
    virtual bool is_at_mark() const { return false; }
    /// The first slot in which it would call a port, sleep or fault; `limit` if there is none before that. It
    /// stays as it was. An earlier slot is right too, but slows a platform that calls sc_start itself.
    virtual std::uint64_t next_outward_slot(std::uint64_t /*limit*/, bool /*interrupt*/) { return slot(); }

    // For debuggers, traces and messages.
    virtual CodeAddress next_address() const = 0;
    /// "policy.psm:41".
    virtual std::string location(CodeAddress address) const = 0;
    /// The name of the routine that holds the instruction, for traces. Empty if it is not known.
    virtual std::string routine(CodeAddress /*address*/) const { return {}; }
    virtual std::string disassemble(CodeAddress address) const = 0;
    /// Always the same names. Each is a column of instructions.csv.
    virtual std::vector<Register> registers() const = 0;
    /// An instruction that can write this value to the port. One for TEST_PASSED makes the firmware a test.
    virtual std::optional<CodeAddress> find_write(std::uint8_t port, std::uint8_t value) const = 0;

    /// Its own counts, over the whole run.
    virtual void add_figures(PartFigures& /*figures*/) const {}

    unsigned clocks_per_slot() const { return clocks_per_slot_; }
    /// The number of the next slot, from 0.
    std::uint64_t slot() const { return slot_; }
    /// Of the instruction that is running, ran last, or faulted.
    CodeAddress last_address() const { return last_address_; }
    /// Lets slots pass in which nothing changes.
    void idle_until(std::uint64_t slot) { slot_ = slot; }

protected:
    explicit Processor(unsigned clocks_per_slot) : clocks_per_slot_(clocks_per_slot) {}

    /// To be called before each port call, which takes place in the slot before `slot`, and before run()
    /// returns.
    void advance(std::uint64_t slot, CodeAddress address) {
        slot_ = slot;
        last_address_ = address;
    }

private:
    unsigned clocks_per_slot_;
    std::uint64_t slot_ = 0;
    CodeAddress last_address_ = 0;
};

/// What a processor costs.
struct ProcessorFacts {
    std::vector<MemoryBlock> memories;
    /// As published for its logic. Empty if unknown.
    std::vector<AreaFigure> area;
    /// Of logic and memories together, in place of the estimate.
    std::optional<double> energy_nj_per_cycle;
    /// Its logic. Without it the first of `area` counts, if its unit has a known size in gates.
    std::optional<Estimate> gates;
};

/// One kind of processor. Its keys appear in a config as controller.KEY. Each function takes a value for each
/// of them, by its short name, and may throw InputError.
struct ProcessorType {
    std::string name;
    /// A sentence on the files that it takes as controller.firmware, for the manual.
    std::string description;
    /// Of the firmware files that choose it, in lower case: ".elf".
    std::vector<std::string> extensions;
    std::vector<KeySpec> keys;
    /// The names of those that the built-in firmware does not heed.
    std::vector<std::string> keys_for_own_firmware;

    /// Also refuses values that do not go together.
    std::function<ProcessorFacts(const KeyValues&)> facts;
    /// Reads a firmware file. The default processor gets an empty path for its built-in firmware.
    std::function<Program(const std::string& path, const KeyValues&)> load;
    std::function<std::unique_ptr<Processor>(const Program&, const KeyValues&)> create;
};

using ProcessorRegistry = std::vector<ProcessorType>;

/// The processors of the target obusim::firmware. The first is the default, which gets every file that no
/// other claims.
ProcessorRegistry builtin_processors();

struct ControllerParams {
    double clock_mhz = 50;
    Program program;
    /// Without one, the default processor.
    std::optional<ProcessorType> processor;
    /// Values for the processor's keys, by their short names. The others keep their defaults.
    KeyValues options;
    /// Changes the host's time only.
    bool skip_idle_loops = true;
};

}  // namespace obu
