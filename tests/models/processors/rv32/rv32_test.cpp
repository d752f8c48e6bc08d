// The instructions and their cycles are held against Ibex in tests/system/test_ibex.py. These tests are about
// the core inside the controller.

#include "models/processors/rv32/rv32.h"

#include <gtest/gtest.h>

#include "models/processors/rv32/memory_map.h"
#include "obusim/random.h"
#include "tests/models/processors/picoblaze/bench.h"
#include "tests/support/simulate.h"

namespace obu::test {
namespace {

using rv32::Csr;

enum X : unsigned { Zero, Ra, Sp, Ports, Value, Scratch };

// The specification's formats. Distances count instructions.
constexpr std::uint32_t i_type(unsigned opcode, unsigned function, X rd, X rs1, unsigned immediate) {
    return immediate << 20 | rs1 << 15 | function << 12 | rd << 7 | opcode;
}
constexpr std::uint32_t addi(X rd, X rs1, int immediate) {
    return i_type(0x13, 0, rd, rs1, immediate);
}
constexpr std::uint32_t lui(X rd, std::uint32_t address) {
    return address | rd << 7 | 0x37;
}
constexpr std::uint32_t sb(X value, X base, unsigned offset) {
    return value << 20 | base << 15 | offset << 7 | 0x23;
}
constexpr std::uint32_t lbu(X rd, X base, unsigned offset) {
    return i_type(0x03, 4, rd, base, offset);
}
constexpr std::uint32_t branch(bool if_zero, X tested, int distance) {
    const auto offset = static_cast<std::uint32_t>(4 * distance);
    return (offset >> 12 & 1) << 31 | (offset >> 5 & 63) << 25 | tested << 15 | (if_zero ? 0 : 1) << 12 |
           (offset >> 1 & 15) << 8 | (offset >> 11 & 1) << 7 | 0x63;
}
constexpr std::uint32_t csrw(Csr csr, X value) {
    return i_type(0x73, 1, Zero, value, csr);
}
constexpr std::uint32_t csrr(X rd, Csr csr) {
    return i_type(0x73, 2, rd, Zero, csr);
}
constexpr std::uint32_t kEnable = 0x3004'6073;
constexpr std::uint32_t kDisable = 0x3004'7073;
constexpr std::uint32_t kWfi = 0x1050'0073;
constexpr std::uint32_t kMret = 0x3020'0073;
constexpr std::uint32_t kSpin = 0x0000'006F;

constexpr SimTime kRunTime = ns(40'000);
/// Of the start-up code below: seven plain instructions, and a write to mie.
constexpr int kStartCycles = 10;

struct Firmware {
    Words handler;
    Words main;
    std::vector<Change> script;
};

std::unique_ptr<Processor> processor_for(const Firmware& firmware) {
    Words words = firmware.handler;
    rv32::Image image;
    image.entry = rv32::kCodeBase + 4 * words.size();
    words.insert(words.end(), {lui(Ports, rv32::kRegisterBase), lui(Sp, rv32::kDataBase),
                               lui(Value, rv32::kCodeBase), csrw(Csr::Mtvec, Value), addi(Value, Zero, -1),
                               addi(Zero, Zero, 0), csrw(Csr::Mie, Value), addi(Value, Zero, 0)});
    words.insert(words.end(), firmware.main.begin(), firmware.main.end());
    std::string bytes;
    for (const std::uint32_t word : words) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(word >> shift);
        }
    }
    image.segments = {{rv32::kCodeBase, bytes, rv32::kCodeBase, static_cast<std::uint32_t>(bytes.size())}};
    return std::make_unique<Rv32Processor>(image, Rv32Processor::Params{});
}

struct StopsAtTimes final : Supervisor {
    bool wants_stop(const InstructionStart& next) override { return next.address % 28 == 0; }
    void stop() override {}
    void fault(const std::string& /*message*/) override {}
};

enum class Way { Leading, NoSkipping, Following, CutIntoPieces, Supervised };

struct Record {
    std::string log;
    std::uint64_t reads;
    SimTime work;
};

/// At 100 MHz, so that a cycle is 10 ns.
Record play(const Firmware& firmware, Way way) {
    Bench bench("bench", {100, way != Way::NoSkipping}, processor_for(firmware), firmware.script);
    StopsAtTimes supervisor;
    if (way == Way::Supervised) {
        bench.controller.supervise(&supervisor);
    }
    if (way != Way::Following && way != Way::CutIntoPieces) {
        bench.controller.allow_lead_until(kRunTime);
    }
    for (SimTime time = ns(730); way == Way::CutIntoPieces && time < kRunTime; time += ns(730)) {
        run_until(time);
    }
    run_until(kRunTime - SimTime(1));
    bench.controller.ports_changed();
    run_until(kRunTime);
    return {bench.log, bench.reads, bench.work};
}

const Words kAcknowledging{sb(Zero, Ports, kAcknowledge), kMret};

TEST(Rv32, TheHandlerStartsThreeCyclesAfterTheRequestThatEndsAWfi) {
    const Record record = play({kAcknowledging, {kEnable, kWfi, kSpin}, {{ns(995), 0, true}}}, Way::Leading);
    EXPECT_EQ(record.log, log_line(ns(1030), kAcknowledge, 0));
}

TEST(Rv32, WithInterruptsOffAWfiEndsWithTheNextInstruction) {
    const Record record =
        play({kAcknowledging, {kWfi, sb(Zero, Ports, kLog), kSpin}, {{ns(1000), 0, true}}}, Way::Leading);
    EXPECT_EQ(record.log, log_line(ns(1010), kLog, 0));
}

TEST(Rv32, ThePassesOfAJumpToItselfCountAsInstructions) {
    const Words handler{csrr(Value, Csr::Minstret), sb(Value, Ports, kAcknowledge), kMret};
    const Record record = play({handler, {kEnable, kSpin}, {{ns(1000), 0, true}}}, Way::Leading);
    // The jumps start in cycle 13, and one ends in cycle 101.
    EXPECT_EQ(record.log, log_line(ns(10 * (101 + 3 + 1)), kAcknowledge, 9 + (101 - kStartCycles - 3) / 2));
}

/// As when it calls two functions, each pass changes a byte of the stack and changes it back.
const Words kPolling{sb(Ports, Sp, 0), addi(Value, Zero, 7), sb(Value, Sp, 0), lbu(Value, Ports, kStatus),
                     branch(true, Value, -4)};

TEST(Rv32, APollingLoopThatLeavesMemoryAsItFoundItIsSkippedAndIsNoWork) {
    const Record record = play({kAcknowledging, kPolling, {}}, Way::Leading);
    EXPECT_LT(record.reads, 10U);
    EXPECT_LT(record.work, ns(500));
}

TEST(Rv32, ALoopThatOnlyCountsInMemoryIsNotIdle) {
    const Words counting{
        lbu(Value, Sp, 0), addi(Value, Value, 1),      sb(Value, Sp, 0),       branch(false, Value, 2), kWfi,
        lbu(Value, Sp, 1), lbu(Value, Ports, kStatus), branch(true, Value, -7)};
    // 14 cycles a pass; the counter comes round after 256.
    EXPECT_GE(play({kAcknowledging, counting, {}}, Way::Leading).reads, 256U);
}

Firmware random_firmware(std::uint64_t seed) {
    RandomStream random(seed, "rv32");
    const auto log_of = [](Csr counter, X via) { return Words{csrr(via, counter), sb(via, Ports, kLog)}; };
    Firmware firmware;
    // Without the acknowledgement it is a storm, until the script lowers the line.
    firmware.handler = seed % 4 == 0 ? Words{} : log_of(Csr::Minstret, Scratch);
    firmware.handler.insert(firmware.handler.end(), kAcknowledging.begin() + (seed % 4 == 0 ? 1 : 0),
                            kAcknowledging.end());
    for (unsigned piece = 0; piece < 30; ++piece) {
        const int count = 1 + static_cast<int>(random.below(60));
        const std::vector<Words> pieces{
            kPolling,
            {lbu(Value, Ports, kStatus), branch(false, Value, -1)},
            {addi(Value, Zero, count), addi(Value, Value, -1), branch(false, Value, -1)},
            {addi(Value, Zero, count), sb(Value, Ports, kAlarm)},
            log_of(Csr::Minstret, Value),
            log_of(Csr::Mcycle, Value),
            {kWfi},
            {sb(Zero, Ports, kSleep)},
            {kEnable},
            {kDisable}};
        const Words& chosen = pieces[random.below(pieces.size())];
        firmware.main.insert(firmware.main.end(), chosen.begin(), chosen.end());
    }
    firmware.main.insert(firmware.main.end(), {kEnable, seed % 2 == 0 ? kSpin : branch(true, Zero, 0)});
    for (SimTime time{}; time < kRunTime;) {
        time += ns(1 + static_cast<int>(random.below(2000)));
        firmware.script.push_back({time, static_cast<std::uint8_t>(random.below(2)), random.below(2) == 0});
    }
    return firmware;
}

TEST(Rv32, RandomFirmwareWritesTheSameTimesAndCountersHoweverItIsRun) {
    std::size_t written = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const auto log = [firmware = random_firmware(seed)](Way way) {
            return in_own_process([&] {
                const Record record = play(firmware, way);
                return record.log + std::to_string(record.work.count());
            });
        };
        const std::string every_pass = log(Way::NoSkipping);
        for (const Way way : {Way::Leading, Way::Following, Way::CutIntoPieces, Way::Supervised}) {
            ASSERT_EQ(log(way), every_pass) << "seed " << seed << ", way " << static_cast<int>(way);
        }
        written += every_pass.size();
    }
    EXPECT_GT(written, 15'000U);
}

TEST(Rv32, AResetStartsTheProgramAgainWithItsDataCleared) {
    const Words main{lbu(Value, Sp, 0), addi(Value, Value, 5), sb(Value, Sp, 0), sb(Value, Ports, kLog),
                     kWfi};
    Bench bench("bench", {100, true}, processor_for({kAcknowledging, main, {}}));
    run_until(ns(1000));
    bench.controller.reset();
    run_until(ns(2000));
    const SimTime start = ns(10 * (kStartCycles + 5));
    EXPECT_EQ(bench.log, log_line(start, kLog, 5) + log_line(ns(1000) + start, kLog, 5));
}

}  // namespace
}  // namespace obu::test
