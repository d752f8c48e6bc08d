#include "models/engines/wolkerstorfer/wolkerstorfer_engine.h"

#include <algorithm>
#include <cmath>

#include "models/engines/support/cost_model.h"
#include "models/engines/support/double_and_add.h"
#include "models/engines/support/per_curve.h"
#include "models/engines/wolkerstorfer/host.h"
#include "models/lib/crypto/signature_math.h"

namespace obu {
namespace wolkerstorfer {
namespace {

struct Params {
    unsigned digit_bits;
    double host_clock_mhz;
    Cycles host_multiply_cycles;
    Cycles host_inversion_cycles;
    double link_access_ns;
};

/// The host's default timing is a Pentium II's, so its size is that of such a core, with 32 KiB of cache.
constexpr HostCircuit kPersonalComputer{ge::assumed(1'400'000), 8 * 32'768};

JobRun run_job(const Params& params, const EcJob& job) {
    Host host(params.digit_bits);
    const EcResult result = host.run(job);
    const HostWork& work = host.work();
    const double link_us = static_cast<double>(work.link_accesses) * params.link_access_ns / 1e3;
    return {result,
            {host.card_cycles(), work.multiplications * params.host_multiply_cycles +
                                     work.inversions * params.host_inversion_cycles +
                                     std::llround(link_us * params.host_clock_mhz)}};
}

Cycles multiplication_cycles(unsigned digit_bits, const U256& k) {
    Host host(digit_bits);
    host.multiply(k, curve_of(CurveId::C2tnb191v1).generator);
    return host.card_cycles();
}

/// Nothing takes a time that depends on a point, so it is exact wherever it knows the scalar.
class CostModel {
public:
    CostModel(const Curve& curve, const Params& params) {
        const auto cycles_for = [&](std::uint64_t k) {
            return multiplication_cycles(params.digit_bits, U256::of(k));
        };
        doubling_ = cycles_for(2) - cycles_for(1);
        addition_ = cycles_for(3) - cycles_for(2);
        for (const EcJob& job : shortest_jobs(curve.id)) {
            shortest_[static_cast<std::size_t>(job.op)] = run_job(params, job).cost;
        }
    }

    JobCost estimate(const EcJob& job) const {
        if (!operands_in_range(job)) {
            return {};
        }
        RandomStream random = job_stream(job);
        const auto [doublings, additions] = double_and_add_steps(job, random);
        JobCost cost = shortest_.at(static_cast<std::size_t>(job.op));
        cost.cycles += doublings * doubling_ + additions * addition_;
        return cost;
    }

private:
    std::array<JobCost, kEcdsaOps.size()> shortest_;
    /// What one more bit in the scalar adds, and one more that is set.
    Cycles doubling_;
    Cycles addition_;
};

std::optional<double> count_operations(std::string_view quantity) {
    for (const auto& [prefix, routine] :
         {std::pair{"point_double_", &microprogram().doubling}, {"point_add_", &microprogram().addition}}) {
        for (const auto& kind : {std::pair{"additions", Operation::Add},
                                 {"squarings", Operation::Square},
                                 {"multiplications", Operation::Multiply}}) {
            if (quantity == std::string(prefix) + kind.first) {
                return std::count_if(routine->begin(), routine->end(), [&kind](const MicroWord& word) {
                    return word.operation == kind.second;
                });
            }
        }
    }
    return std::nullopt;
}

class WolkerstorferEngine final : public Engine {
public:
    explicit WolkerstorferEngine(const Params& params) : params_(params) {
        facts_.curves = {CurveId::C2tnb191v1};
        facts_.host_clock_mhz = params.host_clock_mhz;
        facts_.memory_bits = kRegisterCount * kFieldBits + kRomWords * kRomWordBits;
        // Table 2.
        facts_.clock_mhz = 66;
        facts_.area = {{"Spartan-II LUTs", params.digit_bits == 8    ? 2563.0
                                           : params.digit_bits == 16 ? 6454.0
                                                                     : 9881.0}};
        // The paper counts no flip-flops: three registers of the field's width, and some for control.
        facts_.gates = facts_.area.front().amount * ge::kLut4 + (3 * kFieldBits + 27) * ge::kFlipFlop;
        // A product reads an operand once in its cycles.
        facts_.memory_bits_per_cycle = kRomWordBits + params.digit_bits;
        facts_.host = kPersonalComputer;
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override { return run_job(params_, job); }

    JobCost estimate(const EcJob& job) const override {
        return cost_model_.get(job.curve, params_).estimate(job);
    }

    std::optional<double> measure(std::string_view quantity, CurveId /*curve*/) override {
        if (quantity == "mul_cycles") {
            Card card(params_.digit_bits);
            card.execute({Operation::Multiply, A});
            return card.cycles();
        }
        if (quantity == "point_mul_cycles") {
            return mean_for_191_bit_scalars();
        }
        return count_operations(quantity);
    }

private:
    /// The paper's totals fit scalars that fill the register. Nearly all of them exceed n, so no job has one.
    double mean_for_191_bit_scalars() const {
        constexpr int kSamples = 200;
        constexpr U256 kTopBit{{0, 0, 1ULL << (kFieldBits - 1) % 64, 0}};
        RandomStream random(0, "191-bit scalars");
        Moments cycles;
        for (int i = 0; i < kSamples; ++i) {
            cycles.add(multiplication_cycles(params_.digit_bits, random_below(random, kTopBit) | kTopBit));
        }
        return cycles.mean();
    }

    Params params_;
    EngineFacts facts_;
    PerCurve<CostModel> cost_model_;
};

}  // namespace
}  // namespace wolkerstorfer

EngineType wolkerstorfer_engine() {
    return {"wolkerstorfer",
            "Wolkerstorfer and Bauer: a PCI card with a digit-serial multiplier for GF(2^191)",
            {integer_choice_key("digit_bits", 8, {8, 16, 32}, "bits", "what the multiplier takes in a cycle"),
             number_key("host_clock_mhz", 400, 1, 10'000, "MHz", "the clock of the card's host"),
             integer_key("host_multiply_cycles", 460, 0, 1'000'000, "host cycles",
                         "a product or square in software, modulo n or in the field"),
             integer_key("host_inversion_cycles", 36'800, 0, 100'000'000, "host cycles",
                         "an inversion in software, modulo n or in the field"),
             number_key("link_access_ns", 300, 0, 1'000'000, "ns", "one read or write of a byte over PCI")},
            [](const KeyValues& keys) {
                const auto integer = [&keys](const char* name) {
                    return std::get<std::int64_t>(keys.at(name));
                };
                return std::make_unique<wolkerstorfer::WolkerstorferEngine>(wolkerstorfer::Params{
                    static_cast<unsigned>(integer("digit_bits")), std::get<double>(keys.at("host_clock_mhz")),
                    static_cast<Cycles>(integer("host_multiply_cycles")),
                    static_cast<Cycles>(integer("host_inversion_cycles")),
                    std::get<double>(keys.at("link_access_ns"))});
            }};
}

}  // namespace obu
