#include "sw/debugger/console.h"

#include <gmock/gmock.h>

#include <sstream>

#include "obusim/assembler.h"
#include "obusim/errors.h"
#include "obusim/random.h"
#include "sw/debugger/dap_channel.h"
#include "tests/models/processors/picoblaze/bench.h"
#include "tests/support/simulate.h"

// At the default 50 MHz, instruction n starts at 40 n ns.

namespace obu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kFirmware = R"(NAMEREG s1, count
CONSTANT total, 10
start:  ENABLE INTERRUPT
again:  ADD count, 01
        CALL outer
        OUTPUT count, 01
        COMPARE count, 03
        JUMP NZ, again
poll:   INPUT s0, 00
        COMPARE s0, 00
        JUMP Z, poll
        RETURN
outer:  CALL inner
        RETURN
inner:  STORE count, total
        RETURN
isr:    OUTPUT s0, 02
        RETURNI ENABLE
        ADDRESS 3FF
        JUMP isr
)";

Machine firmware() {
    Machine params;
    params.program = assemble_text("test.psm", kFirmware, {});
    return params;
}

struct Session {
    explicit Session(const std::string& commands, std::vector<Change> script = {}) {
        Bench bench("bench", firmware(), std::move(script));
        std::istringstream input(commands);
        std::ostringstream out;
        std::ostringstream err;
        Console console(bench.controller, input, out, err, false);
        try {
            run_until(ns(1'000'000));
        } catch (const sc_core::sc_report& report) {
            end = report.get_msg();
        }
        output = out.str();
        errors = err.str();
    }

    /// The line of each halt after the one at the start.
    std::vector<int> lines() const {
        std::vector<int> numbers;
        const std::string mark = "\ntest.psm:";
        for (auto at = output.find(mark); at != std::string::npos; at = output.find(mark, at + 1)) {
            numbers.push_back(std::stoi(output.substr(at + mark.size())));
        }
        return numbers;
    }

    std::string output;
    std::string errors;
    std::string end;
};

TEST(Console, ABreakpointStopsOnlyWhenItsConditionHolds) {
    EXPECT_EQ(
        Session("break inner if count == 2\ncontinue\nbt\nprint scratch[total]\nflags\ncontinue\n").output,
        R"(test.psm:3 (start) at 0.000000 ms
    start:  ENABLE INTERRUPT
(obusim) break inner if count == 2
Breakpoint 1 at test.psm:15 (inner) if count == 2
(obusim) continue
Breakpoint 1
test.psm:15 (inner) at 0.000520 ms
    inner:  STORE count, total
(obusim) bt
#0 inner at test.psm:15
#1 outer at test.psm:13
#2 again+1 at test.psm:5
(obusim) print scratch[total]
scratch[total] = 01
(obusim) flags
Z=0 C=0 IE=1 bank=A pc=00C depth=2 time=0.000520 ms
(obusim) continue
)");
}

TEST(Console, StepEntersCallsNextPassesThemAndFinishLeavesThem) {
    EXPECT_THAT(Session("step 2\nnext\nnext 4\nstep\nstep\nfinish\nfinish\n").lines(),
                ElementsAre(5, 6, 5, 13, 15, 14, 6));
}

TEST(Console, StepEntersAnInterrupt) {
    const Session session("step\nstep\nbt\nfinish\n", {{ns(40), 0, true}});
    EXPECT_THAT(session.lines(), ElementsAre(4, 20, 5));
    EXPECT_THAT(session.output, HasSubstr("#1 again+1 (interrupted) at test.psm:5"));
}

TEST(Console, NextOverAReturnDoesNotEndInTheInterruptThatFollowsIt) {
    EXPECT_THAT(Session("tbreak 16\nc\nnext\n", {{ns(200), 0, true}}).lines(), ElementsAre(16, 14));
}

TEST(Console, WatchpointsNameTheLineThatMadeTheAccess) {
    const Session session(
        "watch scratch[total] if value > 1\nwatch port[01]\nignore 2 2\nc\ndelete 1\nc\nc\n");
    EXPECT_THAT(session.lines(), ElementsAre(16, 7));
    EXPECT_THAT(session.output,
                HasSubstr("Watchpoint 1: test.psm:15 wrote 02 to scratch[10] at 0.000520 ms; it was 01"));
    EXPECT_THAT(session.output, HasSubstr("Watchpoint 2: test.psm:6 wrote 03 to port[01] at 0.001000 ms"));
}

TEST(Console, NoPassOfAnIdleLoopIsSkippedOverABreakpoint) {
    const Session session(
        "break poll\nignore 1 1000\nc\ndelete\nrwatch port[0]\nignore 2 1000\nc\ndelete\nuntil 0.5ms\n");
    EXPECT_THAT(session.output, HasSubstr("test.psm:9 (poll) at 0.121120 ms"));
    EXPECT_THAT(session.output, HasSubstr("read 00 from port[00] at 0.241120 ms"));
    EXPECT_THAT(session.output, HasSubstr("at 0.500000 ms"));
}

TEST(Console, TheFirmwareGoesOnWithWhatWasSet) {
    const Session session(
        "tbreak 7\ncontinue\nset var count = count + 2\nset pc = 0\nset z = 2\nbreak 9\n"
        "continue\nprint scratch[total]\nquit\n");
    EXPECT_THAT(session.output, HasSubstr("count = 03"));
    EXPECT_THAT(session.output, HasSubstr("scratch[total] = 01")) << "the loop has ended after one pass";
    EXPECT_EQ(session.errors,
              "\"pc\" cannot be set; name a register, z, c or scratch[N]\nz takes 00 to 01, not 02\n");
}

TEST(Console, ALogpointPrintsAndGoesOn) {
    const Session session("log test.psm:6 count is {count}, next {count + 1}\nc\n");
    EXPECT_THAT(session.lines(), ElementsAre());
    EXPECT_THAT(session.output,
                HasSubstr("[0.000640 ms] count is 02, next 03\n[0.001000 ms] count is 03, next 04\n"));
}

TEST(Console, AFaultCanBeLookedAtAndStillEndsTheRun) {
    const Session session("c\nhistory 2\nquit\n", {{ns(500'000), 1, false}});
    EXPECT_THAT(session.output, HasSubstr("Fault: test.psm:12: stack underflow"));
    EXPECT_THAT(session.output, HasSubstr("JUMP Z, poll\n0.500200 ms  test.psm:12"));
    EXPECT_THAT(session.end, HasSubstr("test.psm:12: stack underflow"));
}

TEST(Console, AMistakeGetsOneLineAndChangesNothing) {
    const Session session(
        "\xEF\xBB\xBF"
        "brake 4\r\nbreak iner\nbreak 99\nbreak other.psm:4\nbreak 4 if count = 1\nwatch "
        "scratch[100]\nprint\nfinish\n"
        "delete 7\nuntil 12\nc\n");
    EXPECT_EQ(session.errors, R"(unknown command "brake" (see help); did you mean "break"?
"iner" is no label, LINE, FILE:LINE or *ADDRESS; did you mean "inner"?
test.psm has no instruction at or after line 99
"other.psm" is no part of the firmware (test.psm)
expected an operator such as == at "= 1"
scratch[] takes 00 to FF, not 100
usage: print EXPR
there is no routine to finish: the stack is empty
there is no breakpoint 7
name a later time, with its unit: s, ms, us or ns
)");
    EXPECT_THAT(session.lines(), ElementsAre());
}

TEST(Console, RandomCommandsNeverEndTheRun) {
    const std::vector<std::string> verbs{
        "break", "tbreak",      "log",     "watch",     "awatch", "print", "condition", "ignore",
        "list",  "disassemble", "history", "registers", "delete", "info",  "io",        "s"};
    const std::vector<std::string> parts{
        " ", " if ", "1",  "inner", "scratch[",         "port[", "]",     "(",    ")", "{",  "}",
        "*", ":",    "<<", "-",     "FFFFFFFFFFFFFFFF", "count", "value", "\xFF", "'", "9ms"};
    RandomStream random(1, "commands");
    std::string commands;
    for (int line = 0; line < 5000; ++line) {
        commands += verbs[random.below(verbs.size())] + ' ';
        for (auto count = random.below(5); count > 0; --count) {
            commands += parts[random.below(parts.size())];
        }
        commands += '\n';
    }
    const Session session(commands + "print " + std::string(60'000, '('));
    EXPECT_EQ(session.end, "");
    EXPECT_THAT(session.errors, HasSubstr("an expression has at most 1000 characters"));
}

TEST(Expression, ReadsNumbersAsTheAssemblerDoes) {
    const auto value = [](std::string_view text) { return parse_constant(text, firmware()); };
    EXPECT_EQ(value("10"), 16);
    EXPECT_EQ(value("0x1f + 10'd + 101'b"), 46);
    EXPECT_EQ(value("~total"), 0xEF);
    EXPECT_EQ(value("inner"), 12);
    EXPECT_EQ(value("1.5ms"), 1'500'000'000);
    EXPECT_EQ(value("06 & 01 == 0"), 1);
    EXPECT_EQ(value("1 || 0 && 0"), 1);
    EXPECT_EQ(value("8 - 2 - 1 << 1"), 10);
    EXPECT_THROW(value("count"), InputError);
}

TEST(DapChannel, CutsMessagesOutOfAStreamHoweverItArrives) {
    const std::string stream = "Content-Length: 2" + std::string(1024 - 17, ' ') +
                               "\r\n\r\n{}content-length:3\r\nContent-Type: x\r\n\r\n[1]";
    std::string received;
    std::vector<std::string> messages;
    for (const char byte : stream) {
        received += byte;
        if (const auto message = take_dap_message(received)) {
            messages.push_back(*message);
        }
    }
    EXPECT_THAT(messages, ElementsAre("{}", "[1]"));
    for (std::string bad : {std::string("Content-Length: 99999999999\r\n\r\n"), std::string(2000, 'x')}) {
        EXPECT_THROW(take_dap_message(bad), InputError);
    }
}

}  // namespace
}  // namespace obu::test
