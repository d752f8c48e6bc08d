#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "sw/gdb/gdb_target.h"
#include "sw/gdb/monitor.h"
#include "sw/gdb/packet_channel.h"

namespace obu {

/// Serves GDB's remote protocol for the controller's RV32 core, inside a running simulation. Breakpoints are
/// kept here and not in the code, and time stands still at a halt, so only GDB's writes change a result.
class GdbServer : private Supervisor {
public:
    /// Before the simulation starts. It halts before the first instruction.
    GdbServer(Controller& controller, int input, int output);
    GdbServer(const GdbServer&) = delete;
    GdbServer& operator=(const GdbServer&) = delete;
    ~GdbServer() override;

    /// Halts if GDB has asked for it. To be called between two pieces of the simulation.
    void serve_while_running();
    /// Halts for a last look at a run that has failed, unless it has done so already.
    void fault(const std::string& message) override;
    /// Halts as at a fault, the first time only. The run can go on afterwards.
    void stall(const std::string& message);
    /// On GDB's console, while the program runs.
    void print(std::string_view text);
    /// Tells GDB that the program has exited.
    void finish(int status);

    bool is_attached() const { return is_attached_; }
    /// GDB's `kill` has ended the run, by a SimulationError.
    bool was_killed() const { return was_killed_; }

private:
    /// The protocol's numbers.
    enum class Signal { Interrupt = 2, Illegal = 4, Trap = 5, Abort = 6, BadAccess = 11 };
    enum class Watch { Write = 2, Read = 3, Access = 4 };

    bool wants_stop(const InstructionStart& next) override;
    void stop() override;

    bool is_at_breakpoint() const;
    bool has_stepped() const;
    /// The part of a stop reply that names the watchpoint which the next instruction will touch.
    std::optional<std::string> watch_hit() const;
    void halt(Signal signal, const std::string& details = "");
    void detach();

    /// Nothing if the program is to run.
    std::optional<std::string> answer(std::string_view packet);
    std::string answer_query(std::string_view packet);
    std::string read_registers(unsigned first, unsigned count) const;
    std::string write_registers(unsigned first, std::string_view values);
    std::string read_memory(std::string_view range) const;
    std::string write_memory(std::string_view range_and_bytes);
    std::string set_point(std::string_view arguments, bool inserts);

    Controller& controller_;
    GdbTarget target_;
    Monitor monitor_;
    PacketChannel channel_;

    std::set<std::uint32_t> breakpoints_;
    /// With address and length.
    std::set<std::tuple<Watch, std::uint32_t, std::uint32_t>> watchpoints_;
    /// The count of instructions and the pc at which a step began.
    std::optional<std::pair<std::uint64_t, std::uint32_t>> step_start_;
    /// Empty before the first halt, which GDB asks for itself.
    std::string stop_reply_;
    /// Shown in place of the pc, which has moved on.
    std::optional<std::uint32_t> fault_address_;
    bool is_attached_ = true;
    bool was_killed_ = false;
    bool has_stalled_ = false;
};

}  // namespace obu
