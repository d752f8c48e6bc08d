#include "models/engines/rtl/measurements.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/engines/rtl/checked_core.h"
#include "models/engines/rtl/description/section.h"
#include "models/engines/rtl/tools/cache.h"
#include "models/engines/rtl/tools/tool.h"
#include "models/engines/support/cost_model.h"
#include "models/lib/files/files.h"

namespace obu::rtl {
namespace {

constexpr std::uint64_t kMeasurementsFormat = 1;
/// Raise it with any change that makes the same description take other cycles.
constexpr unsigned kBenchRevision = 1;
constexpr std::size_t kLeastJobs = 8;
constexpr std::size_t kMostJobs = 100;
constexpr double kWantedStandardError = 0.0025;
constexpr std::size_t kNumbersPerLine = 10;

std::vector<Cycles> measure(CheckedCore& core, CurveId curve, Routine routine, std::size_t fixed_count) {
    RandomStream random(0, name_of(routine), static_cast<std::uint64_t>(curve));
    std::vector<Cycles> cycles;
    Moments moments;
    const auto is_enough = [&] {
        const double error = std::sqrt(moments.variance() / static_cast<double>(cycles.size()));
        return cycles.size() == kMostJobs ||
               (cycles.size() >= kLeastJobs && error <= kWantedStandardError * moments.mean());
    };
    do {
        cycles.push_back(core.call(random_call(routine, curve, random)).cost.cycles);
        moments.add(static_cast<double>(cycles.back()));
    } while (fixed_count > 0 ? cycles.size() < fixed_count : !is_enough());
    // A verdict left over from the last job would pass for a very quick one.
    if (routine == Routine::Verify) {
        Call forged = random_call(routine, curve, random);
        forged.job.e.limbs[0] ^= 1;
        core.call(forged);
    }
    return cycles;
}

}  // namespace

Sample sample_of(const Description& description, const Sources& sources) {
    const std::string key =
        digest_of(fmt::format("{}{}{}", kBenchRevision, description.essence, sources.digest));
    const auto make = [&](const std::filesystem::path& scratch) {
        CheckedCore core(description, sources);
        announce(fmt::format("timing random jobs on {}", description.design.top));
        Measurements measured{digest_of(description.essence), sources.digest};
        for (const auto& [curve, procedures] : description.curves) {
            for (const auto& entry : procedures.routines) {
                measured.sample[{curve, entry.first}] =
                    measure(core, curve, entry.first, description.sample_jobs);
            }
        }
        write_file(scratch / "made", to_text(measured));
    };
    return read_measurements(cached(fmt::format("sample-{}.toml", key), make)).sample;
}

std::string to_text(const Measurements& measurements) {
    std::string text = fmt::format(
        "# Measurements of a Verilog core, for obusim's engine.rtl.measurements.\n"
        "format = {}\ndescription = \"{}\"\nsources = \"{}\"\n",
        kMeasurementsFormat, measurements.description_digest, measurements.sources_digest);
    if (const auto& area = measurements.area) {
        text += fmt::format("gates = {}\nmemory_bits = {}\n", area->gates, area->memory_bits);
    }
    for (const auto& [key, cycles] : measurements.sample) {
        text += fmt::format("cycles.{}.{} = [", name_of(key.first), name_of(key.second));
        for (std::size_t index = 0; index < cycles.size(); ++index) {
            text += fmt::format("{}{},", index % kNumbersPerLine == 0 ? "\n    " : " ", cycles[index]);
        }
        text += "\n]\n";
    }
    return text;
}

Measurements read_measurements(const std::string& path) {
    const toml::table table = read_toml(path, "a file of measurements");
    const Section file(&table, path, "");
    file.require("format", "a file that \"obusim rtl measure\" has written");
    if (file.whole("format", 0, UINT64_MAX) != kMeasurementsFormat) {
        file.fail("format", "is that of a later obusim; measure the core again");
    }
    file.allow_only({"format", "description", "sources", "gates", "memory_bits", "cycles"});
    Measurements measurements{file.text("description").value_or(""), file.text("sources").value_or("")};
    if (const auto gates = file.number("gates", 1e-3, 1e12)) {
        measurements.area = {*gates, file.whole("memory_bits", 0, UINT64_MAX).value_or(0)};
    }
    for (std::size_t curve = 0; curve < kCurveNames.size(); ++curve) {
        const Section section = file.section("cycles").section(kCurveNames[curve]);
        for (std::size_t routine = 0; routine < kRoutineNames.size(); ++routine) {
            if (auto cycles = section.counts(kRoutineNames[routine], kMostCycles); !cycles.empty()) {
                measurements.sample[{static_cast<CurveId>(curve), static_cast<Routine>(routine)}] =
                    std::move(cycles);
            }
        }
    }
    return measurements;
}

}  // namespace obu::rtl
