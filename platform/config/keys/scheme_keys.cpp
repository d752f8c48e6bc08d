#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "models/fabric/endpoints/reassembly.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "obusim/errors.h"
#include "platform/config/keys/keys.h"
#include "platform/traffic/options.h"

namespace obu {
namespace {

constexpr const char* kEcdsaName = "ecdsa";

enum class Hybridity { None, Full, Partial };

/// What the keys say, before the schemes are made from it.
struct SchemeChoice {
    std::string name;
    Hybridity hybridity = Hybridity::None;
    /// By scheme, then by short name.
    std::map<std::string, KeyValues> options;
    std::size_t fragment_bytes = kUsualFragmentBytes;
    /// Whether this run could make its signatures.
    bool can_sign = true;

    bool is_ecdsa() const { return name == kEcdsaName; }
    bool is_hybrid() const { return !is_ecdsa() && hybridity != Hybridity::None; }
    bool uses(const std::string& type) const { return type == name || (type == kEcdsaName && is_hybrid()); }
};

std::shared_ptr<const Scheme> create_scheme(const SchemeRegistry& schemes, const std::string& name,
                                            SchemeChoice& choice) {
    const auto type =
        std::find_if(schemes.begin(), schemes.end(), [&](const SchemeType& one) { return one.name == name; });
    if (type == schemes.end()) {
        throw InputError(fmt::format("the parts hold no scheme {}; start from builtin_parts()", name));
    }
    return type->create(choice.options[name]);
}

void set_schemes(Settings& settings, const SchemeRegistry& schemes, SchemeChoice& choice) {
    ObuParams& obu = settings.obu;
    TrafficParams& traffic = settings.traffic;
    const auto chosen = create_scheme(schemes, choice.name, choice);
    obu.schemes.add(chosen);
    traffic.scheme = chosen.get();
    if (choice.is_hybrid()) {
        const Scheme& ecdsa = *create_scheme(schemes, kEcdsaName, choice);
        const auto hybrid = std::make_shared<const Hybrid>(ecdsa, chosen);
        obu.schemes.add(hybrid);
        traffic.scheme = choice.hybridity == Hybridity::Full ? hybrid.get() : &ecdsa;
        if (choice.hybridity == Hybridity::Partial) {
            traffic.authority_scheme = hybrid.get();
            obu.only_of_authorities = {chosen.get(), hybrid.get()};
        }
    }
    traffic.schemes = obu.schemes;
    traffic.fragment_bytes = obu.fragments.frame_bytes = choice.is_ecdsa() ? 0 : choice.fragment_bytes;

    choice.can_sign =
        settings.run.crypto == CryptoMode::None || !is_lattice(*chosen) || has_real_signing(*chosen);
    if (!choice.can_sign) {
        // It can still verify a recording, with pseudonyms that it never uses.
        traffic.scheme = &ecdsa_on(CurveId::P256);
        traffic.authority_scheme = nullptr;
    }
}

void check_schemes(Findings& findings, const Settings& settings, const SchemeChoice& choice,
                   const Need& someone_signs) {
    if (choice.is_ecdsa() && choice.hybridity != Hybridity::None) {
        findings.refuse({"security.hybrid", "security.scheme"},
                        "a hybrid joins ECDSA with a second scheme; set security.scheme to that one, such as "
                        "ml-dsa-44");
    }
    if (!choice.can_sign && someone_signs.is_met()) {
        const bool is_recording = settings.traffic.input.kind == InputKind::Recording;
        findings.refuse({"security.scheme", "run.crypto"},
                        fmt::format("obusim verifies {} but cannot sign with it; set run.crypto = \"none\"{}",
                                    choice.name,
                                    is_recording ? ", or traffic.own_beacon_hz = 0 to check the recording"
                                                 : ", which gives the same sizes and times"));
    }
    if (!choice.is_ecdsa() && imitates_a_capture(settings.traffic)) {
        findings.refuse({"traffic.like", "security.scheme"},
                        fmt::format("under traffic.like the senders keep the capture's curves, and would not "
                                    "use {}; set a traffic.profile instead",
                                    choice.name));
    }
}

void add_fragment_keys(KeyTable& keys, FragmentParams& fragments, SchemeChoice& choice,
                       const Need& beyond_ecdsa) {
    keys.integer("security.fragment_bytes", choice.fragment_bytes, kLeastFragmentBytes, kUsualFragmentBytes,
                 "bytes", "A longer secured message is sent as fragments of this size.")
        .listed_only_with(beyond_ecdsa);
    keys.integer("reassembly.bytes", fragments.memory_bytes, 0, Reassembly::kMostBytes, "bytes",
                 "For fragments and pieces of certificates that wait for the rest, in pages of 256.")
        .listed_only_with(beyond_ecdsa);
    keys.time("reassembly.timeout_ms", fragments.timeout, 1, 10'000, "ms",
              "A message is given up this long after its first fragment.")
        .listed_only_with(beyond_ecdsa);
}

void add_attack_keys(KeyTable& keys, TrafficParams& traffic, const Need& beyond_ecdsa, const Need& hybrid) {
    const Need generated{"generated traffic other than a script", [&traffic] {
                             return traffic.input.kind != InputKind::Recording &&
                                    traffic.input.kind != InputKind::Script;
                         }};
    keys.number("traffic.forged_lattice_fraction", traffic.forged_lattice_fraction, 0, 1, "",
                "Messages with a wrong lattice signature; under a partial hybrid, in their certificate.")
        .listed_only_with(beyond_ecdsa)
        .only_with(generated);
    keys.number("traffic.stripped_fraction", traffic.stripped_fraction, 0, 1, "",
                "Messages from which that signature has been taken away.")
        .listed_only_with(hybrid)
        .only_with(generated);
    keys.number("traffic.spoilt_fragment_fraction", traffic.spoilt_fragment_fraction, 0, 1, "",
                "Messages with one wrong byte, in any of their fragments.")
        .listed_only_with(beyond_ecdsa)
        .only_with(generated);
    keys.number("traffic.fragment_flood_hz", traffic.fragment_flood_hz, 0, 100'000, "Hz",
                "An attacker's first fragments, which no others follow.")
        .listed_only_with(beyond_ecdsa)
        .only_with(generated);
    // So that one sweep can span schemes with and without them.
    keys.derive([&traffic, beyond_ecdsa, hybrid] {
        traffic.stripped_fraction = hybrid.is_met() ? traffic.stripped_fraction : 0;
        if (!beyond_ecdsa.is_met()) {
            traffic.forged_lattice_fraction = 0;
            traffic.spoilt_fragment_fraction = 0;
            traffic.fragment_flood_hz = 0;
        }
    });
}

}  // namespace

void add_scheme_keys(KeyTable& keys, Settings& settings, const SchemeRegistry& schemes,
                     const Need& someone_signs) {
    const auto choice = std::make_shared<SchemeChoice>();
    std::vector<std::string> names;
    for (const auto& type : schemes) {
        names.push_back(type.name);
    }
    keys.add(
        choice_key("security.scheme", names,
                   "How generated traffic and own messages are signed, and what the OBU verifies besides "
                   "ECDSA."),
        [choice](const KeyValue& value) { choice->name = std::get<std::string>(value); });
    const Need beyond_ecdsa{"a security.scheme other than ecdsa", [choice] { return !choice->is_ecdsa(); }};
    keys.choice(
            "security.hybrid", choice->hybridity, {"none", "full", "partial"},
            "full: ECDSA and the scheme sign everything. partial: both sign certificates, and ECDSA alone "
            "the messages.")
        .listed_only_with(beyond_ecdsa);

    for (const auto& type : schemes) {
        const Need is_used{
            "security.scheme = " + type.name + (type.name == kEcdsaName ? ", or a hybrid" : ""),
            [choice, name = type.name] { return choice->uses(name); }};
        const Need has_effect{someone_signs.what, [choice, someone_signs] {
                                  return !choice->is_ecdsa() || someone_signs.is_met();
                              }};
        for (auto spec : type.keys) {
            auto& option = choice->options[type.name][spec.name];
            spec.name.insert(0, "security.");
            keys.add(spec, [&option](const KeyValue& value) { option = value; })
                .listed_only_with(is_used)
                .only_with(has_effect);
        }
    }
    add_fragment_keys(keys, settings.obu.fragments, *choice, beyond_ecdsa);
    add_attack_keys(keys, settings.traffic, beyond_ecdsa,
                    {"a security.hybrid", [choice] { return choice->is_hybrid(); }});

    keys.derive([choice, &settings, &schemes] { set_schemes(settings, schemes, *choice); });
    keys.check([choice, &settings, someone_signs](Findings& findings) {
        check_schemes(findings, settings, *choice, someone_signs);
    });
}

}  // namespace obu
