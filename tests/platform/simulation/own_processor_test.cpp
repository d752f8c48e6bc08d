// A processor from outside the project. Only the test's own tools are not from the public headers.

#include <gmock/gmock.h>

#include <fstream>

#include "obusim/errors.h"
#include "obusim/obu.h"
#include "obusim/parts.h"
#include "obusim/processor.h"
#include "obusim/simulation.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// One accumulator, and no interrupts. A word is an operation, an address and a byte; the registers lie at
/// 80 in its memory. A load or store takes `access_cycles`, and anything else one.
class Accumulator final : public Processor {
public:
    enum Operation { kWait = 1, kLoad, kStore, kStoreByte, kJumpUnless };

    Accumulator(Program program, unsigned access_cycles)
        : Processor(1), program_(std::move(program)), access_cycles_(access_cycles) {}

    Stop run(std::uint64_t limit, bool /*interrupt*/, ProcessorPorts& ports) override {
        while (slot() < limit) {
            const std::uint32_t word = program_.words.at(pc_);
            const auto port = static_cast<std::uint8_t>((word >> 8) - 0x80);
            const auto byte = static_cast<std::uint8_t>(word);
            advance(slot() + 1, pc_++);
            bool may_run_on = true;
            switch (word >> 16) {
                case kWait:
                    ++waits_;
                    return Stop::Wait;
                case kLoad:
                    may_run_on = ports.input(port, value_);
                    break;
                case kStore:
                case kStoreByte:
                    may_run_on = ports.output(port, word >> 16 == kStore ? value_ : byte, false);
                    break;
                case kJumpUnless:
                    pc_ = value_ != byte ? (word >> 8) & 0xFF : pc_;
                    continue;
                default:
                    return Stop::Fault;
            }
            advance(slot() + access_cycles_ - 1, last_address());
            if (!may_run_on) {
                break;
            }
        }
        return Stop::None;
    }

    Interrupts interrupts() const override { return {}; }
    void sample_interrupt() override {}
    void reset() override { pc_ = value_ = 0; }
    std::string fault() const override { return "no such operation"; }
    CodeAddress next_address() const override { return pc_; }
    std::string location(CodeAddress address) const override { return "word " + std::to_string(address); }
    std::string disassemble(CodeAddress address) const override {
        return std::to_string(program_.words[address]);
    }
    std::vector<Register> registers() const override { return {{"a", std::to_string(value_)}}; }
    std::optional<CodeAddress> find_write(std::uint8_t /*port*/, std::uint8_t /*value*/) const override {
        return std::nullopt;
    }
    void add_figures(PartFigures& figures) const override { figures["controller.waits"] = waits_; }

private:
    Program program_;
    unsigned access_cycles_;
    CodeAddress pc_ = 0;
    unsigned waits_ = 0;
    std::uint8_t value_ = 0;
};

ProcessorType accumulator_type() {
    ProcessorType type;
    type.name = "accumulator";
    type.description = "A .acc file has a hex word a line.";
    type.extensions = {".acc"};
    type.keys = {integer_key("access_cycles", 1, 1, 8, "", "Of a load or a store."),
                 integer_key("rom_words", 64, 1, 256, "", "Size of the ROM.")};
    type.facts = [](const KeyValues& values) {
        const auto words = static_cast<std::uint64_t>(std::get<std::int64_t>(values.at("rom_words")));
        return ProcessorFacts{{{"rom", 24 * words}}, {{"Virtex-5 LUT/FF pairs", 77}}, 0.5};
    };
    type.load = [](const std::string& path, const KeyValues&) {
        Program program{path};
        std::ifstream file(path);
        for (std::uint32_t word = 0; file >> std::hex >> word;) {
            program.words.push_back(word);
        }
        return program;
    };
    type.create = [](const Program& program, const KeyValues& values) {
        return std::make_unique<Accumulator>(program, std::get<std::int64_t>(values.at("access_cycles")));
    };
    return type;
}

// It waits for each step of a message with a new, compressed certificate.
constexpr std::string_view kVerifier =
    "10000 29000 29100 38800\n"  // take the arrival, and select its slot
    "48101 10000 29000\n"        // look up
    "48102 10000 29000\n"        // hash
    "48103 10000 29000\n"        // hash the certificate
    "48211 10000 29000\n"        // check it
    "48212 10000 29000\n"        // unpack its key
    "48210 10000 29000\n"        // verify
    "29200 51A00\n"              // on any status but 00, go to the last line
    "48301 500FF\n"              // pass
    "48310 500FF\n";             // reject

class OwnProcessor : public testing::Test {
protected:
    Config config(std::string_view firmware, std::vector<std::string> assignments = {}) const {
        Parts parts = builtin_parts();
        parts.processors.push_back(accumulator_type());
        const auto script = folder_.write("two.csv", "time_ms,sender,fault\n1,a,\n50,b,forged_signature\n");
        assignments.push_back("traffic.file=" + script.string());
        assignments.push_back("controller.firmware=" + folder_.write("toy.ACC", firmware).string());
        return load_config({"script"}, assignments, parts);
    }

private:
    test::TemporaryFolder folder_;
};

TEST_F(OwnProcessor, VerifiesMessagesInItsOwnCyclesAndBringsItsCosts) {
    SimulationOptions options;
    options.requirements = {"rx.verified==1",         "controller.waits==15",
                            "rx.rejected==1",         "area.blocks.controller==0.539",
                            "area.memories.rom==768", "energy.blocks_mj.controller>0"};
    Simulation simulation(config(kVerifier, {"controller.access_cycles=3", "controller.rom_words=32"}),
                          options);
    SimTime work{};
    simulation.probes().activity.connect([&work](const Activity& span) {
        work += span.block == Block::Controller ? span.end - span.start : SimTime{};
    });

    const SimulationResult result = simulation.run();

    EXPECT_THAT(result.results.failed_requirements, testing::IsEmpty());
    EXPECT_THAT(result.results.json, testing::Not(HasSubstr("scratchpad")));
    // A message takes 17 accesses, 7 waits and 2 jumps; and one wait comes first.
    EXPECT_EQ(work, (2 * (17 * 3 + 7 + 2) + 1) * std::chrono::nanoseconds(20));
}

TEST_F(OwnProcessor, RunsInAnObuThatTheCallerDrives) {
    ObuParams params;
    const EngineType engine = builtin_engines().front();
    params.engines.engine = engine.create(default_values(engine.keys));
    params.controller.processor = accumulator_type();
    params.controller.options["access_cycles"] = std::int64_t{5};
    // Waits, takes the event, selects its slot, and skips the message.
    params.controller.program.words = {0x10000, 0x29000, 0x29100, 0x38800, 0x48322, 0x500FF};
    Obu obu("obu", params);
    std::vector<Verdict> verdicts;
    obu.probes().verdict.connect([&verdicts](const Verdict& verdict) { verdicts.push_back(verdict); });

    for (const MessageId id : {1, 2}) {
        obu.receive(id, Bytes(10));
        sc_core::sc_start(1, sc_core::SC_MS);
    }

    ASSERT_EQ(verdicts.size(), 2U);
    EXPECT_EQ(verdicts[1].outcome, Outcome::Skipped);
    EXPECT_EQ(verdicts[1].stages[static_cast<std::size_t>(Stage::Firmware)],
              3 * 5 * std::chrono::nanoseconds(20));
}

TEST_F(OwnProcessor, HasItsMistakesNamedByItsOwnLocations) {
    Simulation simulation(config("10000 29000 3A000"), {});
    EXPECT_THAT(
        [&] { simulation.run(); },
        ThrowsMessage<SimulationError>(HasSubstr("word 2: write to read-only register SLOT_KIND at 1.0")));
}

TEST_F(OwnProcessor, HasItsLeaksFound) {
    Simulation simulation(config("10000 29000 29100 38800 2A000 500FF"), {});
    EXPECT_THAT(simulation.run().warnings,
                testing::ElementsAre(testing::ContainsRegex("^word 4: .*slots 0 to 1 have no verdict")));
}

TEST_F(OwnProcessor, TakesThePlaceOfThePicoBlazeInTheConfig) {
    const Config own = config(kVerifier, {"controller.program_words=1024"});
    EXPECT_EQ(own.values().count("controller.rom_words"), 1U);
    EXPECT_EQ(own.values().count("controller.program_words"), 0U);
    EXPECT_THAT(own.warnings,
                testing::ElementsAre(HasSubstr("no effect without firmware for the PicoBlaze")));
}

TEST_F(OwnProcessor, MayNotTakeAnotherProcessorsKey) {
    Parts parts = builtin_parts();
    parts.processors.push_back(accumulator_type());
    parts.processors.back().keys[0].name = "program_words";
    EXPECT_THAT([&] { load_config({}, {}, parts); },
                ThrowsMessage<InputError>(HasSubstr("controller.program_words, which is taken")));
}

}  // namespace
}  // namespace obu
