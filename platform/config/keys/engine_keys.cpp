#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "platform/config/keys/keys.h"
#include "platform/config/value_text.h"

namespace obu {
namespace {

constexpr std::string_view kNoEngine = "none";

/// What the keys say, before the engines are built from it.
struct EngineChoice {
    std::string type;
    std::string signing_type;
    /// By type, then by short name.
    std::map<std::string, KeyValues> options;
};

std::shared_ptr<Engine> create(const EngineRegistry& engines, const std::string& name, EngineChoice& choice) {
    const auto type = std::find_if(engines.begin(), engines.end(),
                                   [&](const EngineType& candidate) { return candidate.name == name; });
    return type->create(choice.options[name]);
}

void check_clock(Findings& findings, const std::string& section, const std::string& type,
                 const EngineGroup& group) {
    const double published = group.engine->facts().clock_mhz;
    if (group.clock_mhz > published) {
        findings.warn({section + ".clock_mhz"},
                      fmt::format("{}.clock_mhz = {} is faster than the {} MHz published for {}", section,
                                  group.clock_mhz, published, type));
    }
}

void check_scheme(Findings& findings, const std::string& section, const std::string& type,
                  const EngineGroup& group, const Settings& settings, Operation operation) {
    const Scheme& wanted = *settings.traffic.scheme;
    if (group.engine->takes(wanted, operation)) {
        return;
    }
    std::vector<std::string> curves;
    for (const auto curve : group.engine->facts().curves) {
        curves.emplace_back(name_of(curve));
    }
    const auto& ecdsa = ecdsa_schemes().all();
    const bool is_curve = std::count(ecdsa.begin(), ecdsa.end(), &wanted) > 0 && !curves.empty();
    findings.refuse(
        {"security.scheme", "security.curve", section + ".type"},
        is_curve
            ? fmt::format("the {} engine lacks the curve {}; set security.curve to {}", type,
                          wanted.facts().name, listed(curves, "or"))
            : fmt::format("the {} engine cannot {} with {}; choose another {}.type or security.scheme", type,
                          operation == Operation::Sign ? "sign" : "verify", wanted.facts().name, section));
}

void check_engines(Findings& findings, const Settings& settings, const EngineChoice& choice) {
    const auto& obu = settings.obu;
    if (settings.traffic.input.kind != InputKind::Recording) {
        check_scheme(findings, "engine", choice.type, obu.engines, settings, Operation::Verify);
    }
    if (settings.sends() && !obu.signing_engine) {
        check_scheme(findings, "engine", choice.type, obu.engines, settings, Operation::Sign);
    }
    check_clock(findings, "engine", choice.type, obu.engines);
    if (obu.signing_engine) {
        if (settings.sends()) {
            check_scheme(findings, "signing_engine", choice.signing_type, *obu.signing_engine, settings,
                         Operation::Sign);
        }
        check_clock(findings, "signing_engine", choice.signing_type, *obu.signing_engine);
    }
}

void add_type_keys(KeyTable& keys, const EngineType& type, const std::shared_ptr<EngineChoice>& choice) {
    const Need is_chosen{"engine.type = " + type.name, [choice, name = type.name] {
                             return choice->type == name || choice->signing_type == name;
                         }};
    for (auto spec : type.keys) {
        auto& option = choice->options[type.name][spec.name];
        spec.name = fmt::format("engine.{}.{}", type.name, spec.name);
        keys.add(spec, [&option](const KeyValue& value) { option = value; }).listed_only_with(is_chosen);
    }
}

}  // namespace

void add_engine_keys(KeyTable& keys, Settings& settings, const EngineRegistry& engines) {
    auto& obu = settings.obu;
    const auto choice = std::make_shared<EngineChoice>();
    std::vector<std::string> names;
    for (const auto& type : engines) {
        names.push_back(type.name);
    }

    keys.add(choice_key("engine.type", names, "The ECDSA engine."),
             [choice](const KeyValue& value) { choice->type = std::get<std::string>(value); });
    keys.integer("engine.count", obu.engines.count, 1, 32, "",
                 "Identical engines, scheduled by the firmware.");
    keys.number("engine.clock_mhz", obu.engines.clock_mhz, kMinClockMhz, kMaxClockMhz, "MHz",
                "The engines' clock. One faster than published gets a warning.")
        .defaults_to({"engine.type", "the engine's published clock",
                      [&obu] { return obu.engines.engine->facts().clock_mhz; }});
    for (const auto& type : engines) {
        add_type_keys(keys, type, choice);
    }

    names.emplace(names.begin(), kNoEngine);
    keys.add(
        choice_key("signing_engine.type", names,
                   "A further engine that does all the signing and nothing else. It takes its options from "
                   "engine.TYPE."),
        [choice, &obu](const KeyValue& value) {
            choice->signing_type = std::get<std::string>(value);
            if (choice->signing_type != kNoEngine) {
                obu.signing_engine.emplace();
            }
        });
    keys.add(number_key("signing_engine.clock_mhz", obu.engines.clock_mhz, kMinClockMhz, kMaxClockMhz, "MHz",
                        "The signing engine's clock."),
             [&obu](const KeyValue& value) {
                 if (obu.signing_engine) {
                     obu.signing_engine->clock_mhz = std::get<double>(value);
                 }
             })
        .listed_only_with({"a signing_engine.type", [&obu] { return obu.signing_engine.has_value(); }})
        .defaults_to({"signing_engine.type", "the engine's published clock",
                      [&obu] { return obu.signing_engine->engine->facts().clock_mhz; }});

    keys.derive([choice, &obu, &engines] {
        obu.engines.engine = create(engines, choice->type, *choice);
        if (obu.signing_engine) {
            obu.signing_engine->engine = create(engines, choice->signing_type, *choice);
        }
    });
    keys.check([choice, &settings](Findings& findings) { check_engines(findings, settings, *choice); });
}

}  // namespace obu
