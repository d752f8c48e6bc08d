#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/block_params.h"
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

/// The Activity::what of a job that an engine lacks, and its host does for it.
inline constexpr std::string_view kSoftwareJob = "software";

struct EngineFacts {
    std::vector<CurveId> curves;
    bool has_sm2_signatures = false;
    double clock_mhz = 0;
    /// 0: the host runs on the engine's clock.
    double host_clock_mhz = 0;
    /// Its logic, without memories and host. Without it the first of `area` counts, if its unit has a known
    /// size in gates; otherwise the engine's cost is unknown.
    std::optional<Estimate> gates;
    /// As published, to stand beside the estimate. The first is the logic.
    std::vector<AreaFigure> area;
    /// No one has published `area`.
    bool area_is_estimate = false;
    std::uint64_t memory_bits = 0;
    /// What it reads or writes of that memory in a busy cycle, on average.
    double memory_bits_per_cycle = 32;
    /// How much of it switches in a busy cycle, where a datapath has 1.
    double activity = 1;
    /// Of an engine whose jobs have JobCost::host_cycles.
    std::optional<HostCircuit> host;
    /// Of logic and memory together, in place of the estimate.
    std::optional<double> energy_nj_per_cycle;
    /// At clock_mhz, on the device of `area`. It only stands beside the estimate.
    std::optional<double> published_power_mw;
    /// 0: one job at a time. Otherwise a new job may start this long after the last.
    Cycles pipeline_interval = 0;
    /// The timing is typed in: there is no datapath to count.
    bool timing_is_typed_in = false;
};

/// How an engine verifies with multiples of the signer's key that it has worked out before, and that the
/// cache keeps.
class KeyTables {
public:
    struct Shape {
        /// Of the points on offer, those that a table holds. The key itself is not among them.
        unsigned points = 0;
        std::size_t point_bytes = 0;
        /// What each engine needs beyond EngineFacts to work with a table.
        std::uint64_t engine_memory_bits = 0;

        std::size_t bytes() const { return points * point_bytes; }
    };

    virtual ~KeyTables() = default;

    virtual Shape shape() const = 0;
    /// Runs a verification with its key's table. If `table` is empty, the job first builds it there.
    virtual JobRun execute(const EcJob& job, Bytes& table) const = 0;
    virtual JobCost estimate(const EcJob& job, bool builds_table) const = 0;
};

/// A processor for the jobs of some schemes, without the kernel. Its time is the cycles that its own datapath
/// counts, or that its cost model gives. No call depends on earlier jobs.
///
/// An engine for ECDSA on the curves of CurveId lists them in its facts, and overrides execute() and
/// estimate(). One for any other scheme overrides takes(), run() and price().
class Engine {
public:
    struct Run {
        JobResult result;
        JobCost cost;
    };

    virtual ~Engine() = default;

    virtual const EngineFacts& facts() const = 0;

    virtual bool takes(const Scheme& scheme, Operation operation) const;
    /// Computes a job that it takes through its own schedule or microcode, and counts the cycles.
    virtual Run run(const Job& job);
    /// The cost model: a cheap, pure function of the job that matches run() in mean and spread. It takes
    /// every key to be valid, since under tag_backend() none is.
    virtual JobCost price(const Job& job) const;

    // run() and price(), with the operands as numbers.
    virtual JobRun execute(const EcJob& job);
    virtual JobCost estimate(const EcJob& job) const;

    /// For a cache with room for this many points beside each key, at least one. Null if the engine cannot
    /// use them. The engine must outlive the result.
    virtual std::unique_ptr<KeyTables> key_tables(unsigned /*points*/) const { return nullptr; }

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
