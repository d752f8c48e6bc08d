#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "models/lib/wire/geonetworking.h"
#include "obusim/random.h"
#include "platform/traffic/inputs/sumo/survey.h"
#include "played_traffic.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

TrafficParams trace(const std::filesystem::path& file, const std::string& ego = "ego") {
    TrafficParams params;
    params.input = input_named("sumo");
    params.file = file;
    params.options["traffic.ego"] = ego;
    params.event_hz = 0;
    return params;
}

std::string vehicle(const std::string& id, double x, double y, const std::string& more = "") {
    return fmt::format("<vehicle id=\"{}\" x=\"{:.7f}\" y=\"{:.7f}\" {}/>\n", id, x, y, more);
}

/// A step a second from 0 to `last_s`.
std::string xml(int last_s, const std::function<std::string(int)>& vehicles) {
    std::string text = "<fcd-export>\n";
    for (int time = 0; time <= last_s; ++time) {
        text += fmt::format("<timestep time=\"{}\">\n{}</timestep>\n", time, vehicles(time));
    }
    return text + "</fcd-export>\n";
}

class SumoSource : public testing::Test {
protected:
    TrafficParams written(const std::string& text, const std::string& ego = "ego") const {
        return trace(folder_.write("fcd", text), ego);
    }

private:
    TemporaryFolder folder_;
};

// A run that may end early judges by it.
TEST_F(SumoSource, ProgressIsThatOfTheLastStimulusHoweverFarThreadsPlanAhead) {
    const TrafficParams params =
        written(xml(50, [](int t) { return vehicle("ego", 20 * t, 0) + vehicle("car", 20 * t + 9, 0); }));
    for (const unsigned threads : {1, 3}) {
        TrafficRun run = run_for(0);
        run.threads = threads;
        const Traffic traffic = make_traffic(params, run);
        while (const auto stimulus = traffic.source->next()) {
            // It moves in the trace's steps of a second.
            ASSERT_NEAR(traffic.source->progress().value() * 50, to_seconds(stimulus->time) - 0.5, 0.501);
        }
    }
}

TEST_F(SumoSource, AVehicleIsHeardOnlyWhileItPassesThroughTheRange) {
    TrafficParams params =
        written(xml(4, [](int t) { return vehicle("ego", 0, 0) + vehicle("car", 80 * t - 200, 0); }));
    params.range_m = 20;
    const Played played(params, 0);
    // It is in range from 2.25 s to 2.75 s, between two steps.
    EXPECT_NEAR(played.count(), 5, 1);
    for (const auto& frame : played.frames) {
        EXPECT_NEAR(*frame.truth.distance_m, std::abs(80 * frame.time_s - 200), 1e-6);
        EXPECT_EQ(played.traffic.source->vehicle_name(*frame.truth.vehicle), "car");
    }
    EXPECT_EQ(played.report.neighbours->distinct, 0U);
    EXPECT_NEAR(static_cast<double>(played.own.size()), 40, 1);
}

TEST_F(SumoSource, NeighboursAreCountedOnlyAfterTheWarmUp) {
    const TrafficParams params =
        written(xml(3, [](int t) { return vehicle("ego", t, 0) + (t < 3 ? vehicle("car", t, 9) : ""); }));
    TrafficRun run = run_for(0);
    run.warmup = from_seconds(2);
    EXPECT_EQ(Played(params, run).report.neighbours->mean, 0.5);
    run.warmup = from_seconds(4);
    EXPECT_FALSE(Played(params, run).report.neighbours);
}

TEST_F(SumoSource, AJumpIsNoDrivePastTheVehiclesBetween) {
    for (const std::string speed : {"", "speed=\"3\""}) {
        TrafficParams params = written(xml(3, [&](int t) {
            return vehicle("ego", t < 2 ? 0 : 500, 0, speed) + vehicle("parked", 250, 0, speed);
        }));
        params.range_m = 200;
        EXPECT_EQ(Played(params, 0).count(), 0);
    }
}

TEST_F(SumoSource, NothingIsHeardWhileTheEgoOrTheSenderIsAbsentAndPseudonymsLast) {
    for (const std::string absent : {"ego", "car"}) {
        TrafficParams params = written(xml(9, [&](int t) {
            const auto unless_absent = [&](const std::string& id) {
                return id == absent && t > 2 && t < 7 ? "" : vehicle(id, 1000 + t, id == "ego" ? 0 : 5);
            };
            return unless_absent("ego") + unless_absent("car");
        }));
        params.pseudonym_change_s = 0;
        const Played played(params, 0);
        EXPECT_NEAR(played.count(), 40, 2);
        EXPECT_EQ(played.share([](const auto& frame) { return frame.time_s > 2 && frame.time_s < 7; }), 0);
        EXPECT_EQ(played.frames.front().sender, played.frames.back().sender);
        EXPECT_EQ(played.report.neighbours->distinct, 1U);
        EXPECT_EQ(played.report.neighbours->mean, absent == "ego" ? 1 : 0.6);
    }
}

TEST_F(SumoSource, MovementTellsDegreesFromMetres) {
    const auto apart_m = [&](double step, double apart, const char* coordinates = "auto") {
        TrafficParams params = written(xml(2, [&](int t) {
            return vehicle("ego", 10 + step * t, 60) + vehicle("car", 10 + apart + step * t, 60);
        }));
        params.options["traffic.coordinates"] = std::string(coordinates);
        const Played played(params, 0);
        const auto& frame = played.frames.at(0);
        EXPECT_NEAR(distance_m(*frame.data().position, frame.own_position), *frame.truth.distance_m, 0.5);
        return *frame.truth.distance_m;
    };
    EXPECT_NEAR(apart_m(10, 40), 40, 1e-6);
    // At 60 degrees north a degree of longitude is 55.80 km.
    EXPECT_NEAR(apart_m(0.0002, 0.002), 111.6, 0.01);
    EXPECT_NEAR(apart_m(0, 0.002, "geographic"), 111.6, 0.01);
    EXPECT_TRUE(contains(refusal(written(xml(2, [](int) { return vehicle("ego", 10, 60); }))),
                         "set traffic.coordinates"));
}

TEST_F(SumoSource, WithoutAnEgoTheVehicleThatIsPresentLongestCarriesTheObu) {
    const std::string text = xml(9, [](int t) {
        return (t < 5 ? vehicle("early", t, 0) : "") + (t > 2 ? vehicle("late", t, 9) : "");
    });
    const Played played(written(text, ""), 0);
    EXPECT_EQ(played.report.ego, "late");
    EXPECT_TRUE(
        contains(played.report.notices.at(0), "\"late\", the vehicle that is present longest (3 s to 9 s)"));
    EXPECT_NEAR(played.count(), 10, 1);
    EXPECT_LT(played.frames.back().time_s, 1);
    EXPECT_TRUE(
        contains(Played(written(text, "late"), 60).report.notices.at(0), "leaves the trace after 6 s"));
    EXPECT_NEAR(static_cast<double>(Played(written(text, "late"), 2.5).own.size()), 25, 1);
    EXPECT_TRUE(
        contains(refusal(written(text, "Late")), "it has \"late\", \"early\"; did you mean \"late\"?"));
}

TEST_F(SumoSource, ClockTimesAndBothKindsOfCsvGiveTheSameTrafficAndWalkersNone) {
    const Played plain(
        written(xml(1, [](int t) { return vehicle("ego", 9 * t, 0) + vehicle("car", 50, 0); })), 0);
    ASSERT_NEAR(plain.count(), 10, 1);
    for (const char* text : {
             "\xEF\xBB\xBF<fcd-export><timestep time='23:59:59.50'><vehicle id='ego' x='0' y='0'/>"
             "<vehicle id='car' x='50' y='0'/><person id='p' x='1' y='1'/></timestep>"
             "<timestep time='1:00:00:00.50'><vehicle id='car' x='50' y='0'/><person id='p' x='2' y='1'/>"
             "<vehicle id='ego' x='9' y='0'/></timestep></fcd-export>",
             "timestep_time;person_id;vehicle_id;vehicle_x;vehicle_y\r\n0;;;;\r\n"
             "1,5;;ego;0;0\r\n1,5;;car;50,0;0\r\n1,5;p;;;\r\n2,5;;ego;9;0\r\n2,5;;car;50;0\r\n",
             "timestep_time;person_id;person_x;person_y;person_lane;person_edge\n"
             "0;p;1;1;;e\n0;ego;0;0;e_0;\n0;car;50;0;e_0;\n1;p;2;1;;e\n1;ego;9;0;e_0;\n1;car;50;0;e_0;\n",
             "time,id,x,y,lane,edge\n"
             "0,ego,0,0,e_0,\n0,car,50,0,e_0,\n0,p,1,1,,e\n1,ego,9,0,e_0,\n1,car,50,0,e_0,\n1,p,2,1,,e\n",
         }) {
        const Played played(written(text), 0);
        ASSERT_EQ(played.count(), plain.count()) << text;
        EXPECT_EQ(played.frames.back().message, plain.frames.back().message) << text;
    }
}

TEST_F(SumoSource, ABadTraceIsRefusedBeforeTheRunWithCauseAndPlace) {
    const std::string start = "<fcd-export>\n<timestep time='5'>\n" + vehicle("ego", 1000, 0);
    const std::pair<std::string, std::string> cases[] = {
        {"", "fcd: the file is empty"},
        {std::string("\xD4\xC3\xB2\xA1\x02\0", 6), "fcd: this is binary data"},
        {std::string("\x1F\x8B\x08\0\0\0\0\0\0\x03", 10), "fcd:1: the gzip data is cut short"},
        {"<routes/>", "fcd:1: the root element is <routes>"},
        {"<fcd-export/>", "fcd: the trace holds no vehicle"},
        {start + "<vehicle id='a' x=", "fcd:4: the file ends in the middle of an element"},
        {start + "</timestep>", "fcd:4: the file ends in the middle of an element"},
        {start + "</fcd-export>", "fcd:4: broken XML: mismatched tag"},
        {start + "<vehicle id='a' speed='1'/>",
         "fcd:4: vehicle \"a\" has no position; run SUMO without --fcd-output.attributes"},
        {start + "<vehicle id='a' x='inf' y='0'/>", "fcd:4: x is \"inf\", which is not a number"},
        {start + vehicle("a", 1e300, 0), "fcd:4: vehicle \"a\" has an impossible position"},
        {start + vehicle("ego", 5, 0) + "</timestep></fcd-export>",
         "fcd:4: vehicle \"ego\" comes twice at 5 s"},
        {start + "</timestep><timestep time='4'/>", "fcd:4: the time goes back from 5 s to 4 s"},
        {start + "</timestep><timestep time='soon'/>", "fcd:4: the time is \"soon\""},
        {"timestep_time;vehicle_id;vehicle_x;vehicle_y\n0;ego;1000;0\n1;ego;10",
         "fcd:3: the row is cut short"},
        {"timestep_time;person_id;person_x;person_y\n0;ego;1000;0\n",
         "fcd: the columns are named for persons"},
    };
    for (const auto& [text, message] : cases) {
        EXPECT_TRUE(contains(refusal(written(text)), message));
    }
    EXPECT_TRUE(contains(refusal(trace("no-such.xml")), "no-such.xml: cannot read: No such file"));
}

TEST_F(SumoSource, ADamagedTraceIsReadOrRefusedAndNothingElse) {
    const std::string samples[] = {
        xml(3, [](int t) { return vehicle("ego", t, 0, "speed='1' angle='90'") + vehicle("car", 5, t); }),
        "timestep_time;vehicle_id;vehicle_x;vehicle_y\n0;ego;1;0\n0;car;5;0\n1;ego;2;0\n1;car;5;1\n"};
    RandomStream random(1, "damage");
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string text = samples[round % 2];
        text[random.below(text.size())] = text[random.below(text.size())];
        const auto file = written(text).file;
        try {
            const Survey survey = survey_trace(*open_trace(file), {"fcd"}, {});
            ASSERT_LE(survey.first_s, survey.last_s);
        } catch (const InputError& error) {
            ASSERT_TRUE(contains(error.what(), "fcd:"));
            ++refused;
        }
    }
    EXPECT_TRUE(refused > 500 && refused < 1900) << refused;
}

TEST(SumoReference, EachTraceGivesItsNeighboursAndBeacons) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto rows = read_csv(reference_path("sumo/expected.csv"));
    ASSERT_FALSE(rows.empty());
    for (const CsvRow& row : rows) {
        SCOPED_TRACE(row.at("file"));
        TrafficParams params = trace(reference_path("sumo/" + row.at("file")), row.at("ego"));
        params.range_m = std::stod(row.at("range_m"));
        const Traffic traffic = make_traffic(params, run_for(0));
        double beacons = 0;
        SimTime end{};
        while (const auto stimulus = traffic.source->next()) {
            beacons += std::holds_alternative<Frame>(stimulus->content) ? 1 : 0;
            end = stimulus->time;
        }
        const auto neighbours = *traffic.source->report().neighbours;
        EXPECT_EQ(neighbours.distinct, std::stoul(row.at("distinct_neighbours")));
        EXPECT_NEAR(neighbours.mean, std::stod(row.at("mean_neighbours")), 0.0006);
        EXPECT_EQ(neighbours.max, std::stoul(row.at("max_neighbours")));
        const double expected = std::stod(row.at("beacons"));
        EXPECT_NEAR(beacons, expected, std::max(2.0, 0.02 * expected));
        EXPECT_NEAR(to_seconds(end), std::stod(row.at("ego_last_s")) - std::stod(row.at("ego_first_s")),
                    1e-6);
    }
}

TEST(SumoReference, TheOtherQuirksAreReadOrExplained) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto quirk = [](const std::string& name) { return trace(reference_path("sumo/quirks/" + name)); };
    EXPECT_EQ(Played(quirk("v129_native.csv"), 0).report.neighbours->max, 1U);
    EXPECT_TRUE(contains(refusal(quirk("attrs_no_position.xml")), "--fcd-output.attributes"));
    EXPECT_TRUE(contains(refusal(quirk("truncated.xml")), "truncated.xml:42: the file ends"));

    // The ego drives 15 m, and then jumps 496 m.
    const Played jump(quirk("teleport_jump.xml"), 0);
    ASSERT_GT(jump.own.size(), 100U);
    for (const auto& [time_s, message] : jump.own) {
        const double driven_m = distance_m({}, parse_geonetworking_header(message.payload)->source);
        EXPECT_TRUE(driven_m < 20 || driven_m > 500) << time_s;
    }
}

}  // namespace
}  // namespace obu::test
