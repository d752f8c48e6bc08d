#include "chain_maker.h"

namespace obu::test {
namespace {

/// An OBU that has one root, and one CA under it, as anchors.
class Learning : public testing::TestWithParam<Timing> {
protected:
    Learning() {
        plan.root.issuing[0].chain_length_range = PermissionGroup::kUnlimited;
        plan.root.psids = {kCam};
        known = maker.chain(plan);
        params.keys.trust_anchors = {ChainMaker::anchor(known[1]), ChainMaker::anchor(known[2])};
    }

    void start() {
        rig.emplace("obu", params);
        run_until(microseconds(1));
    }

    ChainMaker::Chain under(const Credential& ca) { return {maker.issue(plan.ticket, &ca), ca}; }
    ChainMaker::Chain stranger(bool is_forged = false) {
        return under(maker.issue(plan.authority, &known[2], is_forged));
    }
    Verdict send(const ChainMaker::Chain& chain, std::size_t listed = 1, ByteSpan requested = {}) {
        return verdict_on(*rig, maker.message(plan, chain, listed, requested));
    }

    ChainMaker maker{tag_backend()};
    ChainPlan plan;
    ChainMaker::Chain known;
    ObuParams params = Road(tag_backend()).obu(GetParam());
    std::optional<Rig> rig;
};
INSTANTIATE_TEST_SUITE_P(, Learning, testing::Values(Timing::Loose, Timing::Approximate));

TEST_P(Learning, AMissCostsWhatItsChainCostsAndCountsOnce) {
    start();
    int misses = 0;
    rig->obu.probes().cache.connect(
        [&](const CacheEvent& event) { misses += event.kind == CacheEvent::Kind::Miss ? 1 : 0; });
    CertificateContent middle = plan.authority;
    middle.issuing[0].min_chain_length = 2;
    const Credential intermediate = maker.issue(middle, &known[2]);
    auto deep = under(maker.issue(plan.authority, &intermediate));
    deep.push_back(intermediate);

    const Verdict first = send(deep, 3);
    const Verdict sibling = send(under(deep[1]), 2);
    const Verdict hit = send(deep, 3);
    EXPECT_TRUE(first.outcome == Outcome::Verified && sibling.outcome == Outcome::Verified &&
                hit.outcome == Outcome::Verified);
    const auto certificate_cycles = static_cast<double>(sibling.engine_cycles - hit.engine_cycles);
    EXPECT_GT(certificate_cycles, hit.engine_cycles);
    EXPECT_NEAR(static_cast<double>(first.engine_cycles - hit.engine_cycles) / certificate_cycles, 3, 0.2);
    EXPECT_EQ(misses, 2);
}

TEST_P(Learning, ARequestedCaIsLearnedFromAnySenderIfItsRootSignedIt) {
    start();
    const auto honest = stranger();
    const auto forged = stranger(true);
    const auto foreign = maker.chain(plan);
    const auto own = stranger();
    const auto overheard = stranger();
    EXPECT_EQ(send(honest).outcome, Outcome::UnknownIssuer);
    for (const Bytes& requested : {honest[1].certificate, forged[1].certificate, foreign[2].certificate,
                                   foreign[1].certificate, Bytes{1, 2}}) {
        EXPECT_EQ(send(known, 1, requested).outcome, Outcome::Verified);
    }
    EXPECT_EQ(send(honest).outcome, Outcome::Verified);
    EXPECT_EQ(send(forged).outcome, Outcome::UnknownIssuer);
    EXPECT_EQ(send(foreign).outcome, Outcome::UnknownIssuer);
    EXPECT_EQ(send(own, 1, own[1].certificate).outcome, Outcome::Verified);
    EXPECT_EQ(send(overheard, 0, overheard[1].certificate).outcome, Outcome::UnknownSigner);
    EXPECT_EQ(send(overheard).outcome, Outcome::Verified);
}

TEST_P(Learning, AListMustBeInOrderShortAndRightlySigned) {
    start();
    EXPECT_EQ(send(stranger(true), 2).outcome, Outcome::UnknownIssuer);
    EXPECT_EQ(send(maker.chain(plan), 3).outcome, Outcome::UnknownIssuer);
    EXPECT_EQ(send({known[0], stranger()[1]}, 2).outcome, Outcome::Malformed);
    EXPECT_EQ(send(ChainMaker::Chain(6, known[0]), 6).outcome, Outcome::Unsupported);
    EXPECT_EQ(send(known, 3).outcome, Outcome::Verified);
    EXPECT_EQ(send({known[2]}).outcome, Outcome::Verified) << "a root may sign for its own PSIDs";
}

TEST_P(Learning, OnlyFitCasTakeRoomAndNoneThatOfAnAnchor) {
    params.learned_authorities = 1;
    start();
    const auto first = stranger();
    ASSERT_EQ(send(first, 2).outcome, Outcome::Verified);
    CertificateContent unfit = plan.authority;
    unfit.validity.end += 60 * kMinute;
    EXPECT_EQ(send(under(maker.issue(unfit, &known[2])), 2).engine_cycles, 0U);
    send(stranger(true), 2);
    send(under(known[0]), 2);
    EXPECT_EQ(send(under(first[1])).outcome, Outcome::Verified);

    EXPECT_EQ(send(stranger(), 2).outcome, Outcome::Verified);
    EXPECT_EQ(send(under(first[1])).outcome, Outcome::UnknownIssuer);
    EXPECT_EQ(send(known).outcome, Outcome::Verified);
}

TEST_P(Learning, WithNoRoomNoEngineWorksForIt) {
    params.learned_authorities = 0;
    start();
    const Verdict verdict = send(stranger(), 2);
    EXPECT_TRUE(verdict.outcome == Outcome::UnknownIssuer && verdict.engine_cycles == 0);
}

TEST_P(Learning, ABurstOnSeveralEnginesPassesEveryHonestMessageAndNoOther) {
    params.engines.count = 3;
    params.firmware.lookahead = 2;
    start();
    const std::vector<ChainMaker::Chain> chains{stranger(), stranger(true), stranger(), stranger()};
    RandomStream random(1, "burst");
    std::vector<bool> is_honest;
    for (MessageId id = 1; id <= 30; ++id) {
        const auto index = random.below(chains.size());
        is_honest.push_back(index != 1);
        rig->obu.receive(
            id, maker.message(plan, random.below(2) == 0 ? chains[index] : under(chains[index][1]), 2,
                              chains[random.below(chains.size())][1].certificate));
    }
    rig->drain();
    for (MessageId id = 1; id <= is_honest.size(); ++id) {
        EXPECT_EQ(rig->outcome(id), is_honest[id - 1] ? Outcome::Verified : Outcome::UnknownIssuer) << id;
    }
}

}  // namespace
}  // namespace obu::test
