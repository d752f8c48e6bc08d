#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "sw/debugger/debugger.h"

namespace obu {

/// The debugger's command line. At the end of its input it lets the run finish.
class Console : public Frontend {
public:
    /// On a terminal it prompts, and an empty line repeats the last step; otherwise it echoes each command.
    Console(Controller& controller, std::istream& input, std::ostream& output, std::ostream& errors,
            bool is_terminal);

    /// Throws SimulationError to end the run when the user quits.
    void halted(const Halt& halt) override;
    void log(const std::string& line) override;

    Debugger& debugger() { return debugger_; }
    bool has_quit() const { return has_quit_; }

private:
    struct Verb {
        std::string_view name;
        std::string_view alias;
        std::string_view arguments;
        std::string_view help;
        void (*run)(Console& console, std::string_view arguments);
    };
    static const std::vector<Verb>& verbs();

    void execute(std::string_view line);
    void move(Debugger::Motion motion, std::string_view times);
    void advance(std::string_view time);
    void assign(std::string_view arguments);
    void detach();
    void quit();
    Breakpoint breakpoint_at(std::string_view place) const;
    void add_breakpoint(std::string_view arguments, bool is_temporary);
    void add_logpoint(std::string_view arguments);
    void add_watchpoint(std::string_view arguments, Breakpoint::Access access);
    void add(Breakpoint breakpoint);
    void remove(std::string_view numbers);

    Debugger debugger_;
    std::istream& input_;
    std::ostream& output_;
    std::ostream& errors_;
    bool is_terminal_;
    bool is_halted_ = false;
    bool has_quit_ = false;
    std::string repeated_;
};

}  // namespace obu
