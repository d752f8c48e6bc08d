#include "ladder_engine.h"

namespace {

constexpr obu::Cycles kBits = 256;
/// One addition and one doubling.
constexpr obu::Cycles kProductsPerLadderStep = 16;
/// An inverse or a square root, by squaring and multiplying.
constexpr obu::Cycles kProductsPerPower = kBits * 3 / 2;

obu::Cycles products(obu::EcOp op) {
    constexpr obu::Cycles ladder = kBits * kProductsPerLadderStep + kProductsPerPower;
    switch (op) {
        case obu::EcOp::Decompress:
            return kProductsPerPower;
        case obu::EcOp::Sign:
            return ladder + kProductsPerPower;
        case obu::EcOp::Verify:
            return 2 * ladder + kProductsPerPower;
        default:
            return ladder;
    }
}

class LadderEngine final : public obu::Engine {
public:
    explicit LadderEngine(obu::Cycles digit_bits) : cycles_per_product_(kBits / digit_bits) {
        facts_.curves = {obu::CurveId::P256, obu::CurveId::BrainpoolP256r1};
        facts_.clock_mhz = 100;
        facts_.timing_is_typed_in = true;
    }

    const obu::EngineFacts& facts() const override { return facts_; }

    /// A full model would run its own datapath here, and count the cycles.
    obu::JobRun execute(const obu::EcJob& job) override {
        return {obu::openssl_backend().compute(job), estimate(job)};
    }

    obu::JobCost estimate(const obu::EcJob& job) const override {
        return {products(job.op) * cycles_per_product_};
    }

private:
    obu::EngineFacts facts_;
    obu::Cycles cycles_per_product_;
};

}  // namespace

obu::EngineType ladder_engine() {
    return {
        "ladder",
        "a Montgomery ladder on one digit-serial multiplier",
        {obu::integer_choice_key("digit_bits", 16, {8, 16, 32}, "bits", "what the multiplier takes a cycle")},
        [](const obu::KeyValues& values) {
            return std::make_unique<LadderEngine>(std::get<std::int64_t>(values.at("digit_bits")));
        }};
}
