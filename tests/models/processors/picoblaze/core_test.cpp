#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>

#include "models/lib/files/files.h"
#include "models/processors/picoblaze/bare_run.h"
#include "models/processors/picoblaze/core.h"
#include "obusim/errors.h"
#include "tests/support/test_files.h"
#include "words.h"

namespace obu::test {
namespace {

std::string trace_of(const PicoBlazeParams& params, const BareBench& bench = {}) {
    std::string trace;
    run_bare(params, bench, [&](const BareOutput& out) {
        std::array<char, 40> line{};
        std::snprintf(line.data(), line.size(), "%d %c %02X %02X\n", static_cast<int>(out.instruction),
                      out.is_constant ? 'K' : 'O', out.port, out.value);
        trace += line.data();
    });
    return trace;
}

template <typename Number>
std::vector<Number> numbers_in(const std::filesystem::path& path, std::ios_base& (*base)(std::ios_base&)) {
    std::ifstream file(path);
    std::vector<Number> numbers;
    for (Number number = 0; file >> base >> number;) {
        numbers.push_back(number);
    }
    return numbers;
}

TEST(Core, WritesWhatTheVendorsRtlWrote) {
    SKIP_WITHOUT_REFERENCE_DATA();
    BareBench bench;
    bench.max_instructions = 1'000'000;
    const auto inputs = numbers_in<unsigned>(reference_path("picoblaze/ports.txt"), std::hex);
    std::copy(inputs.begin(), inputs.end(), bench.inputs.begin());
    int programs = 0;
    for (const auto& entry : std::filesystem::directory_iterator(reference_path("picoblaze/golden"))) {
        if (auto path = entry.path(); path.extension() == ".hex") {
            const auto params = running(numbers_in<std::uint32_t>(path, std::hex));
            bench.interrupts = numbers_in<std::uint64_t>(path.replace_extension(".irq"), std::dec);
            EXPECT_EQ(trace_of(params, bench), read_file(path.replace_extension(".trace"))) << path;
            ++programs;
        }
    }
    EXPECT_GE(programs, 30);
}

TEST(Core, EachOperationGivesTheResultAndFlagsWorkedOutByHand) {
    // Each works on s0 = 96, with s1 = 5C, Z clear and C set.
    struct Row {
        std::uint32_t word;
        unsigned result;
        bool zero;
        bool carry;
    };
    const std::vector<Row> rows{
        {0x00010, 0x5C, false, true},  {0x02010, 0x14, false, false}, {0x04010, 0xDE, false, false},
        {0x07096, 0x00, true, false},  {0x0D007, 0x96, false, false}, {0x0D002, 0x96, false, true},
        {0x0F001, 0x96, false, true},  {0x10010, 0xF2, false, false}, {0x1106A, 0x00, true, true},
        {0x13069, 0x00, false, true},  {0x18010, 0x3A, false, false}, {0x1B096, 0xFF, false, true},
        {0x1D096, 0x96, true, false},  {0x1F095, 0x96, false, false}, {0x16010, 0x96, false, true},
        {0x14000, 0x2D, false, true},  {0x14002, 0x2D, false, true},  {0x14004, 0x2C, false, true},
        {0x14006, 0x2C, false, true},  {0x14008, 0xCB, false, false}, {0x1400A, 0xCB, false, false},
        {0x1400C, 0x4B, false, false}, {0x1400F, 0xCB, false, false}, {0x37001, 0x00, false, true}};
    for (const Row& row : rows) {
        Core core(running({load(0, 0x96), load(1, 0x5C), compare(1, 0xFF), row.word}), Core::Mode::Checked);
        OneAccess ports(0);
        core.run(4, false, ports);
        const CoreState& state = core.state();
        EXPECT_EQ(std::tuple(unsigned{state.registers()[0]}, state.zero, state.carry),
                  std::tuple(row.result, row.zero, row.carry))
            << std::hex << row.word;
    }
}

TEST(Core, IndirectCallsAndJumpsTakeTwelveBitsFromTwoRegisters) {
    const Words words{load(0, 0xF0), load(1, 6), 0x24010, output(1, 0), 0x26010, jump(5), 0x21105};
    EXPECT_EQ(trace_of(running(words)), "5 O 00 05\n");
}

TEST(Core, HwbuildSetsTheCarryAndSraShiftsItIn) {
    EXPECT_EQ(trace_of(running({0x14180, load(0, 6), 0x14008, output(0, 0), jump(4)})), "4 O 00 83\n");
}

TEST(Core, AddcyChainsTheZeroFlag) {
    EXPECT_EQ(trace_of(running({load(0, 5), add(0, 1), add_carry(1, 0), jump_z(5), 0x2B010, jump(5)})),
              "5 K 00 01\n");
}

TEST(Core, SiliconDropsSurplusScratchpadAddressBits) {
    EXPECT_EQ(trace_of(running({load(0, 7), store(0, 0x41), fetch(1, 0x01), output(1, 0), jump(4)})),
              "4 O 00 07\n");
}

TEST(Core, SiliconResetsAtTheThirtyFirstCallAndKeepsItsRegisters) {
    // Counts its starts in s0, and recurses during the first only.
    const auto params =
        running({add(0, 1), compare(0, 1), jump_nz(5), add(1, 1), call(3), output(1, 0), jump(6)});
    EXPECT_EQ(trace_of(params), "69 O 00 1F\n");
}

TEST(Core, AJumpToItselfWaitsForARequestThatIsStillToCome) {
    BareBench bench;
    bench.interrupts = {1'000'000'000};
    EXPECT_EQ(trace_of(running({kEnableInterrupt, jump(1), output(0, 9), kReturniEnable}, 2), bench),
              "1000000001 O 09 00\n");
}

TEST(Core, TheProgramCounterWrapsWithoutLosingAnInstruction) {
    BareBench bench;
    bench.max_instructions = 4097;
    EXPECT_EQ(trace_of(running({output(0, 0), add(0, 1)}), bench), "1 O 00 00\n4097 O 00 01\n");
}

TEST(Core, StopsAtTheLimitOfInstructions) {
    BareBench bench;
    bench.max_instructions = 1001;
    const auto result = run_bare(running({add(0, 1), jump(0)}), bench, {});
    EXPECT_FALSE(result.halted);
    EXPECT_EQ(result.instructions, 1001U);
}

TEST(Core, RefusesAProgramLargerThanItsMemoryButNotAPaddedImage) {
    PicoBlazeParams params;
    params.program_words = 1024;
    params.program.words.resize(4096);
    params.program.words[0] = jump(0);
    EXPECT_NO_THROW(trace_of(params));
    params.program.words[1024] = jump(0);
    EXPECT_THROW(trace_of(params), InputError);
}

}  // namespace
}  // namespace obu::test
