#include <algorithm>
#include <memory>

#include "models/engines/lattice/lattice_engine.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "platform/config/keys/keys.h"

namespace obu {
namespace {

constexpr std::string_view kFalconSigner = "falcon_signer";

struct LatticeChoice {
    unsigned count = 1;
    double clock_mhz = lattice::kDefaultClockMhz;
    Cycles falcon_sign_cycles = lattice::kFalconSignCycles;
};

lattice::Workload workload_of(const Settings& settings) {
    lattice::Workload workload;
    for (const Scheme* scheme : settings.obu.schemes.all()) {
        if (is_lattice(*scheme)) {
            workload.schemes.push_back(scheme);
        }
    }
    workload.signs = settings.sends() && is_lattice(*plain_schemes_of(*settings.traffic.scheme).back());
    return workload;
}

bool signs_with_falcon(const lattice::Workload& workload) {
    return workload.signs && std::any_of(workload.schemes.begin(), workload.schemes.end(),
                                         [](const Scheme* scheme) { return !has_real_signing(*scheme); });
}

void add_lattice_engines(Settings& settings, const LatticeChoice& choice) {
    const lattice::Workload workload = workload_of(settings);
    auto& groups = settings.obu.other_engines;
    if (!workload.schemes.empty()) {
        groups.push_back({lattice::make_engine(lattice::design_from(settings.lattice_design), workload),
                          choice.count, choice.clock_mhz, std::string(lattice::kEngineName)});
    }
    if (signs_with_falcon(workload)) {
        groups.push_back({lattice::make_falcon_signer(choice.falcon_sign_cycles), 1, choice.clock_mhz,
                          std::string(kFalconSigner)});
    }
}

}  // namespace

bool is_lattice_group(const EngineGroup& group) {
    return group.type == lattice::kEngineName || group.type == kFalconSigner;
}

void add_lattice_keys(KeyTable& keys, Settings& settings) {
    const auto choice = std::make_shared<LatticeChoice>();
    const Need is_needed{"a lattice security.scheme",
                         [&settings] { return !workload_of(settings).schemes.empty(); }};

    keys.integer("lattice_engine.count", choice->count, 1, 8, "",
                 "Identical engines for ML-DSA or Falcon, beside those for ECDSA.")
        .listed_only_with(is_needed);
    keys.number("lattice_engine.clock_mhz", choice->clock_mhz, kMinClockMhz, kMaxClockMhz, "MHz",
                "Their clock.")
        .listed_only_with(is_needed);
    for (KeySpec spec : lattice::design_keys()) {
        auto& option = settings.lattice_design[spec.name];
        spec.name.insert(0, "lattice_engine.");
        keys.add(spec, [&option](const KeyValue& value) { option = value; }).listed_only_with(is_needed);
    }
    keys.integer("lattice_engine.falcon_sign_cycles", choice->falcon_sign_cycles, 1000, 10'000'000'000,
                 "cycles", "An own Falcon signature, on a further core that has no datapath in the model.")
        .listed_only_with({"own messages that are signed with falcon-512",
                           [&settings] { return signs_with_falcon(workload_of(settings)); }});

    keys.derive([choice, &settings] { add_lattice_engines(settings, *choice); });
}

}  // namespace obu
