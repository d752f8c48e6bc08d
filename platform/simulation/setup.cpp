#include "platform/simulation/setup.h"

#include <algorithm>
#include <thread>

#include "models/lib/crypto/known_key_backend.h"
#include "models/lib/crypto/memo_backend.h"

namespace obu {
namespace {

/// A frame needs up to four jobs, and stays of interest from its signing until it has left the queue.
constexpr std::size_t kMemoJobs = 8 * kMaxFramesAhead;
/// Several times the senders of the densest road, since keys displace each other at random.
constexpr std::size_t kKnownKeys = 16384;

unsigned threads_of(const RunParams& run) {
    // A tag costs less than handing it from one thread to another.
    if (run.crypto == CryptoMode::None) {
        return 1;
    }
    return run.threads > 0 ? run.threads : std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

Setup::Setup(const Settings& settings) : obu(settings.obu), results(settings.results) {
    obu.controller.program = obu.controller.processor->load(settings.run.firmware, obu.controller.options);

    const auto crypto = settings.run.crypto;
    TrafficRun run;
    run.backend = crypto == CryptoMode::None ? &tag_backend() : &openssl_backend();
    if (crypto == CryptoMode::Openssl) {
        known_keys = std::make_unique<KnownKeyBackend>(openssl_backend(), kKnownKeys);
        run.backend = known_keys.get();
    }
    run.threads = threads_of(settings.run);
    run.duration = settings.run.duration;
    run.warmup = results.warmup;
    run.seed = obu.seed;
    run.reports_own_frames = true;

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
    results.ca_certificate = traffic.ca_certificate;
    results.ca_revocations = traffic.ca_revocations;
    const InputKind input = settings.traffic.input.kind;
    results.has_radio = settings.traffic.medium.horizon_m &&
                        (input == InputKind::Positions || input == InputKind::RandomArrivals);
    results.memories = memories_of(obu);
}

}  // namespace obu
