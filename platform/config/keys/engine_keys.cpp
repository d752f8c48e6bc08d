#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "models/lib/crypto/schemes/ecdsa.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "platform/config/keys/keys.h"
#include "platform/config/value_text.h"

namespace obu {
namespace {

constexpr std::string_view kNoEngine = "none";
constexpr std::size_t kMostEngines = 32;

/// What the keys say, before the engines are built from it.
struct EngineChoice {
    std::string type;
    unsigned count = 1;
    std::vector<std::string> pool;
    std::string signing_type;
    /// By type, then by short name.
    std::map<std::string, KeyValues> options;
    double clock_mhz = EngineGroup().clock_mhz;
    bool has_software = true;

    std::vector<std::string> instances() const { return pool.empty() ? std::vector(count, type) : pool; }
    bool has(const std::string& name) const {
        return signing_type == name ||
               (pool.empty() ? type == name : std::count(pool.begin(), pool.end(), name) > 0);
    }
};

/// One engine, at its published clock.
EngineGroup create(const EngineRegistry& engines, const std::string& name, EngineChoice& choice) {
    const auto type = std::find_if(engines.begin(), engines.end(),
                                   [&](const EngineType& candidate) { return candidate.name == name; });
    const std::shared_ptr<Engine> engine = type->create(choice.options[name]);
    return {engine, 1, engine->facts().clock_mhz, name};
}

/// Neighbours of one type make one group.
void build_pool(ObuParams& obu, const EngineRegistry& engines, EngineChoice& choice) {
    std::vector<EngineGroup> groups;
    for (const std::string& name : choice.instances()) {
        if (!groups.empty() && groups.back().type == name) {
            ++groups.back().count;
        } else if (groups.size() <= kMostEngines) {
            groups.push_back(create(engines, name, choice));
        }
    }
    obu.engines = groups.front();
    obu.other_engines.assign(groups.begin() + 1, groups.end());
}

void set_clock(ObuParams& obu, double mhz) {
    const auto set = [mhz](EngineGroup& group) {
        if (!is_lattice_group(group)) {
            group.clock_mhz = mhz > 0 ? mhz : group.engine->facts().clock_mhz;
        }
    };
    set(obu.engines);
    std::for_each(obu.other_engines.begin(), obu.other_engines.end(), set);
}

void check_clock(Findings& findings, const std::string& section, const EngineGroup& group) {
    const double published = group.engine->facts().clock_mhz;
    if (group.clock_mhz > published) {
        findings.warn({section + ".clock_mhz"},
                      fmt::format("{}.clock_mhz = {} is faster than the {} MHz published for {}", section,
                                  group.clock_mhz, published, group.type));
    }
}

void check_scheme(Findings& findings, const std::string& section, const std::vector<EngineGroup>& groups,
                  const Settings& settings, const Scheme& wanted, Operation operation) {
    std::vector<std::string> types;
    std::vector<std::string> curves;
    const auto add = [](std::vector<std::string>& names, std::string_view name) {
        if (std::count(names.begin(), names.end(), name) == 0) {
            names.emplace_back(name);
        }
    };
    for (const EngineGroup& group : groups) {
        if (group.engine->takes(wanted, operation)) {
            return;
        }
        add(types, group.type);
        for (const auto curve : group.engine->facts().curves) {
            add(curves, name_of(curve));
        }
    }
    const std::vector<std::string> keys{"security.scheme", "security.curve", section + ".type",
                                        section + ".pool", "software.fallback"};
    const auto engines =
        fmt::format("the {} {}", listed(types, "and"), types.size() == 1 ? "engine lacks" : "engines lack");
    if (!is_ecdsa(wanted) || curves.empty()) {
        findings.refuse(keys, fmt::format("{} {} with {}; choose another {}.type or security.scheme", engines,
                                          operation == Operation::Sign ? "signing" : "verifying",
                                          wanted.facts().name, section));
    }
    if (settings.obu.software.schemes.empty()) {
        findings.refuse(keys, fmt::format("{} the curve {}; set security.curve to {}", engines,
                                          wanted.facts().name, listed(curves, "or")));
    }
    // The pool's warning stands once, though it may both sign and verify.
    if (operation == Operation::Verify || section != "engine" ||
        settings.traffic.input.kind == InputKind::Recording) {
        findings.warn(keys, fmt::format("{} the curve {}, so host software does those jobs; to use the "
                                        "hardware, set security.curve to {}",
                                        engines, wanted.facts().name, listed(curves, "or")));
    }
}

void check_engines(Findings& findings, const Settings& settings, const EngineChoice& choice) {
    const auto& obu = settings.obu;

    if (choice.pool.size() > kMostEngines) {
        findings.refuse({"engine.pool"},
                        fmt::format("engine.pool must be a list of at most {} engines, not {}", kMostEngines,
                                    choice.pool.size()));
    }
    if (choice.clock_mhz < kMinClockMhz && (choice.clock_mhz > 0 || choice.pool.empty())) {
        findings.refuse(
            {"engine.clock_mhz"},
            fmt::format("engine.clock_mhz must be a number from {} to {}, not {}; 0 needs an engine.pool",
                        kMinClockMhz, kMaxClockMhz, choice.clock_mhz));
    }
    if (settings.traffic.input.kind != InputKind::Recording) {
        for (const Scheme* scheme : plain_schemes_of(settings.traffic.issuer_scheme())) {
            check_scheme(findings, "engine", obu.pool(), settings, *scheme, Operation::Verify);
        }
    }
    if (settings.sends()) {
        // The second half of a hybrid signature always goes to the pool.
        const auto parts = plain_schemes_of(*settings.traffic.scheme);
        for (const Scheme* scheme : parts) {
            const bool is_apart = obu.signing_engine && scheme == parts.front();
            check_scheme(findings, is_apart ? "signing_engine" : "engine",
                         is_apart ? std::vector{*obu.signing_engine} : obu.pool(), settings, *scheme,
                         Operation::Sign);
        }
    }
    std::set<std::string> checked;
    for (const EngineGroup& group : obu.pool()) {
        if (!is_lattice_group(group) && checked.insert(group.type).second) {
            check_clock(findings, "engine", group);
        }
    }
    if (obu.signing_engine) {
        check_clock(findings, "signing_engine", *obu.signing_engine);
    }
}

void add_software_keys(KeyTable& keys, Settings& settings, const std::shared_ptr<EngineChoice>& choice) {
    HostSoftware& software = settings.obu.software;
    const Need fallback{"software.fallback", [choice] { return choice->has_software; }};
    constexpr std::int64_t kMostCycles = 10'000'000'000;
    keys.flag("software.fallback", choice->has_software,
              "An engine's host does the jobs on a curve that no engine has: on security.curve and, in a "
              "recording, on any.");
    keys.number("software.clock_mhz", software.clock_mhz, kMinClockMhz, kMaxClockMhz, "MHz",
                "That host's clock.")
        .only_with(fallback);
    keys.integer("software.verify_cycles", software.verify_cycles, 1000, kMostCycles, "cycles",
                 "Its verification on a curve of 256 bits. The time grows with the cube of the bits.")
        .only_with(fallback);
    keys.integer("software.sign_cycles", software.sign_cycles, 1000, kMostCycles, "cycles",
                 "Its signature on such a curve.")
        .only_with(fallback);
    keys.derive([choice, &settings, &software] {
        const TrafficParams& traffic = settings.traffic;
        if (choice->has_software && traffic.input.kind == InputKind::Recording) {
            software.schemes = ecdsa_schemes().all();
        } else if (const Scheme* first = plain_schemes_of(*traffic.scheme).front();
                   choice->has_software && is_ecdsa(*first)) {
            software.schemes = {first};
        }
    });
}

void add_type_keys(KeyTable& keys, const EngineType& type, const std::shared_ptr<EngineChoice>& choice) {
    const Need is_chosen{"engine.type = " + type.name,
                         [choice, name = type.name] { return choice->has(name); }};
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

    const Need no_pool{"an empty engine.pool", [choice] { return choice->pool.empty(); }};
    keys.add(choice_key("engine.type", names, "The engine that signs and verifies."),
             [choice](const KeyValue& value) { choice->type = std::get<std::string>(value); })
        .listed_only_with(no_pool);
    keys.integer("engine.count", choice->count, 1, kMostEngines, "",
                 "Identical engines, scheduled by the firmware.")
        .listed_only_with(no_pool);
    auto pool = choice_list_key("engine.pool", {}, names,
                                "One type for each engine, in place of engine.type and engine.count. A job "
                                "goes to the first free one that can do it.");
    pool.is_sequence = true;
    keys.add(pool,
             [choice](const KeyValue& value) { choice->pool = std::get<std::vector<std::string>>(value); });
    keys.add(number_key("engine.clock_mhz", choice->clock_mhz, 0, kMaxClockMhz, "MHz",
                        "The engines' clock. One faster than published gets a warning. In a pool, 0 leaves "
                        "each at its published clock."),
             [choice, &obu](const KeyValue& value) {
                 choice->clock_mhz = std::get<double>(value);
                 // A default that follows comes after the engines are built.
                 if (obu.engines.engine) {
                     set_clock(obu, choice->clock_mhz);
                 }
             })
        .defaults_to(
            {"engine.type", "the engine's published clock",
             [choice, &obu] { return choice->pool.empty() ? obu.engines.engine->facts().clock_mhz : 0.0; },
             "engine.pool"});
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

    add_software_keys(keys, settings, choice);

    keys.derive([choice, &obu, &engines] {
        build_pool(obu, engines, *choice);
        set_clock(obu, choice->clock_mhz);
        if (obu.signing_engine) {
            const double clock_mhz = obu.signing_engine->clock_mhz;
            obu.signing_engine = create(engines, choice->signing_type, *choice);
            obu.signing_engine->clock_mhz = clock_mhz;
        }
    });
    keys.check([choice, &settings](Findings& findings) { check_engines(findings, settings, *choice); });
}

}  // namespace obu
