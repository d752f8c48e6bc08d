#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "obusim/config.h"
#include "obusim/probe.h"
#include "obusim/run_results.h"

namespace obu {

class Obu;
class ResultFolder;
struct ObuParams;
struct Setup;
struct Traffic;

struct SimulationOptions {
    /// Without a folder no file is written.
    std::optional<std::filesystem::path> out;
    /// Conditions on the summary, such as "rx.loss<0.01".
    std::vector<std::string> requirements;
    /// Ends the run as soon as one of them can no longer hold.
    bool fails_fast = false;
    /// For host.json.
    std::string version;
    /// The simulated time between two calls of the watcher. Only when a run fails fast depends on it.
    SimTime piece = from_seconds(0.01);
};

struct Progress {
    SimTime time;
    /// From 0 to 1, if the end is known.
    std::optional<double> share;
};

struct SimulationResult {
    RunResults results;
    /// The source's notices, and a stall.
    std::vector<std::string> warnings;
    bool interrupted = false;
    /// The firmware ended the run as a test that passed.
    bool test_passed = false;
    /// The figure for which the run failed fast. It is then `interrupted` too.
    std::string stopped_by;
};

/// The OBU and the traffic that a config describes, for a platform that runs them itself. It must outlive
/// what is built from them.
class ScenarioSetup {
public:
    /// Throws InputError.
    explicit ScenarioSetup(const Config& config);
    ~ScenarioSetup();
    ScenarioSetup(const ScenarioSetup&) = delete;
    ScenarioSetup& operator=(const ScenarioSetup&) = delete;

    const ObuParams& obu() const;
    /// Its source never waits to hear the OBU.
    Traffic& traffic();

private:
    std::unique_ptr<Setup> setup_;
};

/// One OBU with its traffic, firmware and recorder. The kernel elaborates once, so a process can run one.
class Simulation {
public:
    /// Makes every check that can be made without simulating. Throws InputError.
    Simulation(const Config& config, const SimulationOptions& options);
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// With what the firmware's source includes.
    InputFiles input_files() const;

    // Before run(), a caller may attach observers and open files of its own.
    Obu& obu();
    ObuProbes& probes();
    /// Null if no file is written.
    ResultFolder* folder();
    /// `step` gets the time at which the run ended, and may still write to the folder.
    void before_commit(std::function<void(SimTime)> step);

    /// Ends the run as interrupted. May be called from the watcher or from inside the kernel.
    void interrupt();

    /// Simulates, and publishes the result files. After a SimulationError or an InputError the folder is as
    /// it was before.
    SimulationResult run(const std::function<void(const Progress&)>& watcher = {});
    /// After a SimulationError from run(): takes the before_commit() steps, and publishes the traces that
    /// the config asked for, with `failure` beside them. Returns their folder, if there are any.
    std::optional<std::filesystem::path> keep_traces(std::string_view failure);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace obu
