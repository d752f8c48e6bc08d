#include "obusim/simulation.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/lib/files/files.h"
#include "models/lib/files/result_folder.h"
#include "obusim/engine.h"
#include "obusim/errors.h"
#include "obusim/obu.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Config quick_config(std::vector<std::string> assignments) {
    assignments.insert(assignments.begin(), {"run.crypto=none", "run.duration_s=0.3"});
    return load_config({}, assignments, builtin_engines());
}

SimulationOptions writing_to(const std::filesystem::path& out) {
    SimulationOptions options;
    options.out = out;
    return options;
}

/// In a process of its own, as the kernel elaborates only once.
std::string results_in_pieces_of(SimTime piece, const Config& config) {
    const test::TemporaryFolder folder;
    const pid_t child = fork();
    if (child == 0) {
        auto options = writing_to(folder.path());
        options.piece = piece;
        Simulation(config, options).run();
        _exit(0);
    }
    waitpid(child, nullptr, 0);
    return read_file(folder.path() / "summary.json") + read_file(folder.path() / "messages.csv");
}

TEST(Simulation, TheSizeOfThePiecesChangesNoResult) {
    for (const auto* timing : {"run.timing=lt", "run.timing=at"}) {
        const auto config = quick_config({timing, "traffic.neighbours=40", "engine.count=2"});
        const auto whole = results_in_pieces_of(1s, config);
        EXPECT_EQ(results_in_pieces_of(10ms, config), whole);
        EXPECT_EQ(results_in_pieces_of(1'234'567ns / 1000, config), whole);
    }
}

TEST(Simulation, ResetsKeepTheScoreboardsBooksAndCutTheEnginesBusyTimeShort) {
    SimulationOptions options;
    options.piece = 7ms;
    options.requirements = {"rx.outcomes.reset>50", "utilisation.engine>0.5", "utilisation.engine<=1"};
    Simulation simulation(quick_config({"traffic.neighbours=100", "run.monitor=true"}), options);
    const auto result = simulation.run([&](const Progress&) { simulation.obu().reset(); });
    EXPECT_THAT(result.results.failed_requirements, testing::IsEmpty());
    EXPECT_THAT(result.warnings, testing::Not(testing::Contains(HasSubstr("stall"))));
}

TEST(Simulation, AnInterruptedRunPublishesItsFilesAndTheCallers) {
    const test::TemporaryFolder folder;
    Simulation simulation(quick_config({}), writing_to(folder.path()));
    simulation.before_commit(
        [&](SimTime end) { simulation.folder()->add("end.txt", std::to_string(end / 1ms)); });

    const auto result = simulation.run([&](const Progress& progress) {
        if (progress.share >= 0.5) {
            simulation.interrupt();
        }
    });

    EXPECT_TRUE(result.interrupted);
    EXPECT_EQ(read_file(folder.path() / "end.txt"), "150");
    EXPECT_EQ(read_file(folder.path() / "summary.json"), result.results.json);
}

TEST(Simulation, AFirmwareFaultIsASimulationErrorAndLeavesNoFile) {
    const test::TemporaryFolder folder;
    const auto firmware = folder.write("deep.psm", "again: CALL again\n");
    Simulation simulation(quick_config({"controller.firmware=" + firmware.string()}),
                          writing_to(folder.path()));

    EXPECT_THAT([&] { simulation.run(); },
                testing::ThrowsMessage<SimulationError>(HasSubstr("deep.psm:1: ")));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "summary.json"));
}

TEST(Simulation, TheInputFilesIncludeWhatTheFirmwareIncludes) {
    const test::TemporaryFolder folder;
    const auto part = folder.write("part.psm", "idle: JUMP idle\n");
    const auto firmware = folder.write("main.psm", "INCLUDE \"part.psm\"\n");
    const Simulation simulation(quick_config({"controller.firmware=" + firmware.string()}), {});

    EXPECT_EQ(simulation.input_files(), (InputFiles{{"controller.firmware", {firmware, part}}}));
}

}  // namespace
}  // namespace obu
