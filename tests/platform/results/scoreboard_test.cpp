#include "platform/results/scoreboard/scoreboard.h"

#include <set>

#include "bench.h"
#include "obusim/errors.h"
#include "obusim/message_writer.h"
#include "obusim/pki.h"
#include "obusim/random.h"

namespace obu::test {
namespace {

class Books : public testing::Test, public Bench {
protected:
    std::string breach(double time = 10'000) {
        return error_of<SimulationError>([&] { finish(time); });
    }
};

TEST_F(Books, AForgeryAtTheIpmNamesMessageTimeAndScriptLine) {
    pass(arrive(1), 2);
    GroundTruth truth = faulty(Fault::ForgedSignature);
    truth.script_line = 7;
    pass(arrive(3, truth), 12.5);
    EXPECT_EQ(error_of<SimulationError>([&] { arrive(20); }),
              "scoreboard: at 12.500 ms, rx message 2 (script line 7, arrived at 3.000 ms) reached the IPM "
              "although its signature is forged");
}

TEST_F(Books, AnHonestMessageMustNotPassUnchecked) {
    const MessageId id = arrive(1);
    probes.verdict({id, ms(2), Outcome::Verified});
    deliver(id, 3);
    EXPECT_TRUE(contains(breach(), "no engine had accepted its signature"));
}

TEST_F(Books, APayloadNeedsAVerdict) {
    deliver(arrive(1), 3);
    EXPECT_TRUE(contains(breach(), "it had no verdict"));
}

TEST_F(Books, ARejectedPayloadMustNotArrive) {
    const MessageId id = arrive(1);
    decide(id, 2, Outcome::BadSignature);
    deliver(id, 3);
    EXPECT_TRUE(contains(breach(), "its verdict was bad_signature"));
}

TEST_F(Books, APayloadArrivesOnce) {
    const MessageId id = arrive(1);
    pass(id, 2);
    deliver(id, 3);
    EXPECT_TRUE(contains(breach(), "had been there before"));
}

TEST_F(Books, NoticesAndRoutingAreNoSecondDelivery) {
    const MessageId good = arrive(1);
    const MessageId bad = arrive(1);
    pass(good, 2);
    deliver(good, 2, Endpoint::Routing);
    decide(bad, 3, Outcome::Expired);
    probes.delivery({bad, ms(4), Endpoint::Ipm, true, {}});
    EXPECT_EQ(breach(), "");
}

TEST_F(Books, AMessageIsDecidedOnce) {
    const MessageId id = arrive(1);
    decide(id, 2, Outcome::QueueFull);
    arrive(3);
    decide(id, 4, Outcome::Stale);
    EXPECT_TRUE(contains(breach(), "decided twice, as queue_full and as stale"));
}

TEST_F(Books, AVerdictNeedsAMessage) {
    decide(arrive(1) + 1, 2, Outcome::QueueFull);
    EXPECT_TRUE(contains(breach(), "belongs to no message"));
}

TEST_F(Books, AReceivedMessageCannotEndAsSigned) {
    decide(arrive(1), 2, Outcome::Signed);
    EXPECT_TRUE(contains(breach(), "cannot end as signed"));
}

TEST_F(Books, StagesCannotExceedTheLatency) {
    Verdict late = verdict(arrive(1), 2, Outcome::Expired);
    late.stages[1] = ms(1.5);
    probes.verdict(late);
    EXPECT_TRUE(contains(breach(), "do not fit its latency"));
}

TEST_F(Books, AnIdleObuHasNothingInFlight) {
    arrive(1);
    end.obu_is_idle = true;
    EXPECT_TRUE(contains(breach(), "is lost"));
}

TEST_F(Books, AScriptsExpectationIsHeldToTheOutcome) {
    GroundTruth truth;
    truth.expected = Outcome::Stale;
    decide(arrive(1, truth), 2, Outcome::Stale);
    pass(arrive(3, truth), 4);
    EXPECT_TRUE(contains(breach(),
                         "message 2 (arrived at 3.000 ms) ended as verified, but the script expects stale"));
}

TEST(Expectation, FailsForAMessageInFlightUnlessTheRunWasInterrupted) {
    for (const bool interrupted : {false, true}) {
        Bench bench;
        OwnMessage own;
        own.expected = Outcome::Signed;
        bench.show(1, own);
        bench.end.interrupted = interrupted;
        EXPECT_EQ(error_of<SimulationError>([&] { bench.finish(2); }).empty(), interrupted);
    }
}

bool may_pass(Bench& bench, Fault fault, Bytes bytes = {}, bool assumed = false) {
    Verdict verdict =
        Bench::verdict(bench.arrive(5000, faulty(fault), std::move(bytes)), 5001, Outcome::Verified);
    verdict.assumed = assumed;
    bench.probes.verdict(verdict);
    bench.deliver(verdict.message, 5002);
    return error_of<SimulationError>([&] { bench.finish(6000); }).empty();
}

Bytes message_made_at_zero() {
    const WireSignature signature{&ecdsa_on(CurveId::P256), Blob(64)};
    return encode_signed_message(encode_to_be_signed(Bytes{1, 2, 3}, {36, 0}), {}, 1, signature);
}

TEST(Admission, AFaultMayPassOnlyIfItsCheckIsOff) {
    for (const auto& [fault, check] :
         {std::pair(Fault::ExpiredCertificate, &FirmwareSettings::check_validity),
          std::pair(Fault::NotPermitted, &FirmwareSettings::check_permissions),
          std::pair(Fault::Stale, &FirmwareSettings::check_freshness)}) {
        for (const bool is_on : {false, true}) {
            Bench bench;
            bench.obu.firmware.*check = is_on;
            EXPECT_EQ(may_pass(bench, fault, message_made_at_zero()), !is_on) << static_cast<int>(fault);
        }
    }
}

TEST(Admission, NoSettingExcusesARevokedMessage) {
    Bench bench;
    bench.obu.assume_all = bench.obu.firmware.accept_unknown_issuer = true;
    bench.obu.firmware.check_validity = bench.obu.firmware.check_permissions = false;
    EXPECT_FALSE(may_pass(bench, Fault::Revoked, {}, true));
}

TEST(Admission, AStaleSenderMayPassWithinTheUsersLimit) {
    Bench bench;
    bench.obu.freshness.beacon_age_s = 5.1;
    EXPECT_TRUE(may_pass(bench, Fault::Stale, message_made_at_zero()));
}

TEST(Admission, AcceptingUnknownIssuersExcusesOnlyAnAssumedCertificate) {
    for (const bool accepts : {false, true}) {
        for (const bool assumed : {false, true}) {
            for (const Fault fault : {Fault::ForgedCertificate, Fault::ForgedSignature}) {
                Bench bench;
                bench.obu.firmware.accept_unknown_issuer = accepts;
                EXPECT_EQ(may_pass(bench, fault, {}, assumed),
                          accepts && assumed && fault == Fault::ForgedCertificate);
            }
        }
    }
}

TEST(Admission, ACopyMayPassOnlyIfItsOriginalDidNotHoweverSmallTheFilter) {
    const auto copy_passes = [](Outcome original, Fault label) {
        Bench bench;
        bench.obu.replay_entries = 3;
        GroundTruth event;
        event.is_event = true;
        const MessageId id = bench.arrive(1, event, Bytes(20, 0xFF));
        original == Outcome::Verified ? bench.pass(id, 2) : bench.decide(id, 2, original);
        for (int other = 0; other < 3000; ++other) {
            const std::string text = "beacon " + std::to_string(other);
            bench.pass(bench.arrive(3 + other, {}, Bytes(text.begin(), text.end())), 3 + other);
        }
        return may_pass(bench, label, Bytes(20, 0xFF));
    };
    EXPECT_FALSE(copy_passes(Outcome::Verified, Fault::Replay));
    EXPECT_FALSE(copy_passes(Outcome::Verified, Fault::None));
    EXPECT_TRUE(copy_passes(Outcome::QueueFull, Fault::Replay));
}

TEST_F(Books, ACopyIsKnownHoweverLongItWaits) {
    pass(arrive(1, {}, message_made_at_zero()), 2);
    const MessageId copy = arrive(3, faulty(Fault::Replay), message_made_at_zero());
    for (int other = 0; other < 3000; ++other) {
        const std::string text = "beacon " + std::to_string(other);
        pass(arrive(5000 + other, {}, Bytes(text.begin(), text.end())), 5000 + other);
    }
    pass(copy, 9000);
    EXPECT_TRUE(contains(breach(), "the replay of a verified message"));
}

TEST(Admission, AStaleCopyMustNotPass) {
    Bench bench;
    EXPECT_FALSE(may_pass(bench, Fault::Replay, message_made_at_zero()));
}

TEST_F(Books, AnAssumedCertificateDoesNotStandInForTheMessagesSignature) {
    Verdict unchecked{arrive(1), ms(2), Outcome::Verified};
    unchecked.assumed = true;
    probes.verdict(unchecked);
    deliver(unchecked.message, 3);
    EXPECT_TRUE(contains(breach(), "no engine had accepted its signature"));
}

TEST(OwnSignatures, AWrongOneIsABreachUnderEveryBackend) {
    for (const EcBackend* backend :
         {&tag_backend(), &openssl_backend(), static_cast<const EcBackend*>(nullptr)}) {
        for (const bool is_wrong : {false, true}) {
            const EcBackend& signing = backend != nullptr ? *backend : openssl_backend();
            Bench bench;
            bench.obu.backend = backend;
            bench.obu.keys =
                CertificateAuthority(signing, CurveId::P256, 1).provision({1, {0, 1}, {36}}, 2, false);
            const Bytes payload{1, 2, 3};
            const Bytes sent = sign_message(signing, bench.obu.keys.pseudonyms[1],
                                            {payload, {36, 0}, false, Blob(Bytes(32, 7)), is_wrong})
                                   .bytes;
            const MessageId id = bench.show(1, OwnMessage{});
            bench.decide(id, 2, Outcome::Signed);
            bench.probes.delivery({id, ms(3), Endpoint::Radio, false, sent});
            const std::string error = error_of<SimulationError>([&] { bench.finish(4); });
            EXPECT_EQ(error.empty(), !is_wrong) << error;
            EXPECT_TRUE(contains(error, is_wrong ? "its signature is wrong" : ""));
        }
    }
}

TEST(Scoreboard, EveryMessageLeavesOnceAndInOrderOfTimeHoweverLongOthersStay) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        RandomStream random(seed, "books");
        std::set<std::uint64_t> closed;
        SimTime last_done{};
        std::size_t in_flight = 0;
        Scoreboard books(ObuParams{}, [&](const Message& message) {
            EXPECT_TRUE(closed.insert(message.number).second);
            EXPECT_EQ(message.arrival, ms(static_cast<double>(message.number)));
            in_flight += message.done ? 0 : 1;
            EXPECT_GE(message.done.value_or(last_done), last_done);
            last_done = message.done.value_or(last_done);
        });
        std::vector<MessageId> open;
        Frame frame;
        for (frame.number = 0; frame.number < 5000; ++frame.number) {
            const auto now = static_cast<double>(frame.number);
            books.advance(ms(now));
            open.push_back(books.enter(ms(now), frame));
            if (random.chance(1 - 0.05 * static_cast<double>(seed))) {
                std::swap(open[random.below(open.size())], open.back());
                books.record(Bench::verdict(open.back(), now + random.uniform(0, 9), Outcome::TooOld));
                open.pop_back();
            }
        }
        books.close(ms(6000), false, false);
        books.check();
        EXPECT_EQ(closed.size(), 5000U);
        EXPECT_EQ(in_flight, open.size());
    }
}

}  // namespace
}  // namespace obu::test
