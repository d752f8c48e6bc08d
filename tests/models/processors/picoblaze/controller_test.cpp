#include <gtest/gtest.h>

#include "bench.h"
#include "obusim/random.h"
#include "tests/support/simulate.h"
#include "words.h"

// At the default 50 MHz, instruction n starts at 40 n ns.

namespace obu::test {
namespace {

/// The fault's message, or nothing.
std::string run_to(SimTime end) {
    try {
        run_until(end);
        return "";
    } catch (const sc_core::sc_report& report) {
        return report.get_msg();
    }
}

const Words kPolling{input(0, kStatus), compare(0, 0), jump_z(0), output(0, kLog), jump(4)};
const Words kInterruptDriven{kEnableInterrupt, jump(1), output(0, kAcknowledge), kReturniEnable};

TEST(Controller, AnInstructionSeesWhatHappensAtItsOwnTime) {
    Bench bench("bench", running(kPolling), {{ns(1200), 7, false}});
    run_until(ns(5000));
    EXPECT_EQ(bench.log, "1320 ns: 1=7\n");
}

TEST(Controller, AnInstructionDoesNotSeeWhatHappensAPicosecondLater) {
    Bench bench("bench", running(kPolling), {{ns(1200) + SimTime(1), 7, false}});
    run_until(ns(5000));
    EXPECT_EQ(bench.log, "1440 ns: 1=7\n");
}

TEST(Controller, TheHandlerStartsFourClocksAfterTheBoundaryThatSawTheRequest) {
    Bench bench("bench", running(kInterruptDriven, 2), {{ns(4000), 0, true}, {ns(8001), 0, true}});
    run_until(from_seconds(100));
    EXPECT_EQ(bench.log, "4080 ns: 2=0\n8120 ns: 2=0\n");
    // Two instructions at the start; then twice the jump, the entry, the handler and the jump again.
    EXPECT_EQ(bench.work, ns(40) * (2 + 2 * 5));
    EXPECT_LT(sc_core::sc_delta_count(), 100U);
    EXPECT_TRUE(bench.controller.is_idle());
}

TEST(Controller, APulseBetweenTwoBoundariesIsMissed) {
    Bench bench("bench", running(kInterruptDriven, 2), {{ns(4001), 0, true}, {ns(4039), 0, false}});
    run_until(ns(9000));
    EXPECT_EQ(bench.log, "");
}

TEST(Controller, ASleepPortWakesWithInterruptsDisabled) {
    Bench bench("bench", running({output(0, kSleep), output(0, kAcknowledge), jump(0)}),
                {{ns(4001), 0, true}});
    run_until(ns(9000));
    EXPECT_EQ(bench.log, "0 ns: 3=0\n4040 ns: 2=0\n4120 ns: 3=0\n");
}

TEST(Controller, AMinuteOfPollingCostsFewReadsAndIsNotWork) {
    Bench bench("bench", running(kPolling), {{from_seconds(60), 1, false}});
    run_until(from_seconds(61));
    EXPECT_EQ(bench.log, "60000000120 ns: 1=1\n");
    EXPECT_LT(bench.reads, 10'000U);
    EXPECT_EQ(bench.work, ns(40) * (3 + 5));
}

TEST(Controller, ALoopAroundAWrappingCounterIsSkippedWithTheRightCount) {
    const Words words{kEnableInterrupt, add(0, 1), jump(1), output(0, kAcknowledge), kReturniEnable};
    Bench bench("bench", running(words, 3), {{from_seconds(1000) + ns(40 * 11), 0, true}});
    run_until(from_seconds(1001));
    // Every odd slot adds one: 12,500,000,006 of them up to the one that sees the request.
    EXPECT_EQ(bench.log, log_line(from_seconds(1000) + ns(40 * 13), kAcknowledge, 12'500'000'006 % 256));
}

TEST(Controller, ADelayLoopIsWorkAndTakesExactlyItsCycles) {
    Bench bench("bench", running({load(0, 200), subtract(0, 1), jump_nz(1), output(0, kLog), jump(4)}));
    run_until(ns(100'000));
    EXPECT_EQ(bench.log, log_line(ns(40 * 401), kLog, 0));
    EXPECT_EQ(bench.work, ns(40 * 403));
}

TEST(Controller, TwoControllersOnOneGridBothAdvance) {
    Bench first("first", running(kPolling), {{ns(1200), 1, false}});
    Bench second("second", running(kPolling), {{ns(2400), 2, false}});
    run_until(ns(5000));
    EXPECT_EQ(first.log, "1320 ns: 1=1\n");
    EXPECT_EQ(second.log, "2520 ns: 1=2\n");
}

TEST(Controller, NothingRunsAtOrPastTheEndOfARun) {
    Bench bench("bench", running({output(0, kLog), jump(0)}));
    run_until(ns(160));
    EXPECT_EQ(bench.log, "0 ns: 1=0\n80 ns: 1=0\n");
}

std::string fault_of(const Machine& params) {
    return in_own_process([&] {
        const Bench bench("bench", params, {{ns(12'304'000), 1, true}});
        return run_to(from_seconds(1));
    });
}

TEST(Controller, FaultsNameTheLineAndTheTime) {
    const auto after_waiting = [](std::uint32_t word) {
        return fault_of(running({input(0, kStatus), compare(0, 0), jump_z(0), word}));
    };
    EXPECT_EQ(after_waiting(output(0, kBroken)),
              "test.psm:4: write to read-only register BROKEN at 12.304 ms");
    EXPECT_EQ(after_waiting(kReturn), "test.psm:4: stack underflow (a return without a call) at 12.304 ms");
    EXPECT_EQ(after_waiting(call(3)),
              "test.psm:4: stack overflow (more than 30 nested calls and interrupts) at 12.305 ms");
    EXPECT_EQ(after_waiting(load(0, 0)),
              "test.psm:4: running past the end of the program (address 004) at 12.304 ms");
    EXPECT_EQ(after_waiting(jump(0x123)),
              "test.psm:4: running past the end of the program (address 123) at 12.304 ms");
    EXPECT_EQ(after_waiting(0x3F000), "test.psm:4: undefined opcode at 12.304 ms");
    EXPECT_EQ(after_waiting(fetch(0, 0x40)),
              "test.psm:4: scratchpad address 40 is past its 64 bytes at 12.304 ms");
    EXPECT_EQ(fault_of(running({kEnableInterrupt, jump(1)})),
              "test.psm:2: interrupt with no instruction at the vector 3FF at 12.304 ms");
}

TEST(Controller, AGapIsAFaultInASourceButANoOpInABareImage) {
    auto params = running({load(0, 1), 0, kReturn});
    params.program.lines[1].line = 0;
    EXPECT_EQ(fault_of(params),
              "test.psm:1: running into a word that no line produced (address 001) at 0.000 ms");
    params.program = {"test.hex", params.program.words};
    EXPECT_EQ(fault_of(params),
              "test.hex:address 002: stack underflow (a return without a call) at 0.000 ms");
}

constexpr SimTime kEnd = ns(200'000);

struct Case {
    Machine params;
    std::vector<Change> script;
};

/// Short programs full of loops, polls, sleeps and interrupts.
Case random_case(std::uint64_t seed) {
    RandomStream random(seed, "firmware");
    const auto pick = [&](unsigned bound) { return static_cast<unsigned>(random.below(bound)); };
    Words words{kEnableInterrupt};
    while (words.size() < 14) {
        const unsigned here = words.size();
        const std::vector<Words> pieces{{input(0, kStatus), compare(0, pick(3)), jump_nz(here)},
                                        {input(pick(2), kStatus)},
                                        {output(pick(2), kLog)},
                                        {output(0, kSleep)},
                                        {output(0, kAcknowledge)},
                                        {load(2, pick(256)), output(2, kAlarm)},
                                        {add(1, 32), store(1, 0), jump_nz(pick(here + 1))},
                                        {fetch(1, 0), add(1, 64), store(1, 0), load(1, 0)},
                                        {jump_z(pick(here + 1))},
                                        {pick(3) == 0 ? kDisableInterrupt : kEnableInterrupt}};
        const Words& piece = pieces[pick(pieces.size())];
        words.insert(words.end(), piece.begin(), piece.end());
    }
    words.push_back(jump(pick(4) == 0 ? words.size() : 0));
    const auto vector = static_cast<std::uint16_t>(words.size());
    words.insert(words.end(), {pick(8) == 0 ? input(3, kStatus) : output(1, kAcknowledge), kReturniEnable});

    Case result{running(words, vector)};
    result.params.clock_mhz = pick(2) == 0 ? 50 : 33.3;
    for (SimTime time = ns(20); time < kEnd; time += ns(20) * (1 + pick(pick(2) == 0 ? 5 : 1000))) {
        result.script.push_back({time, static_cast<std::uint8_t>(pick(3)), pick(2) == 0});
    }
    return result;
}

/// What a core would write that is clocked slot by slot, with no kernel, sleep or skipping.
std::string spin(const Case& test) {
    Core core(test.params, Core::Mode::Silicon);
    const Clock clock(test.params.clock_mhz);
    auto change = test.script.begin();
    SimTime alarm = SimTime::max();
    Change world{};
    bool waits = false;
    std::string log;
    for (SimTime time{}; time < kEnd; time = clock.time(2 * core.slot())) {
        const auto change_time = [&] { return change == test.script.end() ? SimTime::max() : change->time; };
        while (std::min(alarm, change_time()) <= time) {
            if (alarm <= change_time()) {
                world.line = true;
                alarm = SimTime::max();
            } else {
                world = *change++;
            }
        }
        if (waits && !world.line) {
            core.idle_until(core.slot() + 1);
            continue;
        }
        if (std::exchange(waits, false) && core.state().interrupts_enabled) {
            core.sample_interrupt();
            continue;
        }
        OneAccess ports(world.status);
        core.run(core.slot() + 1, world.line, ports);
        if (ports.written) {
            const auto [port, value] = *ports.written;
            log += log_line(time, port, value);
            world.line = world.line && port != kAcknowledge;
            waits = port == kSleep && !core.state().entry_due;
            alarm = port == kAlarm ? std::min(alarm, time + alarm_delay(value)) : alarm;
        }
    }
    return log;
}

struct StopsOften : Supervisor {
    bool wants_stop(const InstructionStart& next) override {
        due = next.time;
        return next.address % 3 == 0;
    }
    void stop() override { is_punctual = is_punctual && now() == due; }
    void fault(const std::string& /*message*/) override {}

    SimTime due{};
    bool is_punctual = true;
};

enum class Variant { Plain, NoSkipping, CutIntoPieces, Leading, LeadingAtTimes, Supervised };

/// The log, then the spans of work.
std::string simulate(Case test, Variant variant) {
    return in_own_process([&] {
        test.params.skip_idle_loops = variant != Variant::NoSkipping;
        Bench bench("bench", test.params, test.script);
        std::string spans = "work:";
        bench.controller.activity.connect(
            [&](const Activity& span) { spans += log_line(span.start, 0, (span.end - span.start).count()); });
        StopsOften supervisor;
        if (variant == Variant::Supervised) {
            bench.controller.supervise(&supervisor);
            bench.controller.interrupt_events.connect([](const InterruptEvent&) {});
        }
        if (variant == Variant::Leading || variant == Variant::Supervised) {
            bench.controller.allow_lead_until(kEnd);
        }
        const bool is_cut = variant == Variant::CutIntoPieces || variant == Variant::LeadingAtTimes;
        for (SimTime time = ns(730); is_cut && time < kEnd; time += ns(730)) {
            if (variant == Variant::LeadingAtTimes && time / ns(730) % 3 == 0) {
                bench.controller.allow_lead_until(time);
            }
            run_until(time);
        }
        // Makes a core that follows the kernel report its last instructions.
        run_until(kEnd - SimTime(1));
        bench.controller.ports_changed();
        run_until(kEnd);
        return supervisor.is_punctual ? bench.log + spans : "a stop came at the wrong time";
    });
}

TEST(Controller, RandomFirmwareWritesWhatASpinningCoreWouldHoweverItIsRun) {
    std::size_t written = 0;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        const Case test = random_case(seed);
        const std::string plain = simulate(test, Variant::Plain);
        ASSERT_EQ(plain.substr(0, plain.find("work:")), spin(test)) << "seed " << seed;
        for (const Variant variant : {Variant::NoSkipping, Variant::CutIntoPieces, Variant::Leading,
                                      Variant::LeadingAtTimes, Variant::Supervised}) {
            ASSERT_EQ(simulate(test, variant), plain)
                << "seed " << seed << ", variant " << static_cast<int>(variant);
        }
        written += plain.size();
    }
    EXPECT_GT(written, 100'000U);
}

TEST(Controller, RandomWordsEndInAFaultOrRunToTheEnd) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        RandomStream random(seed, "words");
        Words words(seed % 2 == 0 ? 4096 : 40);
        for (auto& word : words) {
            do {
                word = random.below(1U << 18);
            } while (seed % 4 == 0 && decode(word).kind == Instruction::Kind::Undefined);
        }
        auto params = running(words);
        params.scratchpad_bytes = 256;
        const std::string fault = in_own_process([&] {
            const Bench bench("bench", params, {{ns(400), 1, true}});
            return run_to(kEnd);
        });
        EXPECT_TRUE(fault.empty() || fault.rfind("test.psm:", 0) == 0) << fault;
    }
}

}  // namespace
}  // namespace obu::test
