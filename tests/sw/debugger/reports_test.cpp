#include <gmock/gmock.h>

#include "models/lib/files/files.h"
#include "models/lib/files/result_folder.h"
#include "obusim/assembler.h"
#include "sw/debugger/firmware_reports.h"
#include "tests/models/processors/picoblaze/bench.h"
#include "tests/support/simulate.h"
#include "tests/support/test_files.h"

// At the default 50 MHz, instruction n starts at 40 n ns.

namespace obu::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kProfiledFirmware = R"(start:  CALL delay
        ENABLE INTERRUPT
poll:   INPUT s0, 00
        COMPARE s0, 00
        JUMP Z, poll
        CALL unused
delay:  LOAD s1, 10'd
wait:   CALL nothing
        SUB s1, 01
        JUMP NZ, wait
nothing: RETURN
unused: RETURN
isr:    OUTPUT s0, 02
        CALL nothing
        RETURNI ENABLE
        ADDRESS 3FF
        JUMP isr
)";

struct Reported {
    /// The first request comes while interrupts are still disabled.
    explicit Reported(const FirmwareReportParams& asked, bool skips = true) {
        Machine params;
        params.program = assemble_text("test.psm", kProfiledFirmware, {});
        params.skip_idle_loops = skips;
        Bench bench("bench", params, {{ns(100), 0, true}, {ns(500'000), 0, true}});
        ResultFolder results(folder.path());
        FirmwareReports reports(asked, bench.controller, results);
        run_until(ns(1'000'000));
        warnings = reports.finish(now());
        results.commit();
    }

    std::string file(const std::string& name) const { return read_file(folder.path() / name); }

    TemporaryFolder folder;
    std::vector<std::string> warnings;
};

TEST(Profile, GivesTheCyclesThatCanBeCountedByHand) {
    const Reported run({true});
    const std::string text = run.file("profile.txt");
    // delay: one LOAD, ten passes of three, and the RETURN into which it falls; with ten calls of one.
    EXPECT_THAT(text, testing::ContainsRegex(" 84 +[0-9.]+% +64 +[0-9.]+% +1  delay "));
    // isr, twice: the entry, the vector's jump and three lines; with one call.
    EXPECT_THAT(text, testing::ContainsRegex(" 24 +[0-9.]+% +20 +[0-9.]+% +2  isr "));
    EXPECT_THAT(text, testing::ContainsRegex(" 24 +[0-9.]+% +24 +[0-9.]+% +12  nothing "));
    // ENABLE INTERRUPT is instruction 43, so the vector's word starts at 45 x 40 ns.
    EXPECT_THAT(text,
                HasSubstr("worst 85.0 cycles (1.700 us), for the request at 0.000100 ms during test.psm:8"));
    EXPECT_THAT(text, HasSubstr("Deepest stack      2 of 30"));
    EXPECT_THAT(run.file("profile.csv"), HasSubstr("0x008,test.psm,9,wait,10,20,\"SUB s1, 01\"\n"));
}

TEST(Profile, DoesNotDependOnSkipping) {
    const auto profile = [](bool skips) {
        return in_own_process([skips] {
            const Reported run({true}, skips);
            return run.file("profile.txt") + run.file("profile.csv");
        });
    };
    EXPECT_EQ(profile(true), profile(false));
}

TEST(Coverage, ShowsTheLinesRoutinesAndBranchesThatNeverRan) {
    const Reported run({false, true});
    const std::string info = run.file("coverage.info");
    EXPECT_THAT(info, HasSubstr("SF:" + (run.folder.path() / "built_in.test.psm").string()));
    EXPECT_EQ(run.file("built_in.test.psm"), kProfiledFirmware);
    for (const char* record : {"\nDA:6,0\n", "\nDA:9,10\n", "\nFNDA:0,unused\n", "\nFNDA:2,isr\n",
                               "\nBRDA:5,0,1,0\n", "\nBRDA:10,0,0,9\nBRDA:10,0,1,1\n", "\nLF:16\nLH:14\n"}) {
        EXPECT_THAT(info, HasSubstr(record));
    }
}

TEST(Traces, HoldEveryPassWithinTheWindowAndNothingElse) {
    const Reported run({false, false, true, true, ns(499'800), ns(500'200)});
    // The three-instruction loop begins with instruction 50, and so again with 12,500.
    const std::string ports = run.file("ports.csv");
    EXPECT_THAT(ports, testing::MatchesRegex("time_ns,cycle,event,port,value,register,location\n"
                                             "499880.000,24994,read,0x00,0x00,[A-Z_]*,test.psm:3\n"
                                             "500000.000,25000,interrupt_rise,,,,\n"
                                             "500000.000,25000,read,0x00,0x00,[A-Z_]*,test.psm:3\n"
                                             "500040.000,25002,interrupt_ack,,,,\n"
                                             "500120.000,25006,write,0x02,0x00,[A-Z_]*,test.psm:13\n"
                                             "500120.000,25006,interrupt_fall,,,,\n"));
    const std::string instructions = run.file("instructions.csv");
    EXPECT_EQ(std::count(instructions.begin(), instructions.end(), '\n'), 1 + 9);
    EXPECT_THAT(instructions, HasSubstr("\n500080.000,25004,0x3FF,test.psm:17,JUMP 00C,1,0,A,1,00 00 00"));
}

TEST(Traces, AreCutAtTheLimitWithAWarning) {
    const Reported run({false, false, true, false, ns(0), SimTime::max(), 1000});
    const std::string instructions = run.file("instructions.csv");
    EXPECT_EQ(std::count(instructions.begin(), instructions.end(), '\n'), 1 + 1000);
    EXPECT_THAT(run.warnings, testing::ElementsAre(HasSubstr("instructions.csv ends at 0.040 ms")));
}

}  // namespace
}  // namespace obu::test
