#include "models/engines/huang/huang_engine.h"

#include <algorithm>

#include "models/engines/huang/cost_model.h"
#include "models/engines/huang/measurements.h"
#include "models/engines/huang/stored_points.h"
#include "models/lib/files/files.h"

namespace obu {
namespace huang {
namespace {

constexpr std::uint64_t kRegisterBits = 258;
constexpr std::uint64_t kVectorTableBits = 32 * 9;
constexpr std::uint64_t kMemoryBits =
    kInstructionWords * 32 + kVectorTableBits +
    (kRegisterNames.size() + 2 * 3 * std::tuple_size_v<Table>)*kRegisterBits;

/// A DSP48E2 multiplies 26 by 17 unsigned bits, and a DSP48E1 24 by 17.
Estimate gates_of(double luts, double flip_flops, double multiplier_bits) {
    return luts * ge::kLut6 + flip_flops * ge::kFlipFlop + multiplier_bits * ge::kMultiplierBit;
}

/// Table VII and section V.C.
EngineFacts published_facts(const std::string& device) {
    EngineFacts facts;
    if (device == "kintex") {
        facts.clock_mhz = 120.2;
        facts.area = {{"Kintex UltraScale+ slices", 13'818}, {"Kintex UltraScale+ DSP blocks", 200}};
        facts.gates = gates_of(55'300, 16'000, 200 * 26 * 17);
        facts.published_power_mw = 1013;
    } else {
        facts.clock_mhz = 66.7;
        facts.area = {{"Virtex-7 slices", 14'264}, {"Virtex-7 DSP blocks", 256}};
        facts.gates = gates_of(57'100, 17'100, 256 * 24 * 17);
    }
    facts.has_sm2_signatures = true;
    facts.memory_bits = kMemoryBits;
    // An instruction, and one operand.
    facts.memory_bits_per_cycle = 32 + kRegisterBits;
    return facts;
}

class HuangEngine final : public Engine {
public:
    explicit HuangEngine(const KeyValues& keys)
        : facts_(published_facts(std::get<std::string>(keys.at("device")))),
          tables_(std::get<bool>(keys.at("keep_generator_table")) ? TablesBuilt::AllButGenerator
                                                                  : TablesBuilt::All) {
        const Issue issue = std::get<std::string>(keys.at("issue")) == "dual" ? Issue::Dual : Issue::Single;
        facts_.area_is_estimate = issue == Issue::Single;
        firmware_ = builtin_firmware(issue);
        const auto& file = std::get<std::string>(keys.at("programs"));
        facts_.curves = file.empty() ? std::vector(kCurves.begin(), kCurves.end())
                                     : load_user_programs(read_file(file), file, issue, firmware_);

        for (const CurveId id : facts_.curves) {
            contexts_[index(id)].emplace(firmware_, id);
        }
        const Moments inversion = sample_inversions(context(facts_.curves.front()));
        for (const CurveId id : facts_.curves) {
            cost_models_[index(id)].emplace(firmware_, context(id), tables_, inversion);
        }
    }

    const EngineFacts& facts() const override { return facts_; }

    JobRun execute(const EcJob& job) override { return run_job(firmware_, context(job.curve), tables_, job); }

    JobCost estimate(const EcJob& job) const override {
        return {cost_models_[index(job.curve)].value().estimate(job)};
    }

    std::optional<double> measure(std::string_view quantity, CurveId curve) override {
        return huang::measure(firmware_, context(curve), quantity);
    }

    std::unique_ptr<KeyTables> key_tables(unsigned points) const override {
        return std::make_unique<WindowTables>(*this, points);
    }

private:
    /// Keeps the start of each key's window table. A job works out the rest.
    class WindowTables final : public KeyTables {
    public:
        WindowTables(const HuangEngine& engine, unsigned points)
            : engine_(engine), points_(std::min<unsigned>(points, std::tuple_size_v<Table> - 1)) {}

        Shape shape() const override { return {points_, kStoredPointBytes}; }

        JobRun execute(const EcJob& job, Bytes& table) const override {
            auto multiples = points_in(table);
            const JobRun run =
                run_job(engine_.firmware_, engine_.context(job.curve), engine_.tables_, job, &multiples);
            multiples.resize(std::min<std::size_t>(multiples.size(), points_));
            table = stored_form(multiples);
            return run;
        }

        JobCost estimate(const EcJob& job, bool builds_table) const override {
            return {engine_.cost_models_[index(job.curve)].value().estimate(job, builds_table ? 0 : points_)};
        }

    private:
        const HuangEngine& engine_;
        unsigned points_;
    };

    static std::size_t index(CurveId id) { return static_cast<std::size_t>(id); }
    const CurveContext& context(CurveId id) const { return contexts_[index(id)].value(); }

    EngineFacts facts_;
    TablesBuilt tables_;
    Firmware firmware_;
    std::array<std::optional<CurveContext>, kCurveNames.size()> contexts_;
    std::array<std::optional<CostModel>, kCurveNames.size()> cost_models_;
};

}  // namespace
}  // namespace huang

EngineType huang_engine() {
    return {
        "huang",
        "Huang et al., LLP-ECCA: programmable, with a pipelined Barrett multiplier and four-bit windows",
        {choice_key("device", {"kintex", "virtex7"}, "the FPGA whose published clock and area apply"),
         choice_key("issue", {"dual", "single"}, "instructions a word: two, or one in the paper's baseline"),
         flag_key("keep_generator_table", true,
                  "the generator's table stays from job to job; a public key's is always built"),
         path_key("programs", "your own point_add, point_double or point_double_x4 programs")},
        [](const KeyValues& keys) { return std::make_unique<huang::HuangEngine>(keys); }};
}

}  // namespace obu
