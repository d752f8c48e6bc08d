#include "sw/debugger/firmware_reports.h"

#include <fmt/core.h>

#include "models/processors/picoblaze/picoblaze.h"
#include "obusim/errors.h"
#include "sw/debugger/profile_report.h"
#include "sw/debugger/traces.h"

namespace obu {
namespace {

/// genhtml reads the sources, so those that are built in are written beside the tracefile.
std::vector<std::string> source_paths(const Program& program, ResultFolder& folder) {
    std::vector<std::string> paths;
    for (const SourceFile& file : program.files) {
        paths.push_back(file.path);
        if (file.path.empty()) {
            const std::string name = "built_in." + std::filesystem::path(file.name).filename().string();
            ResultFile& copy = folder.open(name);
            for (const std::string& line : file.lines) {
                copy.write(line + '\n');
            }
            paths.back() = std::filesystem::absolute(folder.path() / name).lexically_normal();
        }
    }
    return paths;
}

}  // namespace

struct FirmwareReports::Parts {
    double clock_mhz = 0;
    std::optional<SourceMap> source;
    std::optional<FirmwareProfile> profile;
    ResultFile* profile_text = nullptr;
    ResultFile* profile_csv = nullptr;
    ResultFile* coverage = nullptr;
    std::vector<std::string> source_paths;
    std::map<std::string, FirmwareTrace> traces;
};

FirmwareReports::FirmwareReports(const FirmwareReportParams& params, Controller& controller,
                                 ResultFolder& folder)
    : parts_(std::make_unique<Parts>()) {
    parts_->clock_mhz = controller.params().clock_mhz;
    if (params.profile || params.coverage) {
        const Core& core =
            as_picoblaze(controller.core(), params.profile ? "output.profile" : "output.coverage");
        parts_->source.emplace(core.params().program);
        parts_->profile.emplace(controller, core);
    }
    if (params.profile) {
        parts_->profile_text = &folder.open("profile.txt");
        parts_->profile_csv = &folder.open("profile.csv");
    }
    if (params.coverage) {
        const Program& program = parts_->source->program();
        if (program.files.empty()) {
            throw InputError(
                fmt::format("{}: coverage needs source lines, and an image has none; give the .psm, or use "
                            "output.profile",
                            program.name));
        }
        parts_->coverage = &folder.open("coverage.info");
        parts_->source_paths = source_paths(program, folder);
    }
    const auto trace = [&](const std::string& name, FirmwareTrace::Kind kind) {
        parts_->traces.try_emplace(name, kind, params, controller, folder.open(name));
    };
    if (params.instructions) {
        trace("instructions.csv", FirmwareTrace::Kind::Instructions);
    }
    if (params.ports) {
        trace("ports.csv", FirmwareTrace::Kind::Ports);
    }
}

FirmwareReports::~FirmwareReports() = default;

std::vector<std::string> FirmwareReports::finish(SimTime duration) {
    auto& profile = parts_->profile;
    if (profile) {
        profile->finish();
    }
    if (parts_->profile_text != nullptr) {
        parts_->profile_text->write(profile_text(*profile, *parts_->source, parts_->clock_mhz, duration));
        parts_->profile_csv->write(profile_csv(*profile, *parts_->source));
    }
    if (parts_->coverage != nullptr) {
        parts_->coverage->write(lcov_tracefile(*profile, *parts_->source, parts_->source_paths));
    }
    std::vector<std::string> warnings;
    for (const auto& [name, trace] : parts_->traces) {
        if (const auto cut = trace.cut_at()) {
            warnings.push_back(
                fmt::format("{} ends at {:.3f} ms; narrow the window, or raise output.firmware_rows", name,
                            to_milliseconds(*cut)));
        }
    }
    return warnings;
}

}  // namespace obu
