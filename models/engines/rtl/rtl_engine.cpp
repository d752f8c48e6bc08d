#include "models/engines/rtl/rtl_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "models/engines/rtl/checked_core.h"
#include "models/engines/rtl/measurements.h"
#include "models/engines/rtl/tools/cache.h"
#include "models/engines/rtl/tools/yosys.h"
#include "models/engines/support/cost_model.h"
#include "models/engines/support/double_and_add.h"
#include "models/engines/support/measured_engine.h"
#include "models/lib/crypto/signature_math.h"
#include "models/lib/files/files.h"

namespace obu {
namespace rtl {
namespace {

class RtlEngine final : public MeasuredEngine {
public:
    RtlEngine(const std::string& core, std::string measurements, bool synthesises)
        : description_(read_description(core)),
          given_file_(std::move(measurements)),
          synthesises_(synthesises) {
        for (const auto& entry : description_.curves) {
            facts_.curves.push_back(entry.first);
            for (const EcOp op : kEcdsaOps) {
                for (const bool is_of_generator : {false, true}) {
                    const Plan& plan = plans_[index_of(entry.first, op, is_of_generator)] =
                        plan_for(description_, entry.first, op, is_of_generator);
                    facts_.host = plan.host_cycles > 0 ? kSmallHost : facts_.host;
                }
            }
        }
        facts_.clock_mhz = description_.clock_mhz;
        facts_.host_clock_mhz = description_.host.clock_mhz;
        find_files();
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override {
        const std::lock_guard<std::mutex> lock(core_mutex_);
        return core().execute(job);
    }

    JobCost estimate(const EcJob& job) const override {
        if (!operands_in_range(job)) {
            return kRefusal;
        }
        const Plan& plan = plans_[index_of(job.curve, job.op, job.p == curve_of(job.curve).generator)];
        RandomStream random = job_stream(job);
        JobCost cost{0, plan.host_cycles};
        for (const Routine routine : plan.routines) {
            const std::vector<Cycles>& cycles = sample().at({job.curve, routine});
            cost.cycles += cycles[random.below(cycles.size())];
        }
        return cost;
    }

    Preparation prepare(const Needs& needs) override {
        Preparation preparation;
        if (needs.datapath) {
            core();
        }
        if (needs.prices) {
            sample();
        }
        if (needs.area) {
            find_area(preparation.warnings);
        }
        for (const CurveId curve : facts_.curves) {
            if (plans_[index_of(curve, EcOp::Verify, false)].routines.empty()) {
                preparation.warnings.insert(
                    fmt::format("{}: the host alone verifies on {}, since the core has no job verify, "
                                "double_mul, or mul with y",
                                description_.path, name_of(curve)));
            }
        }
        std::vector<std::string>& files = preparation.files["engine.rtl.core"] = {description_.path};
        if (sources_) {
            files.insert(files.end(), sources_->all.begin(), sources_->all.end());
        }
        if (given_file_.empty() && (needs.prices || needs.area)) {
            const std::string text = to_text(measured_);
            preparation.files["engine.rtl.measurements"] = {
                cached(fmt::format("measurements-{}.toml", digest_of(text)),
                       [&text](const auto& scratch) { write_file(scratch / "made", text); })};
        }
        return preparation;
    }

private:
    static std::size_t index_of(CurveId curve, EcOp op, bool is_of_generator) {
        return (static_cast<std::size_t>(curve) * kEcdsaOps.size() + static_cast<std::size_t>(op)) * 2 +
               (is_of_generator ? 1 : 0);
    }

    void find_files() {
        try {
            sources_ = find_sources(description_.design);
        } catch (const MissingSource&) {
            // Measurements can stand for sources that are not at hand.
            if (given_file_.empty()) {
                throw;
            }
        }
        if (given_file_.empty()) {
            measured_ = {digest_of(description_.essence), sources_->digest};
            return;
        }
        measured_ = read_measurements(given_file_);
        const bool has_other_sources = sources_ && sources_->digest != measured_.sources_digest;
        if (has_other_sources || measured_.description_digest != digest_of(description_.essence)) {
            throw InputError(fmt::format(
                "{}: {} {} has changed since this was measured; leave out "
                "engine.rtl.measurements",
                given_file_, has_other_sources ? "a source of" : "the description", description_.path));
        }
    }

    /// Throws if they are not there.
    const Sources& sources() const {
        if (!sources_) {
            sources_ = find_sources(description_.design);
        }
        return *sources_;
    }

    CheckedCore& core() {
        if (!core_) {
            core_.emplace(description_, sources());
        }
        return *core_;
    }

    bool has_whole_sample() const {
        return std::all_of(description_.curves.begin(), description_.curves.end(), [this](const auto& curve) {
            const auto& routines = curve.second.routines;
            return std::all_of(routines.begin(), routines.end(), [&](const auto& routine) {
                return measured_.sample.count({curve.first, routine.first}) > 0;
            });
        });
    }

    const Sample& sample() const {
        std::call_once(is_sampled_, [this] {
            if (!has_whole_sample()) {
                measured_.sample = sample_of(description_, sources());
            }
        });
        return measured_.sample;
    }

    void find_area(std::set<std::string>& warnings) {
        std::string obstacle = "engine.rtl.measurements has none";
        // With measurements given, each machine has the same area, whatever tools it has.
        if (!description_.stated_area && synthesises_ && given_file_.empty()) {
            const Synthesis synthesis = synthesise(description_.design, sources());
            measured_.area = synthesis.area;
            obstacle = synthesis.obstacle;
        }
        if (const auto& area = description_.stated_area ? description_.stated_area : measured_.area) {
            facts_.gates = ge::synthesised(area->gates);
            facts_.memory_bits = area->memory_bits;
        } else if (synthesises_) {
            warnings.insert(fmt::format("{}: the core's area is unknown, unless you state it as area.kge: {}",
                                        description_.path, obstacle));
        }
    }

    Description description_;
    std::string given_file_;
    bool synthesises_;
    EngineFacts facts_;
    std::array<Plan, kCurveNames.size() * kEcdsaOps.size() * 2> plans_;
    mutable std::optional<Sources> sources_;
    mutable Measurements measured_;
    mutable std::once_flag is_sampled_;
    std::mutex core_mutex_;
    std::optional<CheckedCore> core_;
};

}  // namespace
}  // namespace rtl

EngineType rtl_engine() {
    return {
        "rtl",
        "your own core in Verilog, simulated by Verilator",
        {path_key("core", "the core's description"),
         flag_key("synthesise", true, "find the core's area with Yosys, unless its description states one"),
         path_key("measurements",
                  "cycles and area from `obusim rtl measure`, with which a run needs neither the tools nor "
                  "the sources; empty: those in this machine's cache")},
        [](const KeyValues& values) {
            const auto& core = std::get<std::string>(values.at("core"));
            if (core.empty()) {
                throw InputError("the rtl engine needs a core; add --set engine.rtl.core=CORE.toml");
            }
            return std::make_unique<rtl::RtlEngine>(core, std::get<std::string>(values.at("measurements")),
                                                    std::get<bool>(values.at("synthesise")));
        }};
}

}  // namespace obu
