// The expected values are worked by hand from the factors in docs/cost.md.

#include "figures.h"

namespace obu::test {
namespace {

class Cost : public Figures {
protected:
    /// An engine of 100 kGE at 100 MHz that works for a quarter of two seconds.
    void run_busy_engine() {
        engine->sheet.gates = exactly(100'000);
        obu.engines = {engine, 1, 100};
        work(Block::Engine, 0, 500);
        pass(arrive(0), 500);
        run_until(2000);
    }

    static constexpr double kSwitchingMj = 100'000 * 50e6 * 20e-15 * 1e3;
};

TEST_F(Cost, APublishedAreaIsConvertedToGatesWithItsRangeAndStaysBesideThem) {
    engine->sheet.area = {{"Virtex-5 LUT/FF pairs", 24'637}};
    obu.engines.count = 2;
    run_until(1);
    EXPECT_EQ(text("area.unit"), "kGE");
    expect("area.blocks.engine", 2 * 24.637 * 7);
    expect("area.other_units.Virtex-5 LUT/FF pairs", 2 * 24'637);
    EXPECT_LT(number("area.low"), number("area.total") - 2 * 24.637 * (7 - 4.5));
    EXPECT_GT(number("area.high"), number("area.total") + 2 * 24.637 * (11 - 7));
}

TEST_F(Cost, TheTotalIsEveryBlockAndEveryMemory) {
    engine->sheet.area = {{"kGE", 91}};
    params.memories = {{"cache", 10'256}, {"slots", 100}};
    run_until(1);
    expect("area.memory_blocks.cache", (256 * 5.5 + 10'000 * 0.7) / 1000);
    expect("area.memory_blocks.slots", 100 * 5.5 / 1000);
    expect("area.blocks.memory", number("area.memory_blocks.cache") + number("area.memory_blocks.slots"));
    double sum = 0;
    for (const auto& block : at("area.blocks")) {
        sum += block.get<double>();
    }
    expect("area.total", sum);
}

TEST_F(Cost, AnEngineOfUnknownSizeLeavesNoTotal) {
    engine->sheet.area = {{"Kintex slices", 100}, {"Kintex DSP", 7}};
    obu.engines.count = 3;
    run_until(1);
    EXPECT_TRUE(is_null("area.total"));
    expect("area.other_units.Kintex DSP", 21);
}

TEST_F(Cost, ASigningEngineOnAnotherDeviceAddsOnTheSameScale) {
    engine->sheet.area = {{"Virtex-5 LUT/FF pairs", 1000}};
    const auto signer = std::make_shared<DataSheetEngine>();
    signer->sheet.area = {{"kGE", 91}};
    obu.signing_engine = EngineGroup{signer};
    run_until(1);
    expect("area.blocks.engine", 7);
    expect("area.blocks.signing_engine", 91);
}

TEST_F(Cost, ATableReplacesWhatItNamesAndLeavesTheRestEstimated) {
    engine->sheet.area = {{"kGE", 91}};
    params.memories = {{"cache", 1000}};
    params.costs = {"kge", {{"cipher", 15}}, 0.002, {{"hash", 10}}, 3, 0.001};
    work(Block::Hash, 0, 100);
    run_until(2000);
    expect("area.blocks.cipher", 15);
    expect("area.blocks.memory", 2);
    EXPECT_GT(number("area.blocks.parser"), 0);
    expect("energy.blocks_mj.hash", 10 * 0.1);
    expect("energy.blocks_mj.static", 3 * 2);
    expect("energy.blocks_mj.memory", 1 * 2);
}

TEST_F(Cost, ATablesPowerIsEnergyPerCycleSoAFasterClockSavesNone) {
    engine->sheet.area = {{"kGE", 91}};
    params.costs.power_mw = {{"hash", 10}};
    obu.hash_clock_mhz = 200;
    // The cycles that take 100 ms at 50 MHz.
    work(Block::Hash, 0, 25);
    run_until(2000);
    expect("energy.blocks_mj.hash", 10 * 0.1);
}

TEST_F(Cost, SwitchingIsGatesTimesBusyCyclesTimesAGatesEnergy) {
    run_busy_engine();
    expect("energy.blocks_mj.engine", kSwitchingMj);
}

TEST_F(Cost, SwitchingFallsWithTheSquareOfTheSupply) {
    params.costs.technology.volts = 0.9;
    run_busy_engine();
    expect("energy.blocks_mj.engine", kSwitchingMj / 4);
}

TEST_F(Cost, AFinerNodeSwitchesLessAndLeaksMore) {
    params.costs.technology.node_nm = 45;
    run_busy_engine();
    expect("energy.blocks_mj.engine", kSwitchingMj * 1.3 / 20);
    const double gates = 1000 * (number("area.total") - number("area.blocks.memory"));
    expect("energy.blocks_mj.static", gates * 17e-9 * 2 * 1e3);
}

TEST_F(Cost, WithoutClockGatingIdleCyclesCostToo) {
    params.costs.technology.has_clock_gating = false;
    run_busy_engine();
    expect("energy.blocks_mj.engine", kSwitchingMj * (1 + 3 * 0.3));
}

TEST_F(Cost, PowerGatingTradesAreaForLeakage) {
    params.costs.technology = {45, 0, 0, true, true};
    run_busy_engine();
    expect("area.blocks.engine", 105);
    const double gates = 1000 * (number("area.total") - number("area.blocks.memory"));
    EXPECT_LT(number("energy.blocks_mj.static"), (gates - 105'000 * 0.75 * 0.95) * 17e-9 * 2 * 1e3);
}

}  // namespace
}  // namespace obu::test
