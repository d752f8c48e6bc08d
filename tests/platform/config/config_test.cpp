#include "obusim/config.h"

#include <gmock/gmock.h>

#include <set>

#include "models/lib/files/toml_limits.h"
#include "obusim/engine.h"
#include "obusim/errors.h"
#include "obusim/random.h"
#include "platform/config/keys/keys.h"
#include "platform/config/layer.h"
#include "platform/config/presets.h"
#include "platform/config/printing.h"
#include "platform/config/settings.h"

namespace obu {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

class DataSheet : public Engine {
public:
    DataSheet(double clock_mhz, std::vector<CurveId> curves) {
        facts_.clock_mhz = clock_mhz;
        facts_.curves = std::move(curves);
    }
    const EngineFacts& facts() const override { return facts_; }
    JobRun execute(const EcJob&) override { return {}; }
    JobCost estimate(const EcJob&) const override { return {}; }

private:
    EngineFacts facts_;
};

Parts test_parts() {
    const auto slow = [](const KeyValues&) {
        return std::make_unique<DataSheet>(50, std::vector{CurveId::P256, CurveId::P224});
    };
    const auto fast = [](const KeyValues& options) {
        return std::make_unique<DataSheet>(std::get<std::int64_t>(options.at("width")) == 16 ? 300 : 200,
                                           std::vector{CurveId::P256, CurveId::Sm2});
    };
    auto parts = builtin_parts();
    parts.engines = {{"slow", "", {choice_key("divider", {"exact", "1.5", "15"}, "")}, slow},
                     {"fast", "", {integer_choice_key("width", 32, {16, 32}, "bits", "")}, fast}};
    return parts;
}

/// The files are called 1.toml, 2.toml and so on.
Config resolve(const Texts& files, const Texts& assignments = {}) {
    std::vector<Layer> layers;
    for (const auto& text : files) {
        const auto name = std::to_string(layers.size() + 1) + ".toml";
        layers.push_back({Layer::Kind::File, "/folder", parse_toml(text, name)});
    }
    layers.push_back(command_line_layer(assignments));
    return resolve_config(layers, test_parts());
}

std::string refusal(const Texts& files, const Texts& assignments = {}) {
    try {
        resolve(files, assignments);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Config, DefaultsAreThePapersObu) {
    const auto config = load_config({}, {}, builtin_engines());
    const auto& obu = config.settings->obu;
    EXPECT_EQ(config.values().at("engine.type"), KeyValue(std::string("glas")));
    EXPECT_EQ(obu.engines.clock_mhz, 50);
    EXPECT_EQ(obu.cache_entries, 81U);
    EXPECT_FALSE(obu.signing_engine);
    EXPECT_EQ(config.settings->run.duration, std::chrono::seconds(60));
    EXPECT_THAT(config.warnings, IsEmpty());
}

TEST(Config, LaterLayersOverrideEarlierOnesAndSetOverridesAll) {
    const auto obu = resolve({"cache.entries = 1\nqueue.depth = 1\nengine.count = 3",
                              "cache.entries = 2\nqueue.depth = 2"},
                             {"queue.depth=9", "queue.depth=4"})
                         .settings->obu;
    EXPECT_EQ(obu.engines.count, 3U);
    EXPECT_EQ(obu.cache_entries, 2U);
    EXPECT_EQ(obu.firmware.queue_depth, 4U);
}

TEST(Config, EveryWayOfWritingAFileGivesTheSameValues) {
    const auto clean = resolve({"[cache]\nentries = 10\n[security]\ncurve = \"p224\"\n"}).values();
    EXPECT_EQ(clean.at("cache.entries"), KeyValue(std::int64_t{10}));
    for (const auto* text : {"\xEF\xBB\xBF[cache]\r\nentries = 10\r\n\r\n[security]\r\ncurve = \"p224\"",
                             "\"cache.entries\" = 10.0\n'security.curve' = 'P-224'",
                             "cache = {entries = 1e1}\n[Security]\n  CURVE=\" P224 \"  # note",
                             "cache.entries = \"10\"\nsecurity.curve = \"p224\"\n[queue]"}) {
        EXPECT_EQ(resolve({text}).values(), clean) << text;
    }
    for (const auto* entries : {"cache.entries=10.0", " Cache.Entries = +10 ", "cache.entries=0xA",
                                "cache.entries=010", "\"cache.entries\"='1_0'"}) {
        EXPECT_EQ(resolve({}, {entries, "security.curve=\"P224\""}).values(), clean) << entries;
    }
}

TEST(Config, ChoicesThatAreNumbersAreComparedAsNumbers) {
    const auto divider = [](const std::string& value) {
        return std::get<std::string>(
            resolve({"engine.slow.divider = " + value}).values().at("engine.slow.divider"));
    };
    EXPECT_EQ(divider("1.50"), "1.5");
    EXPECT_EQ(divider("15.0"), "15");
}

TEST(Config, ASeedKeepsAllItsBits) {
    EXPECT_EQ(resolve({}, {"run.seed=9223372036854775807"}).settings->obu.seed, 0x7FFF'FFFF'FFFF'FFFFU);
    EXPECT_THAT(refusal({}, {"run.seed=9223372036854775808"}), HasSubstr("0 to 2^63 - 1"));
}

TEST(Config, PathsAreRelativeToTheirFileAndOnePathStandsForAList) {
    const auto anchors = [](const Texts& files, const Texts& assignments) {
        return resolve(files, assignments).settings->traffic.trust_anchors;
    };
    EXPECT_THAT(anchors({"security.trust_anchors = './a b.oer'"}, {}), ElementsAre("/folder/a b.oer"));
    EXPECT_THAT(anchors({"security.trust_anchors = ['../a', '/b']"}, {}), ElementsAre("/a", "/b"));
    EXPECT_THAT(anchors({}, {"security.trust_anchors=[/a, \"/b,c\"]"}), ElementsAre("/a", "/b,c"));
    EXPECT_THAT(anchors({}, {"security.trust_anchors=a,b"}),
                ElementsAre(std::filesystem::current_path() / "a,b"));
    EXPECT_THAT(anchors({"security.trust_anchors = 'a'"}, {"security.trust_anchors="}), IsEmpty());
}

TEST(Config, AListOfChecksSwitchesOffTheOthers) {
    const auto firmware = resolve({}, {"security.checks=Replay, validity"}).settings->obu.firmware;
    EXPECT_TRUE(firmware.check_replay && firmware.check_validity);
    EXPECT_FALSE(firmware.check_permissions || firmware.check_freshness);
    EXPECT_FALSE(resolve({}, {"security.checks=none"}).settings->obu.firmware.check_replay);
}

TEST(Config, AVehiclesNameKeepsItsSpelling) {
    EXPECT_EQ(resolve({}, {"traffic.ego=1.10"}).values().at("traffic.ego"), KeyValue(std::string("1.10")));
    EXPECT_EQ(resolve({"traffic.ego = 12"}).values().at("traffic.ego"), KeyValue(std::string("12")));
    EXPECT_THAT(refusal({"traffic.ego = 1.10"}), HasSubstr("put it in quotes"));
}

TEST(Config, AnUnknownKeyIsRefusedWithItsLineAndWhatWasProbablyMeant) {
    EXPECT_EQ(refusal({"\n[cache]\nentires = 3"}),
              "1.toml:3: unknown key \"cache.entires\"; did you mean \"cache.entries\"?");
    EXPECT_THAT(refusal({}, {"run.duration=3"}), HasSubstr("did you mean \"run.duration_s\"?"));
    EXPECT_THAT(refusal({"neighbours = 3"}), HasSubstr("did you mean \"traffic.neighbours\"?"));
    EXPECT_THAT(refusal({}, {"engine=fast"}), HasSubstr("a section, with keys such as \"engine.type\""));
}

TEST(Config, ABadValueIsRefusedWithWhatIsAllowed) {
    EXPECT_EQ(refusal({}, {"queue.depth=241"}),
              "--set: queue.depth must be a whole number from 0 to 240, not 241");
    for (const auto* assignment :
         {"queue.depth=2.5", "queue.depth=-1", "queue.depth=", "queue.depth=3x", "queue.depth=[3]",
          "run.duration_s=nan", "run.duration_s=0,5", "run.duration_s=1e7", "engine.count=33",
          "engine.clock_mhz=0", "output.pcap=maybe", "controller.program_words=3000", "security.checks=speed",
          "engine.fast.width=24"}) {
        EXPECT_THAT(refusal({}, {assignment}), HasSubstr(" must be ")) << assignment;
    }
    EXPECT_THAT(refusal({"queue.policy = 'nearst'"}), HasSubstr("did you mean \"nearest\"?"));
    EXPECT_THAT(refusal({R"(traffic.file = "C:\temp\new")"}), HasSubstr("backslash in single quotes"));
    EXPECT_THAT(refusal({"queue.depth = [3]"}), HasSubstr("not a list"));
    EXPECT_THAT(refusal({"run.seed = 2020-01-01"}), HasSubstr("not a date"));
}

TEST(Config, BrokenFilesAreRefusedWithTheirPlace) {
    EXPECT_THAT(refusal({"[engine]\ntype = slow"}), HasSubstr("1.toml:2: not valid TOML at \"type = slow\""));
    EXPECT_THAT(refusal({"'cache.entries' = 1\n[cache]\nentries = 2"}),
                AllOf(HasSubstr("1.toml:3"), HasSubstr("already set at 1.toml:1")));
    std::string deep = "a";
    while (deep.size() < kMaxConfigLineBytes - 20) {
        deep += ".a";
    }
    EXPECT_THAT(refusal({deep + " = 1"}), HasSubstr("nested deeper than the limit"));
    const std::string marks = std::string(40, '.') + std::string(40, '[');
    for (const std::string_view quotes :
         {R"("@\"@")", R"('@\')", "\"\"\"@\n\"\"@\"\"\"\"\"", "'''@\n@''''", "1 # @"}) {
        std::string value;
        for (const char c : quotes) {
            value += c == '@' ? marks : std::string(1, c);
        }
        EXPECT_THAT(refusal({"x = " + value}), HasSubstr("unknown key")) << "text and comments do not nest";
        EXPECT_THAT(refusal({"x = [" + value.append("\n, {").append(deep).append(" = 1}]")}),
                    HasSubstr("nested deeper"))
            << value;
    }
    EXPECT_THAT(refusal({deep + "." + deep + " = 1"}), HasSubstr("longer than the limit"));
}

TEST(Config, KeysThatContradictEachOtherAreRefusedWhereTheLastWasSet) {
    EXPECT_THAT(refusal({"run.warmup_s = 5", "run.duration_s = 5"}), HasSubstr("2.toml:1: run.warmup_s = 5"));
    EXPECT_THAT(refusal({}, {"run.duration_s=0"}), HasSubstr("never ends"));
    EXPECT_THAT(refusal({}, {"controller.program_words=1024", "controller.interrupt_vector=1024"}),
                HasSubstr("lies outside"));
}

TEST(Config, TheClockIsThePublishedOneOfTheTypeThatIsChosenLast) {
    const auto clock = [](const Texts& files, const Texts& assignments) {
        return resolve(files, assignments).settings->obu.engines.clock_mhz;
    };
    EXPECT_EQ(clock({}, {"engine.type=fast"}), 200);
    EXPECT_EQ(clock({}, {"engine.type=fast", "engine.fast.width=16"}), 300);
    EXPECT_EQ(clock({"engine.clock_mhz = 40"}, {"engine.type=fast"}), 200);
    EXPECT_EQ(clock({"engine.clock_mhz = 40"}, {"engine.type=slow"}), 40);
    EXPECT_EQ(clock({}, {"engine.clock_mhz=40", "engine.type=fast"}), 40);
    EXPECT_THAT(
        resolve({"engine.clock_mhz = 40"}, {"engine.type=fast"}).warnings,
        ElementsAre(HasSubstr("1.toml:1: engine.clock_mhz has no effect, because engine.type changes")));
}

TEST(Config, OnlyAClockFasterThanPublishedWarns) {
    EXPECT_THAT(resolve({}, {"engine.clock_mhz=50"}).warnings, IsEmpty());
    EXPECT_THAT(resolve({}, {"engine.clock_mhz=51"}).warnings,
                ElementsAre(HasSubstr("the 50 MHz published")));
}

TEST(Config, OnlyTheChosenEnginesKeysAreResolved) {
    const auto alone = resolve({}, {"engine.fast.width=16"});
    EXPECT_EQ(alone.values().count("engine.fast.width") + alone.values().count("signing_engine.clock_mhz"),
              0U);
    EXPECT_THAT(alone.warnings,
                ElementsAre("--set: engine.fast.width has no effect without engine.type = fast"));

    const auto both = resolve({}, {"engine.fast.width=16", "signing_engine.type=fast"});
    EXPECT_EQ(both.values().count("engine.fast.width") + both.values().count("engine.slow.divider"), 2U);
    EXPECT_EQ(both.settings->obu.signing_engine->clock_mhz, 300);
    EXPECT_THAT(both.warnings, IsEmpty());
}

TEST(Config, AnEngineMustHaveTheCurveOfWhatIsGeneratedForIt) {
    EXPECT_EQ(refusal({}, {"security.curve=sm2", "software.fallback=false"}),
              "--set: the slow engine lacks the curve sm2; set security.curve to p256 or p224");
    EXPECT_THAT(refusal({}, {"security.curve=p224", "signing_engine.type=fast", "software.fallback=false"}),
                HasSubstr("the fast engine lacks"));
    const std::string capture = "traffic.source = 'pcap'\nsecurity.curve = 'sm2'\nsoftware.fallback = false";
    EXPECT_THAT(refusal({capture}), HasSubstr("the slow engine lacks"));
    EXPECT_EQ(refusal({capture}, {"traffic.own_beacon_hz=0"}), "accepted");
    EXPECT_EQ(refusal({capture}, {"signing_engine.type=fast"}), "accepted");
}

TEST(Config, TheSmallBusFollowsTheWideOneUnlessItIsGivenAClock) {
    EXPECT_EQ(resolve({}, {"busnoc.clock_mhz=5"}).settings->obu.small_bus.clock_mhz, 5);
    const auto saved = resolve({to_toml(resolve({}))}, {"busnoc.clock_mhz=5"});
    EXPECT_EQ(saved.settings->obu.small_bus.clock_mhz, 5);
    EXPECT_THAT(saved.warnings, IsEmpty());
    EXPECT_EQ(
        resolve({}, {"busnoc.small_clock_mhz=7", "busnoc.clock_mhz=5"}).settings->obu.small_bus.clock_mhz, 7);
}

TEST(Config, AKeyThatWasSetInVainWarns) {
    EXPECT_THAT(resolve({"\ntraffic.rate_hz = 123"}).warnings,
                ElementsAre(HasSubstr("1.toml:2: traffic.rate_hz has no effect without")));
    EXPECT_THAT(resolve({}, {"cache.entries=0", "cache.policy=lru"}).warnings,
                ElementsAre(HasSubstr("cache.policy")));
    EXPECT_THAT(resolve({"traffic.rate_hz = 123"}, {"traffic.source=poisson"}).warnings, IsEmpty());
}

TEST(Config, EveryKeyIsStatedOnceWithAMeaningAndADefaultThatItAccepts) {
    Settings settings;
    const auto parts = builtin_parts();
    const auto table = all_keys(settings, parts);
    std::set<std::string> names;
    for (const auto& key : table.keys()) {
        EXPECT_TRUE(names.insert(key.spec.name).second) << key.spec.name;
        EXPECT_FALSE(key.spec.meaning.empty()) << key.spec.name;
    }
    for (const auto& type : parts.engines) {
        if (type.name == "rtl") {
            // No core is a default.
            EXPECT_THROW(load_config({}, {"engine.type=rtl"}, parts), InputError);
            continue;
        }
        const auto config = load_config({}, {"engine.type=" + type.name}, parts, Checks::EachKey);
        EXPECT_NO_THROW(resolve_config({{Layer::Kind::File, {}, parse_toml(to_toml(config), "")}}, parts,
                                       Checks::EachKey));
    }
}

TEST(Config, AnyPairOfPresetsPrintsAsAFileWithTheSameValuesAndNoNewWarning) {
    const auto parts = builtin_parts();
    const auto all = presets();
    RandomStream random(1, "presets");
    for (const auto& preset : all) {
        EXPECT_FALSE(preset.description.empty()) << preset.name;
        const bool lacks_the_curve = preset.name == "wolkerstorfer";
        EXPECT_EQ(load_config({preset.name}, {}, parts).warnings.size(), lacks_the_curve ? 1 : 0)
            << preset.name;

        const auto& other = all[random.below(all.size())];
        const Texts awkward{"traffic.ego=a\"b\\c#ż", "traffic.jitter_ms=1e-7",
                            "security.trust_anchors=[é, 'x y']"};
        Config config;
        try {
            config = load_config({other.name, preset.name}, awkward, parts);
        } catch (const InputError&) {
            config = load_config({preset.name}, awkward, parts);
        }
        const auto again =
            resolve_config({{Layer::Kind::File, "/elsewhere", parse_toml(to_toml(config), "")}}, parts);
        EXPECT_EQ(again.values(), config.values()) << other.name << " " << preset.name;
        EXPECT_LE(again.warnings.size(), config.warnings.size()) << other.name << " " << preset.name;
    }
}

TEST(Config, ASavedDefaultThatFollowedAnotherKeyDoesNotWarn) {
    const auto parts = builtin_parts();
    const auto saved = to_toml(load_config({"etsi", "capture"}, {}, parts));
    EXPECT_THAT(resolve_config({{Layer::Kind::File, {}, parse_toml(saved, "")}}, parts).warnings, IsEmpty());
}

TEST(Config, MangledFilesAreAcceptedOrRefusedInOneLine) {
    const std::string clean =
        "[run]\nseed = 3\n[security]\nchecks = ['replay']\n[engine]\nslow = {divider = \"1.5\"}\n";
    constexpr std::string_view kLetters = "[]{}.=,'\"\\\n\r #-e09a\xC3";
    RandomStream random(1, "mangling");
    for (int round = 0; round < 300; ++round) {
        auto text = clean;
        text[random.below(text.size())] = kLetters[random.below(kLetters.size())];
        text[random.below(text.size())] = kLetters[random.below(kLetters.size())];
        const auto answer = refusal({text});
        EXPECT_TRUE(answer == "accepted" || answer.rfind("1.toml:", 0) == 0) << answer;
        EXPECT_EQ(answer.find_first_of("\r\n"), std::string::npos) << answer;
    }
}

}  // namespace
}  // namespace obu
