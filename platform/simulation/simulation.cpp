#include "obusim/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "models/processors/controller/controller.h"
#include "models/tlm/clock.h"
#include "obusim/errors.h"
#include "platform/config/settings.h"
#include "platform/obu/inventory.h"
#include "platform/simulation/feeder.h"
#include "platform/simulation/setup.h"

namespace obu {
namespace {

using HostClock = std::chrono::steady_clock;

ResultsParams with_requirements(ResultsParams params, const std::vector<std::string>& requirements) {
    params.requirements = requirements;
    return params;
}

std::unique_ptr<ResultFolder> result_folder(const SimulationOptions& options, const Config& config,
                                            const Setup& setup) {
    std::vector<std::string> inputs = config.files;
    for (const auto& [key, files] : setup.prepared.files) {
        inputs.insert(inputs.end(), files.begin(), files.end());
    }
    for (const SourceFile& file : setup.obu.controller.program.files) {
        inputs.push_back(file.path);
    }
    return options.out ? std::make_unique<ResultFolder>(*options.out, inputs) : nullptr;
}

}  // namespace

struct Simulation::Parts {
    Parts(const Config& config, const SimulationOptions& given)
        : options(given),
          values(config.values()),
          duration(config.settings->run.duration),
          input_files(find_input_files(config)),
          setup(*config.settings),
          folder(result_folder(options, config, setup)),
          recorder(with_requirements(setup.results, options.requirements), setup.obu, source(), folder.get()),
          obu("obu", setup.obu),
          feeder("feeder", source(), recorder, obu, !is_timed()) {
        recorder.connect(obu.probes());
        recorder.connect(obu.controller());
    }

    Source& source() const { return *setup.traffic.source; }
    bool is_timed() const { return duration != SimTime::zero(); }

    bool has_ended() const {
        return is_interrupted || feeder.has_drained() || obu.test_passed() ||
               (is_timed() && now() >= duration);
    }

    Progress progress() const {
        return {now(), is_timed() ? to_seconds(now()) / to_seconds(duration) : source().progress()};
    }

    void run_piece() {
        const SimTime limit = is_timed() ? duration : from_seconds(kMaxDurationSeconds);
        if (now() >= limit) {
            throw InputError(
                fmt::format("the run goes on past the limit of {} simulated seconds; set run.duration_s",
                            kMaxDurationSeconds));
        }
        const SimTime end = std::min(now() + options.piece, limit);
        obu.allow_lead_until(end);
        try {
            sc_core::sc_start(to_sc_time(end - now()));
        } catch (const sc_core::sc_report& report) {
            obu.flush_console();
            const std::string text = report.get_msg();
            throw SimulationError(text.empty() ? report.get_msg_type() : text);
        }
        feeder.rethrow();
    }

    void stop_if_lost() {
        constexpr double kShareBetweenLooks = 0.005;
        const double share = progress().share.value_or(0);
        if (now() <= setup.results.warmup) {
            share_of_warmup = share;
        } else if (share >= share_of_last_look + kShareBetweenLooks && share < 1) {
            share_of_last_look = share;
            stopped_by = recorder.lost_cause((share - share_of_warmup) / (1 - share_of_warmup));
            is_interrupted = !stopped_by.empty();
        }
    }

    SimulationResult finish() {
        obu.flush_console();
        if (!is_interrupted) {
            feeder.expect_test_ended();
        }
        // A test need not give every message a verdict.
        const auto stall = obu.test_passed() ? std::nullopt : obu.stall();
        RunEnd end;
        end.time = now();
        end.config = values;
        end.source = source().report();
        obu.controller().core().add_figures(end.source.figures);
        end.interrupted = is_interrupted;
        end.stopped_by = stopped_by;
        end.stalled = stall.has_value();
        end.obu_is_idle = obu.is_idle();
        end.wall_s = std::chrono::duration<double>(HostClock::now() - start).count();
        end.version = options.version;

        SimulationResult result{recorder.finish(end), end.source.notices, is_interrupted, obu.test_passed()};
        result.stopped_by = stopped_by;
        const auto& about_lists = setup.traffic.warnings;
        result.warnings.insert(result.warnings.end(), about_lists.begin(), about_lists.end());
        result.warnings.insert(result.warnings.end(), setup.prepared.warnings.begin(),
                               setup.prepared.warnings.end());
        if (const auto room = slot_counts(setup.obu).waiting; room < setup.obu.firmware.queue_depth) {
            result.warnings.push_back(
                fmt::format("queue.depth is {} in effect: the engines need the rest of the 255 slots", room));
        }
        for (const auto& warning : recorder.warnings()) {
            result.warnings.push_back(warning);
        }
        if (stall) {
            result.warnings.push_back(*stall);
        }
        for (const auto& step : last_steps) {
            step(end.time);
        }
        if (folder) {
            folder->commit();
        }
        return result;
    }

    HostClock::time_point start = HostClock::now();
    SimulationOptions options;
    KeyValues values;
    SimTime duration;
    InputFiles input_files;
    Setup setup;
    std::unique_ptr<ResultFolder> folder;
    Recorder recorder;
    Obu obu;
    Feeder feeder;
    std::vector<std::function<void(SimTime)>> last_steps;
    bool is_interrupted = false;
    double share_of_warmup = 0;
    double share_of_last_look = 0;
    std::string stopped_by;
};

Simulation::Simulation(const Config& config, const SimulationOptions& options)
    : parts_(std::make_unique<Parts>(config, options)) {}

Simulation::~Simulation() = default;

InputFiles Simulation::input_files() const {
    auto files = parts_->input_files;
    for (const auto& [key, paths] : parts_->setup.prepared.files) {
        files[key] = paths;
    }
    const auto& sources = parts_->setup.obu.controller.program.files;
    for (std::size_t index = 1; index < sources.size(); ++index) {
        if (!sources[index].path.empty()) {
            files["controller.firmware"].push_back(sources[index].path);
        }
    }
    return files;
}

Obu& Simulation::obu() {
    return parts_->obu;
}

ObuProbes& Simulation::probes() {
    return parts_->obu.probes();
}

ResultFolder* Simulation::folder() {
    return parts_->folder.get();
}

void Simulation::before_commit(std::function<void(SimTime)> step) {
    parts_->last_steps.push_back(std::move(step));
}

void Simulation::interrupt() {
    parts_->is_interrupted = true;
    if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
        sc_core::sc_pause();
    }
}

SimulationResult Simulation::run(const std::function<void(const Progress&)>& watcher) {
    try {
        while (!parts_->has_ended()) {
            parts_->run_piece();
            if (parts_->options.fails_fast && !parts_->has_ended()) {
                parts_->stop_if_lost();
            }
            if (watcher && !parts_->has_ended()) {
                watcher(parts_->progress());
            }
        }
        return parts_->finish();
    } catch (const SimulationError& error) {
        // A missed expectation, say, is often only the effect.
        if (const auto stall = parts_->obu.stall()) {
            throw SimulationError(fmt::format("{}; before that, {}", error.what(), *stall));
        }
        throw;
    }
}

std::optional<std::filesystem::path> Simulation::keep_traces(std::string_view failure) {
    if (!parts_->folder) {
        return std::nullopt;
    }
    // The controller may have been ahead of the kernel when it failed.
    const SimTime end = std::max(now(), parts_->obu.controller().local_time());
    parts_->recorder.finish_traces(end);
    for (const auto& step : parts_->last_steps) {
        step(end);
    }
    return parts_->folder->commit_failure(
        {"trace.vcd", "trace.json", "instructions.csv", "ports.csv", "profile.txt", "profile.csv"}, failure);
}

}  // namespace obu
