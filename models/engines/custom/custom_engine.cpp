#include "models/engines/custom/custom_engine.h"

#include <algorithm>

#include "models/engines/support/cost_model.h"
#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {
namespace {

constexpr std::int64_t kMaxCycles = 100'000'000'000;

std::vector<KeySpec> custom_keys() {
    const std::vector<std::string> curves(kCurveNames.begin(), kCurveNames.end());
    return {
        integer_key("sign_cycles", 357'315, 1, kMaxCycles, "cycles", "mean time of a signature"),
        integer_key("verify_cycles", 454'208, 1, kMaxCycles, "cycles", "mean time of a verification"),
        integer_key("multiply_cycles", 0, 0, kMaxCycles, "cycles",
                    "mean time of k*P, for key agreement; 0: as a signature"),
        integer_key("multiply_add_cycles", 0, 0, kMaxCycles, "cycles",
                    "mean time of k*P + Q, for an implicit certificate; 0: as a verification"),
        integer_key("decompress_cycles", 0, 0, kMaxCycles, "cycles",
                    "mean time to decompress a key; 0: a sixth of a verification"),
        number_key("spread", 0, 0, 0.25, "", "standard deviation of a job's time, as a share of its mean"),
        integer_key("pipeline_interval", 0, 0, kMaxCycles, "cycles",
                    "least time between the starts of two jobs; 0: one job at a time"),
        number_key("clock_mhz", 50, 0.001, 10'000, "MHz", "the data sheet's clock"),
        choice_list_key("curves", {"p256", "p224", "brainpoolp256r1"}, curves,
                        "the curves that it has, all at the same speed"),
        number_key("area", 0, 0, 1e12, "", "logic area of one engine, in area_unit; 0: unknown"),
        text_key("area_unit", "", "what area counts, such as \"kGE\" or \"mm² in 28 nm\""),
        flag_key("area_is_estimate", false, "the area may be half or twice as large"),
        integer_key("memory_bits", 0, 0, std::int64_t{1} << 40, "bits", "memory of one engine"),
        number_key("activity", 1, 0.01, 10, "",
                   "how much of it switches in a busy cycle: 1 for a datapath, 0.3 for a processor"),
        number_key(
            "energy_nj_per_cycle", 0, 0, 1e6, "nJ",
            "energy of a busy cycle. In a pipeline it is that of all stages together, and a job is charged "
            "its interval; 0: what its area implies"),
    };
}

Cycles integer(const KeyValues& values, const std::string& name, Cycles if_zero = 0) {
    const Cycles given = std::get<std::int64_t>(values.at(name));
    return given != 0 ? given : if_zero;
}

EngineFacts facts_from(const KeyValues& values) {
    EngineFacts facts;
    const auto& curves = std::get<std::vector<std::string>>(values.at("curves"));
    for (std::size_t i = 0; i < kCurveNames.size(); ++i) {
        if (std::find(curves.begin(), curves.end(), kCurveNames[i]) != curves.end()) {
            facts.curves.push_back(static_cast<CurveId>(i));
        }
    }
    if (facts.curves.empty()) {
        throw InputError("engine.custom.curves is empty; name at least one curve");
    }
    if (const double area = std::get<double>(values.at("area")); area > 0) {
        const auto unit = trim(std::get<std::string>(values.at("area_unit")));
        if (unit.empty()) {
            throw InputError(
                "engine.custom.area has no unit; set engine.custom.area_unit, such as \"kGE in 28 nm\"");
        }
        facts.area = {{std::string(unit), area}};
    }
    if (const double energy = std::get<double>(values.at("energy_nj_per_cycle")); energy > 0) {
        facts.energy_nj_per_cycle = energy;
    }
    facts.area_is_estimate = std::get<bool>(values.at("area_is_estimate"));
    facts.activity = std::get<double>(values.at("activity"));
    facts.clock_mhz = std::get<double>(values.at("clock_mhz"));
    facts.memory_bits = integer(values, "memory_bits");
    facts.pipeline_interval = integer(values, "pipeline_interval");
    facts.timing_is_typed_in = true;
    return facts;
}

class CustomEngine final : public Engine {
public:
    explicit CustomEngine(const KeyValues& values)
        : facts_(facts_from(values)),
          sign_(integer(values, "sign_cycles")),
          verify_(integer(values, "verify_cycles")),
          multiply_(integer(values, "multiply_cycles", sign_)),
          multiply_add_(integer(values, "multiply_add_cycles", verify_)),
          decompress_(integer(values, "decompress_cycles", verify_ / 6)),
          spread_(std::get<double>(values.at("spread"))) {}

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override { return {openssl_backend().compute(job), estimate(job)}; }

    JobCost estimate(const EcJob& job) const override {
        const auto mean = static_cast<double>(mean_cycles(job.op));
        RandomStream random = job_stream(job);
        return {std::max<Cycles>(1, draw_cycles(random, mean, spread_ * mean * spread_ * mean))};
    }

private:
    Cycles mean_cycles(EcOp op) const {
        switch (op) {
            case EcOp::Sign:
            case EcOp::Sm2Sign:
                return sign_;
            case EcOp::Multiply:
                return multiply_;
            case EcOp::MultiplyAdd:
                return multiply_add_;
            case EcOp::Decompress:
                return decompress_;
            default:
                return verify_;
        }
    }

    EngineFacts facts_;
    Cycles sign_;
    Cycles verify_;
    Cycles multiply_;
    Cycles multiply_add_;
    Cycles decompress_;
    double spread_;
};

}  // namespace

EngineType custom_engine() {
    return {"custom", "typed-in timing, from a data sheet", custom_keys(),
            [](const KeyValues& values) { return std::make_unique<CustomEngine>(values); }};
}

}  // namespace obu
