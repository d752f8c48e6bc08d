// Everything that runs on more than one thread, with no kernel. CONTRIBUTING.md shows how to run it under
// ThreadSanitizer.

#include "models/lib/crypto/known_key_backend.h"
#include "models/lib/crypto/memo_backend.h"
#include "played_traffic.h"
#include "software_verifier.h"

namespace obu::test {
namespace {

TEST(Threads, VerifyingAheadChangesNoVerdict) {
    TrafficParams params;
    params.options["traffic.neighbours"] = 30;
    params.certificates = CertificateKind::Implicit;
    params.pseudonym_change_s = 1;
    params.encrypted_fraction = 0.1;
    params.options["traffic.replay_fraction"] = 0.1;
    params.options["traffic.forged_fraction"] = 0.1;

    const auto outcomes_on = [&](unsigned threads) {
        // Both are small enough to forget entries while the receiver looks for them.
        const KnownKeyBackend known_keys(openssl_backend(), 64);
        MemoBackend memo(known_keys, 256);
        TrafficRun run = run_for(4, known_keys);
        run.threads = threads;
        run.prefetch = [&memo](const Job& job) { memo.prefetch(job); };
        const Traffic traffic = make_traffic(params, run);
        SoftwareVerifier verifier(memo, traffic.keys.trust_anchors);
        std::vector<Outcome> outcomes;
        while (const auto stimulus = traffic.source->next()) {
            if (const auto* frame = std::get_if<Frame>(&stimulus->content)) {
                outcomes.push_back(verifier.receive(frame->message));
            }
        }
        return outcomes;
    };

    const auto alone = outcomes_on(1);
    EXPECT_GT(std::count(alone.begin(), alone.end(), Outcome::Verified), 800);
    EXPECT_GT(std::count(alone.begin(), alone.end(), Outcome::BadSignature), 50);
    EXPECT_EQ(outcomes_on(4), alone);
}

}  // namespace
}  // namespace obu::test
