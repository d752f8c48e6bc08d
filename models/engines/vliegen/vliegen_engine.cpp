#include "models/engines/vliegen/vliegen_engine.h"

#include "models/engines/vliegen/host.h"
#include "models/lib/crypto/signature_math.h"

namespace obu {
namespace vliegen {
namespace {

constexpr std::array kOps{EcOp::Sign, EcOp::Verify, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Decompress};

/// Table II, for an XC2VP30.
struct Build {
    double clock_mhz;
    double slices;
    double multipliers;
    double block_rams;
};

EngineFacts published_facts(unsigned word_bits) {
    const Build build = word_bits == 16   ? Build{108.20, 1832, 2, 9}
                        : word_bits == 32 ? Build{68.17, 2085, 7, 9}
                                          : Build{25.51, 2817, 26, 10};
    EngineFacts facts;
    facts.curves = {CurveId::P256, CurveId::BrainpoolP256r1, CurveId::Secp256k1, CurveId::Sm2};
    facts.clock_mhz = build.clock_mhz;
    facts.area = {{"Virtex-II Pro slices", build.slices},
                  {"Virtex-II Pro MULT18X18 blocks", build.multipliers},
                  {"Virtex-II Pro RAMB16 blocks", build.block_rams}};
    facts.memory_bits = kMemoryWords * 32 + kMemoryWords * (256 + word_bits);
    // A slice has two LUTs and two flip-flops, of which four fifths and two fifths are assumed to be in use.
    // A MULT18X18 multiplies 17 by 17 unsigned bits.
    facts.gates = build.slices * (1.6 * ge::kLut4 + 0.8 * ge::kFlipFlop) +
                  build.multipliers * 17 * 17 * ge::kMultiplierBit;
    facts.memory_bits_per_cycle = word_bits;
    facts.host = kSmallHost;
    return facts;
}

class VliegenEngine final : public Engine {
public:
    explicit VliegenEngine(const Params& params)
        : params_(params), facts_(published_facts(params.word_bits)) {
        const U256 one = U256::of(1);
        for (const CurveId id : facts_.curves) {
            const CurveConstants& curve = constants_[index(id)].emplace(id, params.word_bits);
            const Point& g = curve.curve.generator;
            for (const EcOp op : kOps) {
                const EcJob any{op, id, one, one, one, one, one, g, g};
                costs_[index(id)][index(op)] =
                    run_job(params_, curve, any, Processor::Arithmetic::Skipped).cost;
            }
        }
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override {
        return run_job(params_, constants_[index(job.curve)].value(), job);
    }

    JobCost estimate(const EcJob& job) const override {
        return operands_in_range(job) ? costs_[index(job.curve)].at(index(job.op))
                                      : range_check_cost(params_, job.op);
    }

    std::optional<double> measure(std::string_view quantity, CurveId curve) override {
        return vliegen::measure(params_, constants_[index(curve)].value(), quantity);
    }

private:
    template <typename Enum>
    static std::size_t index(Enum value) {
        return static_cast<std::size_t>(value);
    }

    Params params_;
    EngineFacts facts_;
    std::array<std::optional<CurveConstants>, kCurveNames.size()> constants_;
    std::array<std::array<JobCost, kOps.size()>, kCurveNames.size()> costs_{};
};

}  // namespace
}  // namespace vliegen

EngineType vliegen_engine() {
    return {
        "vliegen",
        "Vliegen et al.: a compact microcoded processor with a constant-time Montgomery ladder",
        {integer_choice_key("word_bits", 32, {16, 32, 64}, "bits", "width of the multiplier and the adder"),
         integer_key("host_word_cycles", 4, 0, 10'000, "cycles",
                     "what the host takes to move or compare one 32-bit word")},
        [](const KeyValues& keys) {
            return std::make_unique<vliegen::VliegenEngine>(
                vliegen::Params{static_cast<unsigned>(std::get<std::int64_t>(keys.at("word_bits"))),
                                static_cast<Cycles>(std::get<std::int64_t>(keys.at("host_word_cycles")))});
        }};
}

}  // namespace obu
