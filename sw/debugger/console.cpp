#include "sw/debugger/console.h"

#include <fmt/core.h>

#include <istream>
#include <ostream>

#include "models/lib/base/text.h"
#include "models/processors/picoblaze/location.h"
#include "obusim/errors.h"
#include "sw/debugger/console_views.h"
#include "sw/debugger/inspection.h"
#include "sw/debugger/numbers.h"

namespace obu {
namespace {

using Text = std::string_view;
using Motion = Debugger::Motion;
using Access = Breakpoint::Access;

constexpr Text kPrompt = "(obusim) ";

/// The first word, and the rest.
std::pair<Text, Text> split_word(Text text) {
    const auto end = std::min(text.find_first_of(" \t"), text.size());
    return {text.substr(0, end), trim(text.substr(end))};
}

/// What stands before the word "if", and what after it.
std::pair<Text, Text> split_condition(Text text) {
    for (Text rest = text; !rest.empty();) {
        const auto [word, after] = split_word(rest);
        if (to_lower(word) == "if") {
            if (after.empty()) {
                throw InputError("a condition must follow \"if\"");
            }
            return {trim(text.substr(0, rest.data() - text.data())), after};
        }
        rest = after;
    }
    return {text, {}};
}

std::uint64_t count_from(Text text, std::optional<std::uint64_t> fallback = std::nullopt) {
    const auto count = text.empty() ? fallback : parse_whole(text);
    if (!count) {
        throw InputError(fmt::format("expected a decimal number, not {}", shown(text)));
    }
    return *count;
}

std::uint16_t address_of(const Debugger& debugger, Text place) {
    const auto here = source_line(debugger.source().program(), debugger.address());
    return place.empty() ? debugger.address() : debugger.source().find(place, here ? here->file : 0);
}

constexpr std::size_t kMaxCommandBytes = 65536;

/// Nothing at the end of the input. Of a line that is too long, only enough is kept to show that.
std::optional<std::string> read_command(std::istream& input) {
    std::string line;
    for (char c = 0; input.get(c) && c != '\n';) {
        line.append(line.size() <= kMaxCommandBytes ? 1 : 0, c);
    }
    return input || !line.empty() ? std::optional(line) : std::nullopt;
}

}  // namespace

const std::vector<Console::Verb>& Console::verbs() {
    static const std::vector<Verb> table{
        {"continue", "c", "", "Run to the next breakpoint, or to the end",
         [](Console& c, Text) { c.move(Motion::Continue, ""); }},
        {"run", "r", "", "The same", [](Console& c, Text) { c.move(Motion::Continue, ""); }},
        {"step", "s", "[N]", "Run one instruction, into calls and interrupts",
         [](Console& c, Text times) { c.move(Motion::Step, times); }},
        {"next", "n", "[N]", "Run one line, over calls and interrupts",
         [](Console& c, Text times) { c.move(Motion::Next, times); }},
        {"finish", "", "", "Run until this routine has returned",
         [](Console& c, Text) { c.move(Motion::Finish, ""); }},
        {"until", "u", "TIME", "Run to the first instruction from a time on, such as 12.5ms",
         [](Console& c, Text time) { c.advance(time); }},
        {"break", "b", "[PLACE] [if EXPR]", "Stop before a label, LINE, FILE:LINE or *ADDRESS",
         [](Console& c, Text arguments) { c.add_breakpoint(arguments, false); }},
        {"tbreak", "", "[PLACE] [if EXPR]", "The same, once",
         [](Console& c, Text arguments) { c.add_breakpoint(arguments, true); }},
        {"log", "", "PLACE TEXT", "Print the text there, with the value of each {EXPR}, and go on",
         [](Console& c, Text arguments) { c.add_logpoint(arguments); }},
        {"watch", "w", "TARGET [if EXPR]",
         "Stop after a write to a peripheral register, port[N] or scratch[N]",
         [](Console& c, Text arguments) { c.add_watchpoint(arguments, Access::Write); }},
        {"rwatch", "", "TARGET [if EXPR]", "Stop after a read",
         [](Console& c, Text arguments) { c.add_watchpoint(arguments, Access::Read); }},
        {"awatch", "", "TARGET [if EXPR]", "Stop after either",
         [](Console& c, Text arguments) { c.add_watchpoint(arguments, Access::Any); }},
        {"condition", "", "NUMBER [EXPR]", "Change or remove a breakpoint's condition",
         [](Console& c, Text arguments) {
             const auto [id, condition] = split_word(arguments);
             c.debugger_.breakpoint(count_from(id)).set_condition(condition, c.debugger_.processor());
         }},
        {"ignore", "", "NUMBER N", "Pass over a breakpoint's next N hits",
         [](Console& c, Text arguments) {
             const auto [id, count] = split_word(arguments);
             c.debugger_.breakpoint(count_from(id)).ignore = count_from(count);
         }},
        {"delete", "d", "[NUMBER...]", "Remove these breakpoints, or all",
         [](Console& c, Text numbers) { c.remove(numbers); }},
        {"breakpoints", "", "", "List breakpoints and watchpoints",
         [](Console& c, Text) {
             for (const auto& [id, breakpoint] : c.debugger_.breakpoints()) {
                 c.output_ << show_breakpoint(id, breakpoint);
             }
         }},
        {"print", "p", "EXPR", "Show a value, such as s3, SLOT_SELECT or scratch[10] & 0F",
         [](Console& c, Text text) { c.log(fmt::format("{} = {}", text, evaluate(c.debugger_, text))); }},
        {"set", "", "TARGET = EXPR", "Change a register, z, c or scratch[N]",
         [](Console& c, Text arguments) { c.assign(arguments); }},
        {"registers", "regs", "[A|B]", "Show the active bank and the flags, or one bank",
         [](Console& c, Text bank) { c.output_ << show_registers(c.debugger_, bank); }},
        {"flags", "", "", "Show the flags, the bank and the time",
         [](Console& c, Text) { c.output_ << show_flags(c.debugger_); }},
        {"backtrace", "bt", "", "Show the call stack",
         [](Console& c, Text) { c.output_ << show_call_stack(c.debugger_); }},
        {"scratchpad", "x", "", "Show the scratchpad",
         [](Console& c, Text) { c.output_ << show_scratchpad(c.debugger_); }},
        {"peripherals", "io", "[PART]", "Show the peripheral registers, or those with PART in their name",
         [](Console& c, Text part) { c.output_ << show_peripherals(c.debugger_, part); }},
        {"where", "", "", "Show the line and the time",
         [](Console& c, Text) { c.output_ << show_place(c.debugger_); }},
        {"list", "l", "[PLACE]", "Show the source",
         [](Console& c, Text place) {
             c.output_ << show_source(c.debugger_, address_of(c.debugger_, place));
         }},
        {"disassemble", "", "[PLACE]", "Show the words",
         [](Console& c, Text place) {
             c.output_ << show_disassembly(c.debugger_, address_of(c.debugger_, place));
         }},
        {"history", "", "[N]", "Show the last instructions that ran",
         [](Console& c, Text count) { c.output_ << show_history(c.debugger_, count_from(count, 10)); }},
        {"detach", "", "", "Run to the end without stopping, and write the results",
         [](Console& c, Text) { c.detach(); }},
        {"quit", "q", "", "Leave, and write no results", [](Console& c, Text) { c.quit(); }},
        {"help", "h", "", "Show this list",
         [](Console& c, Text) {
             for (const Verb& verb : verbs()) {
                 const auto names =
                     fmt::format("{}{}{}", verb.name, verb.alias.empty() ? "" : ", ", verb.alias);
                 c.log(fmt::format("{:<16}{:<19}{}", names, verb.arguments, verb.help));
             }
             c.log("Numbers in expressions are as in the assembler: 10 is hex, 10'd decimal.");
         }},
    };
    return table;
}

Console::Console(Controller& controller, std::istream& input, std::ostream& output, std::ostream& errors,
                 bool is_terminal)
    : debugger_(controller, *this),
      input_(input),
      output_(output),
      errors_(errors),
      is_terminal_(is_terminal) {}

void Console::log(const std::string& line) {
    output_ << line << '\n' << std::flush;
}

void Console::halted(const Halt& halt) {
    for (const auto& note : halt.notes) {
        log(halt.reason == Halt::Reason::Fault ? "Fault: " + note : note);
    }
    output_ << (halt.reason == Halt::Reason::Pause ? "Paused\n" : "") << show_place(debugger_);
    for (is_halted_ = true; is_halted_;) {
        output_ << (is_terminal_ ? kPrompt : "") << std::flush;
        const auto line = read_command(input_);
        if (!line) {
            output_ << (is_terminal_ ? "\n" : "");
            detach();
            return;
        }
        try {
            if (line->size() > kMaxCommandBytes) {
                throw InputError(fmt::format("standard input: the line is longer than the limit of {} bytes",
                                             kMaxCommandBytes));
            }
            execute(trim(without_bom(*line)));
        } catch (const InputError& error) {
            output_.flush();
            errors_ << error.what() << '\n' << std::flush;
        }
    }
    output_.flush();
}

void Console::execute(Text line) {
    const std::string command(line.empty() && is_terminal_ ? repeated_ : line);
    if (command.empty() || command[0] == '#' || command[0] == ';') {
        return;
    }
    if (!is_terminal_) {
        output_ << kPrompt << command << '\n';
    }
    auto [word, arguments] = split_word(command);
    if (to_lower(word) == "info") {  // as GDB's users type
        std::tie(word, arguments) = split_word(arguments);
    }
    const std::string name = to_lower(word);
    std::vector<std::string> names;
    for (const Verb& verb : verbs()) {
        names.emplace_back(verb.name);
        if (name != verb.name && (name != verb.alias || name.empty())) {
            continue;
        }
        if (arguments.empty() ? !verb.arguments.empty() && verb.arguments[0] != '['
                              : verb.arguments.empty()) {
            throw InputError(fmt::format("usage: {} {}", verb.name, verb.arguments));
        }
        repeated_ = verb.name == "step" || verb.name == "next" ? command : "";
        verb.run(*this, arguments);
        return;
    }
    throw InputError(with_suggestion(fmt::format("unknown command {} (see help)", shown(word)), name, names));
}

void Console::move(Motion motion, Text times) {
    if (const auto count = count_from(times, 1); count > 0) {
        debugger_.resume(motion, count);
        is_halted_ = false;
    }
}

void Console::advance(Text time) {
    const MachineView view = debugger_.view();
    const SimTime end(parse_expression(time, debugger_.processor())(view));
    if (to_lower(time).back() != 's' || end <= view.time) {
        throw InputError("name a later time, with its unit: s, ms, us or ns");
    }
    debugger_.resume_until(end);
    is_halted_ = false;
}

void Console::assign(Text arguments) {
    const auto sign = arguments.find('=');
    if (sign == Text::npos) {
        throw InputError("usage: set TARGET = EXPR");
    }
    Text target = trim(arguments.substr(0, sign));
    if (const auto [word, rest] = split_word(target);
        !rest.empty() && (word == "var" || word == "variable")) {
        target = rest;  // as GDB's users type
    }
    debugger_.assign(target, arguments.substr(sign + 1), debugger_.view().state.bank);
    log(fmt::format("{} = {}", target, evaluate(debugger_, target)));
}

void Console::detach() {
    debugger_.detach();
    is_halted_ = false;
}

void Console::quit() {
    is_halted_ = false;
    // After a fault the run ends anyway, and as a failure.
    if (!debugger_.has_faulted()) {
        has_quit_ = true;
        throw SimulationError("the user has quit the debugger");
    }
}

Breakpoint Console::breakpoint_at(Text place) const {
    return code_breakpoint(address_of(debugger_, place), debugger_.source());
}

void Console::add_breakpoint(Text arguments, bool is_temporary) {
    const auto [place, condition] = split_condition(arguments);
    Breakpoint breakpoint = breakpoint_at(place);
    breakpoint.set_condition(condition, debugger_.processor());
    breakpoint.is_temporary = is_temporary;
    add(std::move(breakpoint));
}

void Console::add_logpoint(Text arguments) {
    const auto [place, text] = split_word(arguments);
    Breakpoint breakpoint = breakpoint_at(place);
    breakpoint.set_message(text.empty() ? place : text, debugger_.processor());
    add(std::move(breakpoint));
}

void Console::add_watchpoint(Text arguments, Access access) {
    const auto [target, condition] = split_condition(arguments);
    Breakpoint breakpoint = watchpoint(target, access, debugger_.processor());
    breakpoint.set_condition(condition, debugger_.processor());
    add(std::move(breakpoint));
}

void Console::add(Breakpoint breakpoint) {
    const unsigned id = debugger_.add(std::move(breakpoint));
    output_ << show_breakpoint(id, debugger_.breakpoint(id));
}

void Console::remove(Text numbers) {
    while (numbers.empty() && !debugger_.breakpoints().empty()) {
        debugger_.remove(debugger_.breakpoints().begin()->first);
    }
    while (!numbers.empty()) {
        const auto [number, rest] = split_word(numbers);
        const auto id = count_from(number);
        debugger_.breakpoint(id);
        debugger_.remove(id);
        numbers = rest;
    }
}

}  // namespace obu
