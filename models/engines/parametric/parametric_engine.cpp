#include "models/engines/parametric/parametric_engine.h"

#include "models/engines/parametric/area.h"
#include "models/engines/parametric/comb_tables.h"

namespace obu {
namespace parametric {
namespace {

class ParametricEngine final : public Engine {
public:
    explicit ParametricEngine(const Design& design) : machine_{design} {
        facts_.curves = {CurveId::P256, CurveId::P224, CurveId::BrainpoolP256r1, CurveId::Secp256k1,
                         CurveId::Sm2};
        facts_.clock_mhz = 50;
        facts_.area = estimate_area(design);
        facts_.area_is_estimate = true;
        facts_.gates = estimate_gates(design);
        // A table's point is read once in a point addition, which takes hundreds of cycles.
        facts_.memory_bits_per_cycle = 1;
        facts_.memory_bits = table_bits(design);
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override {
        Datapath datapath(machine_.setup(job.curve));
        const EcResult result = datapath.run(job);
        return {result, {datapath.cycles()}};
    }

    JobCost estimate(const EcJob& job) const override {
        return {machine_.cost_model(job.curve).estimate(job)};
    }

    std::unique_ptr<KeyTables> key_tables(unsigned points) const override {
        return std::make_unique<CombTables>(machine_, points);
    }

private:
    Machine machine_;
    EngineFacts facts_;
};

Design design_from(const KeyValues& keys) {
    const auto count = [&keys](const char* name) {
        return static_cast<unsigned>(std::get<std::int64_t>(keys.at(name)));
    };
    return {std::get<std::string>(keys.at("coordinates")) == "projective", count("window_bits"),
            count("multiplier_bits"), count("multipliers")};
}

}  // namespace
}  // namespace parametric

EngineType parametric_engine() {
    using namespace parametric;
    return {
        "parametric",
        "Glas's unit with projective coordinates, windows and hardware multipliers to choose; its area is an "
        "estimate",
        {choice_key("coordinates", {"affine", "projective"},
                    "projective (Jacobian) ones trade divisions for products"),
         integer_key("window_bits", 1, 1, kMaxWindowBits, "bits",
                     "width of the sliding windows; 1 is the Montgomery ladder and Shamir's trick"),
         integer_choice_key("multiplier_bits", 1, {1, 8, 16, 32, 64}, "bits",
                            "the digit of a multiplier made of DSP blocks; 1 is the bit-serial multiplier"),
         integer_key("multipliers", 1, 1, kMaxMultipliers, "", "multipliers that can work at once")},
        [](const KeyValues& keys) { return std::make_unique<ParametricEngine>(design_from(keys)); }};
}

}  // namespace obu
