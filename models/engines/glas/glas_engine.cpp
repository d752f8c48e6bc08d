#include "models/engines/glas/glas_engine.h"

#include "models/engines/glas/cost_model.h"
#include "models/engines/support/glas_pair.h"
#include "models/engines/support/per_curve.h"
#include "models/engines/support/random_jobs.h"

namespace obu {
namespace {

using namespace glas;

class GlasEngine final : public Engine {
public:
    explicit GlasEngine(Divider divider) : divider_(divider) {
        facts_.curves = {CurveId::P256, CurveId::P224, CurveId::BrainpoolP256r1, CurveId::Secp256k1,
                         CurveId::Sm2};
        facts_.clock_mhz = 50;
        facts_.area = {{"Virtex-5 LUT/FF pairs", 24637}};
        facts_.gates = facts_.area.front().amount * kGlasPair;
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override {
        Datapath datapath(curve_of(job.curve), divider_);
        const EcResult result = datapath.run(job);
        return {result, {datapath.cycles()}};
    }

    JobCost estimate(const EcJob& job) const override {
        return {models_.get(job.curve, divider_).estimate(job)};
    }

    std::optional<double> measure(std::string_view quantity, CurveId id) override {
        const Curve& curve = curve_of(id);
        RandomStream random(0, quantity);
        const auto point = [&] { return random_point(id, random); };
        const auto mean = [&](const auto& work) {
            constexpr int kSamples = 40;
            Datapath datapath(curve, divider_);
            for (int i = 0; i < kSamples; ++i) {
                work(datapath);
            }
            return static_cast<double>(datapath.cycles()) / kSamples;
        };
        for (const auto& [name, unit] :
             {std::pair{"add_cycles", Unit::Add}, {"sub_cycles", Unit::Sub}, {"mul_cycles", Unit::Mul}}) {
            if (quantity == name) {
                const Schedule one_step{{T1, unit, X1, X2}};
                return duration(curve.field_bits, {{&one_step, 0}});
            }
        }
        if (quantity == "div_cycles") {
            return sample_divisions(curve, divider_).mean();
        }
        if (quantity == "point_add_cycles") {
            return mean([&](Datapath& datapath) { datapath.add(curve.generator, point()); });
        }
        if (quantity == "point_double_cycles") {
            return mean([&](Datapath& datapath) { datapath.twice(point()); });
        }
        if (quantity == "ladder_step_cycles") {
            return mean([&](Datapath& datapath) { datapath.ladder_step(curve.generator, point()); });
        }
        if (quantity == "ladder_cycles") {
            return mean([&](Datapath& datapath) {
                datapath.multiply(random_full_length_scalar(id, random), curve.generator);
            });
        }
        if (quantity == "double_point_mul_cycles") {
            return mean([&](Datapath& datapath) {
                const U256 u1 = random_below(random, curve.order);
                const U256 u2 = random_below(random, curve.order);
                datapath.double_multiply(u1, u2, point());
            });
        }
        return std::nullopt;
    }

private:
    Divider divider_;
    EngineFacts facts_;
    PerCurve<CostModel> models_;
};

}  // namespace

EngineType glas_engine() {
    return {
        "glas",
        "Glas et al.: affine points on a bit-serial multiplier and a binary divider",
        {choice_key("divider", {"data_dependent", "fixed_1.5", "fixed_2"},
                    "a division's time: what the binary divider needs, or a fixed number of cycles a bit; "
                    "fixed_1.5 is the paper's estimate and fixed_2 its upper bound")},
        [](const KeyValues& values) {
            const auto& divider = std::get<std::string>(values.at("divider"));
            return std::make_unique<GlasEngine>(divider == "fixed_1.5" ? Divider::FixedAverage
                                                : divider == "fixed_2" ? Divider::FixedWorstCase
                                                                       : Divider::DataDependent);
        }};
}

}  // namespace obu
