#include "obusim/errors.h"
#include "rig.h"

namespace obu::test {
namespace {

constexpr Time64 kLinkageWeek = Time64{7} * 86'400'000'000;

/// Valid now, and of the period so many weeks ago.
CertificateRequest ticket_request(std::uint64_t serial, bool is_implicit, Time64 weeks_ago = 0) {
    CertificateRequest request = Road::request(serial);
    request.is_implicit = is_implicit;
    request.validity.start -= weeks_ago * kLinkageWeek;
    return request;
}

std::vector<RevocationList> revoked_vehicles(const Road& road, std::uint64_t count, Time64 weeks_ago = 0) {
    std::vector<CertificateRequest> requests;
    requests.reserve(count);
    while (requests.size() < count) {
        requests.push_back(ticket_request(5000 + requests.size(), true, weeks_ago));
    }
    return road.authority().revoke(requests);
}

/// Numbers the messages, and lets each finish.
class Dialogue {
public:
    Dialogue(Road& road, const ObuParams& params) : road_(road), rig_("obu", params) {
        rig_.obu.probes().cache.connect([this](const CacheEvent& event) {
            if (event.kind == CacheEvent::Kind::Eviction) {
                evicted_.push_back(event.certificate);
            }
        });
        run_until(microseconds(1));
    }

    MessageId start(const Bytes& message) {
        rig_.obu.receive(++id_, message);
        return id_;
    }
    Outcome hear(const Credential& sender, bool attach_certificate = true) {
        start(road_.message(sender, attach_certificate));
        rig_.drain();
        return rig_.outcome(id_);
    }
    Rig& rig() { return rig_; }
    const Verdict& last() const { return rig_.verdicts.at(id_); }
    const std::vector<HashedId8>& evicted() const { return evicted_; }
    /// At 50 MHz.
    std::int64_t cipher_cycles() { return rig_.busy[Block::Cipher] / std::chrono::nanoseconds(20); }

private:
    Road& road_;
    Rig rig_;
    MessageId id_ = 0;
    std::vector<HashedId8> evicted_;
};

class Revoking : public testing::TestWithParam<std::tuple<Timing, bool>> {};

TEST_P(Revoking, AListInMidRunTakesItsCertificatesFromTheCacheAndLeavesTheOthers) {
    const auto [timing, is_implicit] = GetParam();
    Road road(tag_backend());
    ObuParams params = road.obu(timing);
    params.revocation_memory_bits = 10'000;
    Dialogue air(road, params);
    const Credential rogue = road.authority().issue(ticket_request(1, is_implicit));
    const Credential honest = road.authority().issue(ticket_request(2, is_implicit));
    ASSERT_EQ(air.hear(rogue), Outcome::Verified);
    ASSERT_EQ(air.hear(honest), Outcome::Verified);

    air.rig().obu.set_revocation_lists(road.authority().revoke({ticket_request(1, is_implicit)}));
    EXPECT_EQ(air.hear(rogue, false), Outcome::Revoked);
    EXPECT_EQ(air.last().engine_cycles, 0U);
    EXPECT_EQ(air.evicted(), std::vector{rogue.id});
    EXPECT_EQ(air.hear(rogue, false), Outcome::UnknownSigner);
    EXPECT_EQ(air.hear(rogue), Outcome::Revoked);
    EXPECT_EQ(air.hear(honest, false), Outcome::Verified);

    // From now on a hit asks the table nothing.
    const SimTime before = air.rig().busy[Block::Cache];
    EXPECT_EQ(air.hear(honest, false), Outcome::Verified);
    const SimTime plain_hit = air.rig().busy[Block::Cache] - before;
    air.rig().obu.set_revocation_lists({});
    EXPECT_EQ(air.hear(honest, false), Outcome::Verified);
    EXPECT_GT(air.rig().busy[Block::Cache] - before, 2 * plain_hit);
}

TEST_P(Revoking, ACertificateThatIsBeingCheckedWhenTheListComesIsNotTrustedAfterwards) {
    const auto [timing, is_implicit] = GetParam();
    Road road(tag_backend());
    ObuParams params = road.obu(timing);
    params.revocation_memory_bits = 10'000;
    Dialogue air(road, params);
    const Credential rogue = road.authority().issue(ticket_request(1, is_implicit));
    air.start(road.message(rogue));
    run_until(milliseconds(1));
    air.rig().obu.set_revocation_lists(road.authority().revoke({ticket_request(1, is_implicit)}));
    air.rig().drain();
    EXPECT_EQ(air.hear(rogue, false), Outcome::Revoked);
}

TEST_P(Revoking, ARevokedAuthorityEndsItsCachedTickets) {
    const auto [timing, is_implicit] = GetParam();
    Road road(tag_backend());
    ObuParams params = road.obu(timing);
    params.revocation_memory_bits = 10'000;
    Dialogue air(road, params);
    const Credential sender = road.authority().issue(ticket_request(1, is_implicit));
    ASSERT_EQ(air.hear(sender), Outcome::Verified);
    const TrustAnchor& authority = road.authority().anchor();
    air.rig().obu.set_revocation_lists(
        {{params.keys.trust_anchors.front().id, 2, {hashed_id10(authority.hash)}}});
    EXPECT_EQ(air.hear(sender, false), Outcome::Revoked);
}

TEST_P(Revoking, AResetAtAnyMomentOfAnExpansionLetsNoRevokedSenderPass) {
    const auto [timing, is_implicit] = GetParam();
    Road road(tag_backend());
    ObuParams params = road.obu(timing);
    const auto lists =
        road.authority().revoke({ticket_request(1, is_implicit), ticket_request(3, is_implicit)});
    params.keys.revocation_lists = lists;
    params.engines = engines("huang");
    Dialogue air(road, params);
    const Credential rogue = road.authority().issue(ticket_request(3, is_implicit));
    const Credential honest = road.authority().issue(ticket_request(2, is_implicit));
    for (SimTime delay = microseconds(1); delay < milliseconds(1); delay += delay / 20) {
        air.rig().obu.set_revocation_lists(lists);
        air.start(road.message(rogue));
        run_until(now() + delay);
        air.rig().obu.reset();
        ASSERT_EQ(air.hear(rogue), Outcome::Revoked) << delay.count();
        ASSERT_EQ(air.hear(honest), Outcome::Verified) << delay.count();
    }
}

INSTANTIATE_TEST_SUITE_P(Obu, Revoking,
                         testing::Combine(testing::Values(Timing::Loose, Timing::Approximate),
                                          testing::Bool()));

TEST(Revocation, ListsThatDoNotFitAreRefusedAndTheOldOnesStay) {
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Loose);
    params.keys.revocation_lists = road.authority().revoke({ticket_request(1, false)});
    Dialogue air(road, params);
    EXPECT_THROW(air.rig().obu.set_revocation_lists(revoked_vehicles(road, 1)), InputError);
    EXPECT_EQ(air.hear(road.sender(1)), Outcome::Revoked);
}

TEST(Revocation, ACachedTicketWhoseCaIsForgottenDoesNotOutliveANewList) {
    Road road(tag_backend());
    const CertificateAuthority second(tag_backend(), CurveId::P256, 2);
    ObuParams params = road.obu(Timing::Loose);
    const TrustAnchor second_root = second.provision(Road::request(1), 0, false).trust_anchors.front();
    params.keys.trust_anchors = {params.keys.trust_anchors.front(), second_root};
    params.learned_authorities = 1;
    params.revocation_memory_bits = 10'000;
    Dialogue air(road, params);
    const auto introduce = [&](const CertificateAuthority& ca) {
        // The signer's list, with a count of two.
        Credential sender = ca.issue(Road::request(1));
        const Bytes ticket = sender.certificate;
        append(sender.certificate, ca.anchor().certificate);
        Bytes message = road.message(sender);
        *(std::search(message.begin(), message.end(), ticket.begin(), ticket.end()) - 1) = 2;
        const MessageId id = air.start(message);
        air.rig().drain();
        EXPECT_EQ(air.rig().outcome(id), Outcome::Verified);
        return sender;
    };
    const Credential forgotten = introduce(road.authority());
    const Credential remembered = introduce(second);
    EXPECT_EQ(air.hear(forgotten, false), Outcome::Verified);
    air.rig().obu.set_revocation_lists({});
    EXPECT_EQ(air.hear(forgotten, false), Outcome::UnknownSigner);
    EXPECT_EQ(air.hear(remembered, false), Outcome::Verified);
    EXPECT_EQ(air.evicted(), std::vector{forgotten.id});
}

TEST(Revocation, EachPeriodCostsItsAesAndHashBlocksOnceForAsLongAsItKeepsItsBank) {
    constexpr std::int64_t kVehicles = 50;
    constexpr std::int64_t kAes = kVehicles * 2 * 21 * 13;
    constexpr std::int64_t kStep = kVehicles * 2 * 68;
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Loose);
    params.keys.revocation_lists = revoked_vehicles(road, kVehicles, 2);
    Dialogue air(road, params);
    std::uint64_t serial = 0;
    const auto cost_of = [&](Time64 weeks_ago) {
        const std::int64_t before = air.cipher_cycles();
        EXPECT_EQ(air.hear(road.authority().issue(ticket_request(++serial, true, weeks_ago))),
                  Outcome::Verified);
        return air.cipher_cycles() - before;
    };
    EXPECT_EQ(cost_of(3), 0) << "seeds do not run backwards";
    EXPECT_EQ(cost_of(2), kAes);
    EXPECT_EQ(cost_of(1), kAes + kStep);
    EXPECT_EQ(cost_of(2), 0);
    EXPECT_EQ(cost_of(0), kAes + 2 * kStep);
    EXPECT_EQ(cost_of(2), 0);
    EXPECT_EQ(cost_of(1), kAes + kStep);
}

TEST(Revocation, MessagesOfMorePeriodsThanBanksAllGetTheirVerdicts) {
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Approximate);
    params.revocation_periods = 1;
    for (Time64 weeks_ago = 0; weeks_ago < 4; ++weeks_ago) {
        params.keys.revocation_lists.push_back(
            road.authority().revoke({ticket_request(weeks_ago, true, weeks_ago)})[0]);
    }
    Dialogue air(road, params);
    for (std::uint64_t serial = 0; serial < 12; ++serial) {
        air.start(road.message(road.authority().issue(ticket_request(serial, true, serial % 4))));
    }
    air.rig().drain();
    for (MessageId id = 1; id <= 12; ++id) {
        EXPECT_EQ(air.rig().outcome(id), id <= 4 ? Outcome::Revoked : Outcome::Verified) << id;
    }
}

TEST(Revocation, OnlyMessagesThatNeedAPeriodWaitForItAndTheFirmwareIsNotBlamed) {
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Loose);
    params.keys.revocation_lists = revoked_vehicles(road, 15'000);
    Dialogue air(road, params);
    const Credential waiter = road.authority().issue(ticket_request(1, true));
    const MessageId first = air.start(road.message(waiter));
    const MessageId by_digest = air.start(road.message(waiter, false));
    const MessageId listed = air.start(road.message(road.authority().issue(ticket_request(19'999, true))));
    RandomStream random(1, "encryption");
    const MessageId other = air.start(
        encrypt_message(tag_backend(), *params.keys.decryption, road.message(road.sender(2)), random).bytes);
    air.rig().obu.send(100, Road::payload(), kCam);

    // The AES blocks alone take 15,000 x 42 x 13 cycles, or 163.8 ms.
    run_until(milliseconds(163));
    EXPECT_EQ(air.rig().outcome(other), Outcome::Verified);
    EXPECT_EQ(air.rig().outcome(100), Outcome::Signed);
    EXPECT_EQ(air.rig().verdicts.size(), 2U);
    EXPECT_FALSE(air.rig().obu.is_stuck());
    EXPECT_EQ(air.rig().obu.stall(), std::nullopt);
    air.rig().drain();
    EXPECT_EQ(air.rig().outcome(first), Outcome::Verified);
    EXPECT_EQ(air.rig().outcome(by_digest), Outcome::Verified);
    EXPECT_EQ(air.rig().outcome(listed), Outcome::Revoked);
}

TEST(Revocation, AListThatComesAtAnyMomentOfAnExpansionDecidesForThoseThatWait) {
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Loose);
    const auto old_lists = revoked_vehicles(road, 4);
    params.keys.revocation_lists = old_lists;
    Dialogue air(road, params);
    // The four vehicles take more than 43 us.
    for (std::uint64_t serial = 0; serial < 150; ++serial) {
        air.rig().obu.set_revocation_lists(old_lists);
        const MessageId id = air.start(road.message(road.authority().issue(ticket_request(serial, true))));
        run_until(now() + serial * std::chrono::nanoseconds(370) + microseconds(1));
        air.rig().obu.set_revocation_lists(road.authority().revoke({ticket_request(serial, true)}));
        air.rig().drain();
        ASSERT_EQ(air.rig().outcome(id), Outcome::Revoked) << serial;
    }
}

}  // namespace
}  // namespace obu::test
