#include "models/engines/lattice/lattice_engine.h"

#include <algorithm>
#include <map>

#include "models/engines/lattice/cost_model.h"
#include "models/lib/crypto/schemes/lattice.h"

namespace obu::lattice {
namespace {

class LatticeEngine final : public Engine {
public:
    LatticeEngine(const Design& design, const Workload& workload) : design_(design) {
        const unsigned bits = coefficient_bits(workload);
        std::uint64_t coefficients = 0;
        facts_.memory_bits_per_cycle = 0;
        for (const Scheme* scheme : workload.schemes) {
            const CostModel& model =
                models_.try_emplace(scheme, design, *scheme, workload.signs).first->second;
            const TaskRun& check = model.verification();
            coefficients =
                std::max({coefficients, check.coefficients_held, model.signature().coefficients_held});
            facts_.memory_bits_per_cycle =
                std::max(facts_.memory_bits_per_cycle, static_cast<double>(bits * check.coefficients_moved) /
                                                           static_cast<double>(check.cycles));
        }
        facts_.clock_mhz = kDefaultClockMhz;
        facts_.gates = logic_of(design, workload);
        facts_.memory_bits = bits * coefficients + buffer_bits(workload);
    }

    const EngineFacts& facts() const override { return facts_; }

    bool takes(const Scheme& scheme, Operation operation) const override {
        const auto model = models_.find(&scheme);
        return model != models_.end() &&
               (operation == Operation::Verify ||
                (operation == Operation::Sign && model->second.signature().result.ok));
    }

    Run run(const Job& job) override {
        TaskRun done = run_task(design_, {job});
        return {std::move(done.result), {done.cycles}};
    }

    JobCost price(const Job& job) const override { return {models_.at(job.scheme).price(job)}; }

private:
    Design design_;
    EngineFacts facts_;
    std::map<const Scheme*, CostModel> models_;
};

class FalconSigner final : public Engine {
public:
    explicit FalconSigner(Cycles cycles) : cycles_(cycles) {
        facts_.clock_mhz = kDefaultClockMhz;
        facts_.timing_is_typed_in = true;
        // Schmid et al.'s abstract gives the core for Falcon-1024. Its logic is taken whole, and half of its
        // 37 block RAMs, as the polynomials are half as long.
        facts_.gates = 45'223 * ge::kLut6 + 41'370 * ge::kFlipFlop + 182 * 26 * 17 * ge::kMultiplierBit;
        facts_.memory_bits = 37 * 36 * 1024 / 2;
    }

    const EngineFacts& facts() const override { return facts_; }

    bool takes(const Scheme& scheme, Operation operation) const override {
        return operation == Operation::Sign && is_lattice(scheme) && !has_real_signing(scheme);
    }

    Run run(const Job& job) override { return {{}, price(job)}; }
    JobCost price(const Job& /*job*/) const override { return {cycles_}; }

private:
    Cycles cycles_;
    EngineFacts facts_;
};

}  // namespace

std::vector<KeySpec> design_keys() {
    const Design usual;
    return {
        integer_choice_key("butterflies", usual.butterflies, {1, 2, 4, 8, 16, 32}, "",
                           "Butterfly units. Each also does one pointwise product a cycle."),
        integer_choice_key("merged_layers", usual.merged_layers, {1, 2, 4}, "",
                           "How many of them stand one behind another, and so the layers of a transform that "
                           "one pass over the memory does."),
        integer_choice_key("word_coefficients", usual.word_coefficients, {1, 2, 4, 8, 16, 32}, "",
                           "Coefficients in a word of the polynomial memory. No unit moves more than a word "
                           "a cycle on a port."),
        integer_key("memory_ports", usual.memory_ports, 1, 3, "",
                    "Words that a unit can read in a cycle. A product that is added to a sum reads three."),
        integer_key("keccak_cores", usual.keccak_cores, 1, 4, "", "Keccak cores, each with its sampler."),
        integer_choice_key("keccak_rounds", usual.keccak_rounds, {1, 2, 3, 4}, "",
                           "Rounds a cycle, of a permutation's 24."),
        integer_key("sampler_bits", usual.sampler_bits, 8, 512, "bits",
                    "What a sampler takes from its core in a cycle."),
        integer_key("operand_bits", usual.operand_bits, 8, 512, "bits",
                    "What is read of key or signature in a cycle."),
        choice_key("matrix", {"streamed", "stored"},
                   "ML-DSA's matrix goes straight from the samplers to the butterflies each time, or is kept "
                   "in memory for the job."),
        flag_key("overlap", usual.overlaps,
                 "The units work at the same time. Otherwise one step follows another."),
    };
}

Design design_from(const KeyValues& values) {
    const auto number = [&values](const char* name) {
        return static_cast<unsigned>(std::get<std::int64_t>(values.at(name)));
    };
    return {number("butterflies"),
            number("merged_layers"),
            number("word_coefficients"),
            number("memory_ports"),
            number("keccak_cores"),
            number("keccak_rounds"),
            number("sampler_bits"),
            number("operand_bits"),
            std::get<std::string>(values.at("matrix")) == "stored",
            std::get<bool>(values.at("overlap"))};
}

std::unique_ptr<Engine> make_engine(const Design& design, const Workload& workload) {
    return std::make_unique<LatticeEngine>(design, workload);
}

std::unique_ptr<Engine> make_falcon_signer(Cycles cycles) {
    return std::make_unique<FalconSigner>(cycles);
}

}  // namespace obu::lattice
