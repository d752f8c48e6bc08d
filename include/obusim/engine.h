#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/ec_job.h"
#include "obusim/key_spec.h"
#include "obusim/time.h"

namespace obu {

struct JobCost {
    /// The engine alone, as its paper counts.
    Cycles cycles = 0;
    /// What its host processor adds before and after, at EngineFacts::host_clock_mhz.
    Cycles host_cycles = 0;
};

struct JobRun {
    EcResult result;
    JobCost cost;
};

/// Amounts add up only within one unit, which names the device: "Virtex-5 LUT/FF pairs".
struct AreaFigure {
    std::string unit;
    double amount = 0;
};

struct EngineFacts {
    std::vector<CurveId> curves;
    bool has_sm2_signatures = false;
    double clock_mhz = 0;
    /// 0: the host runs on the engine's clock.
    double host_clock_mhz = 0;
    /// The first is the logic, by which designs are ranked. Empty if unknown.
    std::vector<AreaFigure> area;
    bool area_is_estimate = false;
    std::uint64_t memory_bits = 0;
    std::optional<double> energy_nj_per_cycle;
    /// 0: one job at a time. Otherwise a new job may start this long after the last.
    Cycles pipeline_interval = 0;
    /// The timing is typed in: there is no datapath to count.
    bool timing_is_typed_in = false;
};

/// An elliptic-curve processor, without the kernel. Neither call depends on earlier jobs.
class Engine {
public:
    virtual ~Engine() = default;

    virtual const EngineFacts& facts() const = 0;
    /// Computes through the engine's own schedule or microcode, and counts the cycles. The job must be
    /// one that the engine supports.
    virtual JobRun execute(const EcJob& job) = 0;
    /// The cost model: a cheap, pure function of the job that matches execute() in mean and spread. It
    /// takes every point to be on the curve, since under tag_backend() none is.
    virtual JobCost estimate(const EcJob& job) const = 0;
    /// Runs a part of the datapath for comparison with its paper: "point_add_cycles", say, as a mean over
    /// seeded operands. Nothing if the engine has no such quantity. configs/published/README.md lists the
    /// quantities that are measured through execute() instead.
    virtual std::optional<double> measure(std::string_view /*quantity*/, CurveId /*curve*/) {
        return std::nullopt;
    }
};

/// One kind of engine. Its keys appear in a config as engine.NAME.KEY.
struct EngineType {
    std::string name;
    std::string description;
    std::vector<KeySpec> keys;
    /// Takes a value for each of `keys`, by its short name. Throws InputError.
    std::function<std::unique_ptr<Engine>(const KeyValues&)> create;
};

using EngineRegistry = std::vector<EngineType>;

/// The engines of the target obusim::ecdsa. The first is the default.
EngineRegistry builtin_engines();

}  // namespace obu
