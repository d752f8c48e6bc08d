#include "sw/debugger/firmware_reports.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/processors/picoblaze/picoblaze.h"
#include "models/processors/rv32/rv32.h"
#include "obusim/errors.h"
#include "sw/debugger/profile_report.h"
#include "sw/debugger/traces.h"

namespace obu {
namespace {

/// genhtml reads the sources, so those that are built in are written beside the tracefile. One
/// that is missing, as a library's mostly is, would stop it, and gets no path.
std::vector<std::string> source_paths(const CodeView& code, ResultFolder& folder) {
    std::vector<std::string> paths;
    for (const SourceFile& file : code.files()) {
        paths.push_back(file.lines.empty() ? "" : file.path);
        if (file.path.empty()) {
            const std::string name = "built_in." + std::filesystem::path(file.name).filename().string();
            ResultFile& copy = folder.open(name);
            for (const std::string& line : file.lines) {
                copy.write(line + '\n');
            }
            paths.back() = std::filesystem::canonical(folder.path()) / name;
        }
    }
    return paths;
}

}  // namespace

struct FirmwareReports::Parts {
    double clock_mhz = 0;
    std::unique_ptr<CodeView> code;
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
        const auto* rv32 = dynamic_cast<const Rv32Processor*>(&controller.core());
        const char* key = params.profile ? "output.profile" : "output.coverage";
        parts_->code = rv32 != nullptr ? code_view(*rv32) : code_view(as_picoblaze(controller.core(), key));
        parts_->profile.emplace(controller, *parts_->code);
    }
    if (params.profile) {
        parts_->profile_text = &folder.open("profile.txt");
        parts_->profile_csv = &folder.open("profile.csv");
    }
    if (params.coverage) {
        const CodeView& code = *parts_->code;
        if (code.files().empty()) {
            throw InputError(fmt::format("{}: coverage needs source lines, and {}, or use output.profile",
                                         code.name(), code.advice_on_lines()));
        }
        parts_->coverage = &folder.open("coverage.info");
        parts_->source_paths = source_paths(code, folder);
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
        parts_->profile_text->write(profile_text(*profile, *parts_->code, parts_->clock_mhz, duration));
        parts_->profile_csv->write(profile_csv(*profile, *parts_->code));
    }
    std::vector<std::string> warnings;
    if (parts_->coverage != nullptr) {
        parts_->coverage->write(lcov_tracefile(*profile, *parts_->code, parts_->source_paths));
        const auto& paths = parts_->source_paths;
        if (const auto first = std::find(paths.begin(), paths.end(), ""); first != paths.end()) {
            warnings.push_back(fmt::format(
                "coverage.info leaves out {} of the {} source files, which cannot be read; the first is {}",
                std::count(first, paths.end(), ""), paths.size(),
                parts_->code->files()[first - paths.begin()].path));
        }
    }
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
