#include <fmt/core.h>

#include <sstream>

#include "obusim/errors.h"
#include "tests/platform/obu/rig.h"
#include "tests/support/own_process.h"
#include "tests/support/reports.h"

namespace obu::test {
namespace {

struct Timeline {
    std::vector<std::string> outcomes;
    std::vector<std::int64_t> times_ps;
};

/// Ten messages at once, and then two own ones, through an OBU in which no period is a whole nanosecond.
Timeline play_at(double tick, sc_core::sc_time_unit unit, Timing timing, bool leads) {
    std::istringstream log(in_own_process([&] {
        sc_core::sc_set_time_resolution(tick, unit);
        Road road(tag_backend());
        auto params = road.obu(timing);
        params.engines.clock_mhz = 333;
        params.wide_bus = {700, 32, 4};
        params.small_bus = {450, 8, 4};
        params.module_clock_mhz = 130;
        params.hash_clock_mhz = 270;
        params.controller.clock_mhz = 1700;
        Rig rig("obu", params);
        rig.obu.allow_lead_until(milliseconds(leads ? 1000 : 0));
        for (MessageId id = 1; id <= 10; ++id) {
            rig.obu.receive(id, road.message(road.sender(id % 3), true, id == 7));
        }
        run_until(microseconds(100));
        rig.obu.send(11, Road::payload(), kCam);
        rig.obu.send(12, Road::payload(), kCam);
        rig.drain();
        std::string text = fmt::format("wide_bus {} ", rig.busy[Block::NocWide].count());
        for (const auto& [id, verdict] : rig.verdicts) {
            text += fmt::format("{} {} ", name_of(verdict.outcome), verdict.time.count());
        }
        return text + (testing::Test::HasFailure() ? "failure 0" : "");
    }));
    Timeline timeline;
    std::string outcome;
    for (std::int64_t time = 0; log >> outcome >> time;) {
        timeline.outcomes.push_back(outcome);
        timeline.times_ps.push_back(time);
    }
    return timeline;
}

TEST_P(ObuInEitherMode, AFinerResolutionGivesTheSameTimesAndACoarserOneNearlySo) {
    for (const bool leads : {false, true}) {
        const Timeline expected = play_at(1, sc_core::SC_PS, GetParam(), leads);
        ASSERT_EQ(expected.outcomes.size(), 13U);
        EXPECT_EQ(expected.outcomes[7], "bad_signature");
        EXPECT_EQ(play_at(1, sc_core::SC_FS, GetParam(), leads).times_ps, expected.times_ps);
        for (const auto& [tick, unit] : {std::pair(10, sc_core::SC_PS), std::pair(1, sc_core::SC_NS)}) {
            const Timeline coarse = play_at(tick, unit, GetParam(), leads);
            ASSERT_EQ(coarse.outcomes, expected.outcomes);
            EXPECT_EQ(coarse.times_ps[0], expected.times_ps[0]) << "the bus is busy for as long";
            // With the engine's period rounded to 3 ns, each job would end a microsecond early.
            for (std::size_t index = 1; index < expected.times_ps.size(); ++index) {
                EXPECT_NEAR(coarse.times_ps[index], expected.times_ps[index], 100'000) << tick;
            }
        }
    }
}

TEST_P(ObuInEitherMode, PacketsShorterThanFiveTicksKeepTheirRate) {
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    auto params = Road(tag_backend()).obu(GetParam());
    params.wide_bus = {700, 32, 4};
    Rig rig("obu", params);
    SimTime end{};
    rig.obu.probes().activity.connect(
        [&end](const Activity& span) { end = span.block == Block::NocWide ? span.end : end; });
    rig.obu.receive(1, Bytes(2000, 0));
    rig.drain();
    // 500 packets of three cycles: the grant, the header and one word.
    EXPECT_NEAR(to_seconds(end), 1500 / 700e6, 1e-9);
}

TEST(Resolution, OneThatIsCoarserThanANanosecondIsRefused) {
    const ExpectedReports warnings(sc_core::SC_ID_DEFAULT_TIME_UNIT_CHANGED_);
    sc_core::sc_set_time_resolution(10, sc_core::SC_NS);
    EXPECT_THROW(Obu("obu", Road(tag_backend()).obu(Timing::Loose)), InputError);
}

}  // namespace
}  // namespace obu::test
