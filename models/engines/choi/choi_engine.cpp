#include "models/engines/choi/choi_engine.h"

#include "models/engines/choi/cost_model.h"
#include "models/engines/support/per_curve.h"
#include "models/lib/crypto/ccm_timing.h"

namespace obu {
namespace choi {
namespace {

class ChoiEngine final : public Engine {
public:
    explicit ChoiEngine(const KeyValues& keys)
        : host_word_cycles_(std::get<std::int64_t>(keys.at("host_word_cycles"))) {
        const auto synthesis_mhz = std::get<std::int64_t>(keys.at("synthesis_mhz"));
        facts_.curves = {CurveId::P256, CurveId::P224};
        // Tables VII and VIII.
        facts_.clock_mhz = static_cast<double>(synthesis_mhz);
        facts_.area = {{"kGE in 180 nm", synthesis_mhz == 100 ? 91.0 : 112.0}};
        facts_.gates = ge::synthesised(1e3 * facts_.area.front().amount);
        facts_.host = kSmallHost;
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override {
        const FirmwareRun run = run_firmware(logic_.get(job.curve), job);
        return {run.result, {run.module.cycles, run.host_words * host_word_cycles_}};
    }

    JobCost estimate(const EcJob& job) const override {
        return cost_models_.get(job.curve, host_word_cycles_).estimate(job);
    }

    std::optional<double> measure(std::string_view quantity, CurveId curve) override {
        const CurveLogic& logic = logic_.get(curve);
        const auto product_cycles = [](const Arithmetic& arithmetic) {
            return static_cast<double>(arithmetic.multiply(arithmetic.r_squared(), U256::of(1)).cycles);
        };
        if (quantity == "mul_cycles") {
            return product_cycles(logic.mod_p);
        }
        if (quantity == "mul_mod_n_cycles") {
            return product_cycles(logic.mod_n);
        }
        if (quantity == "inv_to_mul_ratio") {
            return sample_inversions(logic.mod_p).mean() / product_cycles(logic.mod_p);
        }
        return measure_aes(quantity);
    }

private:
    /// The chip's AES module is the OBU's cipher unit. Its figures are those of one more block of a message.
    std::optional<double> measure_aes(std::string_view quantity) const {
        constexpr std::size_t kBlockBytes = 16;
        const auto block_cycles = [](unsigned cores) {
            return static_cast<double>(ccm_cycles(2 * kBlockBytes, cores) - ccm_cycles(kBlockBytes, cores));
        };
        const double gbit_per_s_at_a_block_a_cycle = 8 * kBlockBytes * facts_.clock_mhz / 1e3;
        if (quantity == "aes_block_cycles") {
            return block_cycles(2);
        }
        if (quantity == "aes_throughput") {
            return gbit_per_s_at_a_block_a_cycle / block_cycles(2);
        }
        if (quantity == "aes_ccm_throughput") {
            return gbit_per_s_at_a_block_a_cycle / block_cycles(1);
        }
        return std::nullopt;
    }

    Cycles host_word_cycles_;
    EngineFacts facts_;
    PerCurve<CurveLogic> logic_;
    PerCurve<CostModel> cost_models_;
};

}  // namespace
}  // namespace choi

EngineType choi_engine() {
    return {"choi",
            "Choi et al.: affine points on a 32-bit Montgomery multiplier and a fast binary inverter",
            {integer_choice_key(
                 "synthesis_mhz", 100, {100, 200}, "MHz",
                 "the build whose published clock and area apply; only the first was made as a chip"),
             integer_key("host_word_cycles", 4, 0, 10'000, "cycles",
                         "what the host takes to move or compare one 32-bit word")},
            [](const KeyValues& keys) { return std::make_unique<choi::ChoiEngine>(keys); }};
}

}  // namespace obu
