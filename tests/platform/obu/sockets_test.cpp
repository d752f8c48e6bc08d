#include "tests/platform/obu/host.h"
#include "tests/support/simulate.h"

namespace obu::test {
namespace {

TEST_P(ObuInEitherMode, EachRequestOnTheSocketsGetsOneAnswerThatIsItsVerdict) {
    Road road(tag_backend());
    auto params = road.obu(GetParam());
    params.firmware.max_wait_ms = 60;
    Host host("host", params);
    std::map<MessageId, Outcome> verdicts;
    host.probes.verdict.connect([&](const Verdict& verdict) { verdicts[verdict.message] = verdict.outcome; });
    const auto is_own = [](MessageId id) { return id % 6 == 0; };
    simulate([&] {
        for (MessageId id = 1; id <= 120; ++id) {
            is_own(id) ? host.send(id) : host.receive(id, road.message(road.sender(1), true, id % 7 == 2));
        }
    });

    EXPECT_TRUE(host.security.is_idle());
    std::map<Outcome, int> counts;
    for (MessageId id = 1; id <= 120; ++id) {
        ASSERT_EQ(host.answers[id].size(), 1U) << id << " ended as " << name_of(verdicts[id]);
        const auto [nodes, outcome] = host.answers[id].front();
        EXPECT_EQ(name_of(outcome), name_of(verdicts[id]));
        if (is_dropped(outcome)) {
            EXPECT_EQ(nodes, small_noc::kIpm | (is_own(id) ? 0 : small_noc::kRouting));
        }
        ++counts[outcome];
    }
    for (const auto outcome :
         {Outcome::Verified, Outcome::Signed, Outcome::BadSignature, Outcome::QueueFull, Outcome::TooOld}) {
        EXPECT_GT(counts[outcome], 0) << name_of(outcome);
    }
}

TEST(Obu, WithNoKeysItStillAnswersEachRequest) {
    Road road(tag_backend());
    auto params = road.obu(Timing::Loose);
    params.keys = {};
    Host host("host", params);
    simulate([&] {
        host.receive(1, road.message(road.sender(1)));
        host.send(2);
    });
    EXPECT_EQ(host.answers.at(1).at(0).outcome, Outcome::UnknownIssuer);
    EXPECT_TRUE(is_dropped(host.answers.at(2).at(0).outcome));
}

}  // namespace
}  // namespace obu::test
