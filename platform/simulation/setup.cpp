#include "platform/simulation/setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "models/lib/crypto/known_key_backend.h"
#include "models/lib/crypto/memo_backend.h"
#include "models/lib/crypto/recurring_key_backend.h"
#include "obusim/errors.h"
#include "obusim/simulation.h"

namespace obu {
namespace {

/// A frame needs up to four jobs, and stays of interest from its signing until it has left the queue.
constexpr std::size_t kMemoJobs = 8 * kMaxFramesAhead;
/// Several times the senders of the densest road, since keys displace each other at random.
constexpr std::size_t kKnownKeys = 16384;
/// The senders of a full channel.
constexpr std::size_t kRecurringKeys = 512;

unsigned threads_of(const RunParams& run) {
    // A tag costs less than handing it from one thread to another.
    if (run.crypto == CryptoMode::None) {
        return 1;
    }
    return run.threads > 0 ? run.threads : std::max(1U, std::thread::hardware_concurrency());
}

void check_room_for_keys(const ObuParams& obu) {
    const auto check = [](std::size_t held, std::size_t room, const char* what, const char* key) {
        if (held > room) {
            throw InputError(
                fmt::format("the scenario has {} {}, and the key container has room for {}; raise {}", held,
                            what, room, key));
        }
    };
    check(obu.keys.trust_anchors.size(), key_room(obu).anchors, "trust anchors", "key_container.anchors");
    check(obu.keys.pseudonyms.size(), key_room(obu).pseudonyms, "own pseudonyms", "key_container.pseudonyms");
}

/// Senders on a second curve have an authority on it.
void host_curves_of_authorities(ObuParams& obu) {
    auto& hosted = obu.software.schemes;
    const auto has = [](const std::vector<const Scheme*>& schemes, const Scheme* scheme) {
        return std::count(schemes.begin(), schemes.end(), scheme) > 0;
    };
    for (const TrustAnchor& anchor : obu.keys.trust_anchors) {
        if (!hosted.empty() && has(ecdsa_schemes().all(), anchor.scheme) && !has(hosted, anchor.scheme)) {
            hosted.push_back(anchor.scheme);
        }
    }
}

MeasuredEngine::Preparation prepare_engines(const ObuParams& obu, CryptoMode crypto) {
    std::vector<EngineGroup> groups = obu.pool();
    if (obu.signing_engine) {
        groups.push_back(*obu.signing_engine);
    }
    MeasuredEngine::Preparation all;
    for (const EngineGroup& group : groups) {
        auto one = prepare_if_measured(*group.engine, crypto == CryptoMode::Datapath
                                                          ? MeasuredEngine::kDatapathAndArea
                                                          : MeasuredEngine::kPricesAndArea);
        all.files.merge(one.files);
        all.warnings.merge(one.warnings);
    }
    return all;
}

}  // namespace

Setup::Setup(const Settings& settings, bool reports_own_frames)
    : obu(settings.obu), results(settings.results) {
    obu.controller.program = obu.controller.processor->load(settings.run.firmware, obu.controller.options);

    const auto crypto = settings.run.crypto;
    prepared = prepare_engines(obu, crypto);
    TrafficRun run;
    run.backend = crypto == CryptoMode::None ? &tag_backend() : &openssl_backend();
    if (crypto == CryptoMode::Openssl) {
        recurring_keys = std::make_unique<RecurringKeyBackend>(openssl_backend(), kRecurringKeys);
        known_keys = std::make_unique<KnownKeyBackend>(*recurring_keys, kKnownKeys);
        run.backend = known_keys.get();
    }
    run.threads = threads_of(settings.run);
    run.duration = settings.run.duration;
    run.warmup = results.warmup;
    run.seed = obu.seed;
    run.reports_own_frames = reports_own_frames;

    obu.backend = crypto == CryptoMode::Datapath ? nullptr : run.backend;
    obu.assume_all = settings.assumes_all();
    if (crypto == CryptoMode::Openssl && run.threads > 1) {
        auto ahead = std::make_unique<MemoBackend>(*known_keys, kMemoJobs);
        run.prefetch = [backend = ahead.get()](const Job& job) { backend->prefetch(job); };
        obu.backend = ahead.get();
        memo = std::move(ahead);
    }

    traffic = make_traffic(settings.traffic, run);
    obu.epoch = traffic.source->epoch();
    obu.keys = traffic.keys;
    check_room_for_keys(obu);
    host_curves_of_authorities(obu);
    results.ca_certificate = traffic.ca_certificate;
    results.ca_revocations = traffic.ca_revocations;
    const InputKind input = settings.traffic.input.kind;
    results.has_radio = settings.traffic.medium.horizon_m &&
                        (input == InputKind::Positions || input == InputKind::RandomArrivals);
    results.scheme = input != InputKind::Recording || settings.sends() ? settings.traffic.scheme : nullptr;
    results.memories = memories_of(obu);
}

ScenarioSetup::ScenarioSetup(const Config& config) {
    find_input_files(config);
    setup_ = std::make_unique<Setup>(*config.settings, false);
}

ScenarioSetup::~ScenarioSetup() = default;

const ObuParams& ScenarioSetup::obu() const {
    return setup_->obu;
}

Traffic& ScenarioSetup::traffic() {
    return setup_->traffic;
}

}  // namespace obu
