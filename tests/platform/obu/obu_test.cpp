#include "models/lib/files/files.h"
#include "models/lib/wire/signed_digest.h"
#include "tests/platform/obu/rig.h"
#include "tests/support/reports.h"
#include "tests/support/simulate.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

INSTANTIATE_TEST_SUITE_P(, ObuInEitherMode, testing::Values(Timing::Loose, Timing::Approximate),
                         [](const auto& mode) {
                             return mode.param == Timing::Loose ? "Loose" : "Approximate";
                         });

TEST_P(ObuInEitherMode, WhatOneSignsAnotherVerifies) {
    const Road road(openssl_backend());
    auto signer_params = road.obu(GetParam(), 1000);
    signer_params.backend = nullptr;
    Rig signer("signer", signer_params);
    Rig verifier("verifier", road.obu(GetParam(), 2000));
    signer.obu.probes().delivery.connect(
        [&](const Delivery& sent) { verifier.obu.receive(sent.message, sent.bytes); });

    signer.obu.send(1, Road::payload(), kCam, true);
    signer.obu.send(2, Road::payload(), kCam, false);
    signer.drain();
    signer.obu.change_pseudonym();
    signer.obu.send(3, Road::payload(), kCam, false);
    signer.obu.send(4, Road::payload(), kCam, true);
    signer.drain();
    verifier.drain();

    EXPECT_EQ(verifier.outcome(3), Outcome::UnknownSigner)
        << "the new pseudonym's digest came before its certificate";
    for (const MessageId id : {1, 2, 4}) {
        EXPECT_EQ(signer.outcome(id), Outcome::Signed);
        EXPECT_EQ(verifier.outcome(id), Outcome::Verified);
        EXPECT_EQ(verifier.verdicts[id].cache, id == 2 ? CacheUse::Hit : CacheUse::Miss);
        EXPECT_EQ(verifier.at[Endpoint::Ipm][id].bytes, Road::payload());
    }
}

TEST(Obu, OpenSslAcceptsWhatTheDatapathSignsWithEachKindOfNonce) {
    std::vector<std::pair<ObuParams, std::unique_ptr<Rig>>> rigs;
    for (const auto curve : {CurveId::P256, CurveId::P224, CurveId::BrainpoolP256r1}) {
        for (const auto nonces : {NonceKind::Lfsr, NonceKind::HmacDrbg, NonceKind::Rfc6979}) {
            auto params = Road(openssl_backend(), curve).obu(Timing::Loose);
            params.backend = nullptr;
            params.nonces = nonces;
            rigs.emplace_back(params, std::make_unique<Rig>(sc_core::sc_gen_unique_name("obu"), params));
            rigs.back().second->obu.send(1, Road::payload(), kCam);
        }
    }
    for (auto& [params, rig] : rigs) {
        rig->drain();
        const auto data = parse_secured_message(rig->at[Endpoint::Radio][1].bytes).signed_data;
        const auto& pseudonym = params.keys.pseudonyms.front();
        const auto digest = signed_digest(*pseudonym.scheme, data.to_be_signed, pseudonym.hash);
        EXPECT_TRUE(openssl_backend().run(verify_job(digest, data.signature, pseudonym.public_key)).ok);
    }
}

TEST_P(ObuInEitherMode, RoutingGetsMultiHopPayloadsAndEveryNotice) {
    Road road(openssl_backend());
    Rig rig("obu", road.obu(GetParam()));
    const auto sender = road.sender(1);
    rig.obu.receive(1, road.message(sender));
    rig.obu.receive(2, road.message(sender, true, false, Hops::Multi));
    rig.obu.receive(3, road.message(sender, true, true, Hops::Multi));
    rig.obu.receive(4, Bytes());
    rig.obu.receive(5, Bytes(60'000, 3));
    rig.obu.receive(6, Road::payload(), false);
    rig.drain();
    EXPECT_EQ(rig.at[Endpoint::Routing].count(1), 0U);
    EXPECT_EQ(rig.at[Endpoint::Routing][2].bytes, Road::payload(Hops::Multi));
    for (const auto& [id, outcome] : std::map<MessageId, Outcome>{{3, Outcome::BadSignature},
                                                                  {4, Outcome::Malformed},
                                                                  {5, Outcome::Malformed},
                                                                  {6, Outcome::Unsecured}}) {
        EXPECT_EQ(name_of(rig.outcome(id)), name_of(outcome));
        EXPECT_TRUE(rig.at[Endpoint::Ipm][id].is_notice);
        EXPECT_TRUE(rig.at[Endpoint::Routing][id].is_notice);
    }
}

TEST(Obu, ACacheSearchIsHiddenBehindTheHash) {
    Road road(openssl_backend());
    Rig rig("obu", road.obu(Timing::Loose));
    const auto sender = road.sender(1);
    rig.obu.receive(1, road.message(sender));
    rig.drain();
    const auto message = road.message(sender);
    rig.obu.receive(2, message);
    rig.drain();
    // From the lookup's command: one instruction to the hash's; then, each transfer with a cycle for its
    // grant, what is signed, its blocks, the certificate's hash, two blocks, and the digest.
    const auto bytes = parse_secured_message(message).signed_data.to_be_signed.size();
    const auto cycles = 2 + (1 + (bytes + 3) / 4) + 68 * ((bytes + 8) / 64 + 1) + (1 + 8) + 68 * 2 + (1 + 8);
    EXPECT_EQ(rig.verdicts[2].stages[static_cast<std::size_t>(Stage::Hash)], cycles * kCycleAt50Mhz);
    EXPECT_EQ(rig.verdicts[2].stages[static_cast<std::size_t>(Stage::Queue)], SimTime());
    EXPECT_GT(rig.verdicts[1].engine_cycles, 19 * rig.verdicts[2].engine_cycles / 10)
        << "a miss costs a second check";
}

TEST(Obu, ADelayLoopInTheFirmwareAddsExactlyItsCycles) {
    Road road(openssl_backend());
    auto slow_params = road.obu(Timing::Loose);
    auto policy = read_file(source_path("sw/firmware/policy.psm"));
    const std::string label = "find_place:";
    policy.insert(policy.find(label) + label.size(), " LOAD sF, 100'd\ndelay: SUB sF, 01\nJUMP NZ, delay\n");
    AssemblerOptions options;
    options.built_in = firmware_files();
    slow_params.controller.program =
        assemble_text("slow.psm", "INCLUDE \"core.psm\"\n" + policy + "INCLUDE \"vector.psm\"\n", options);
    Rig plain("plain", road.obu(Timing::Loose));
    Rig slow("slow", slow_params);
    const auto sender = road.sender(1);
    for (const MessageId id : {1, 2}) {
        run_until(id * milliseconds(50));
        const auto message = road.message(sender);
        plain.obu.receive(id, message);
        slow.obu.receive(id, message);
        slow.drain();
        EXPECT_EQ(slow.at[Endpoint::Ipm][id].time - plain.at[Endpoint::Ipm][id].time,
                  2 * (1 + 2 * 100) * kCycleAt50Mhz);
    }
}

TEST(Obu, WithFirmwareThatOnlyLoopsNothingIsVerifiedAndTheStallIsNamed) {
    Road road(openssl_backend());
    auto params = road.obu(Timing::Loose);
    params.controller.program = assemble_text("loop.psm", "\nhere: JUMP here\n", {});
    Rig rig("obu", params);
    rig.obu.receive(1, road.message(road.sender(1)));
    run_until(milliseconds(50));
    EXPECT_EQ(rig.obu.stall(), std::nullopt);
    run_until(milliseconds(200));
    EXPECT_EQ(rig.outcome(1), Outcome::InFlight);
    EXPECT_EQ(rig.obu.stall().value_or("").rfind("loop.psm:2: the OBU stalled at 0.0", 0), 0U);
}

TEST_P(ObuInEitherMode, ADigestWaitsForTheCertificateThatAnotherEngineIsChecking) {
    Road road(openssl_backend());
    auto params = road.obu(GetParam());
    params.engines.count = 4;
    Rig rig("obu", params);
    auto forged_request = Road::request(2);
    forged_request.is_forged = true;
    MessageId id = 0;
    for (const auto& sender : {road.sender(1), road.authority().issue(forged_request)}) {
        for (const bool attach : {true, false, false}) {
            rig.obu.receive(++id, road.message(sender, attach));
        }
    }
    rig.drain();
    for (const MessageId waited : {2, 3}) {
        EXPECT_EQ(rig.outcome(waited), Outcome::Verified);
        EXPECT_EQ(rig.verdicts[waited].cache, CacheUse::Hit);
        EXPECT_GT(rig.verdicts[waited].stages[static_cast<std::size_t>(Stage::CertificateCheck)],
                  milliseconds(9));
    }
    EXPECT_EQ(rig.outcome(4), Outcome::BadCertificate);
    EXPECT_EQ(rig.outcome(5), Outcome::UnknownSigner) << "only a certificate that passed is cached";
    EXPECT_EQ(rig.outcome(6), Outcome::UnknownSigner);
}

TEST(Obu, TwoCopiesOnTwoEnginesPassOnlyOnce) {
    Road road(openssl_backend());
    auto params = road.obu(Timing::Loose);
    params.engines.count = 2;
    Rig rig("obu", params);
    const auto sender = road.sender(1);
    rig.obu.receive(1, road.message(sender));
    rig.drain();
    const auto message = road.message(sender);
    rig.obu.receive(2, message);
    rig.obu.receive(3, message);
    rig.drain();
    EXPECT_EQ(rig.outcome(2), Outcome::Verified);
    EXPECT_EQ(rig.outcome(3), Outcome::Replayed);
}

TEST(Obu, ASigningEngineLeavesTheOthersToVerify) {
    Road road(openssl_backend());
    auto params = road.obu(Timing::Loose);
    params.signing_engine = engines("huang");
    Rig rig("obu", params);
    rig.obu.receive(1, road.message(road.sender(1)));
    run_until(milliseconds(1));
    rig.obu.send(2, Road::payload(), kCam);
    rig.obu.send(3, Road::payload(), kCam);
    rig.drain();
    EXPECT_LT(rig.at[Endpoint::Radio].at(3).time, milliseconds(2));
    EXPECT_EQ(rig.busy[Block::Engine], rig.verdicts[1].engine_cycles * kCycleAt50Mhz);
}

TEST_P(ObuInEitherMode, AnyDesignUnderBurstsDecidesEachMessageOnceAndPassesNoForgery) {
    Road road(tag_backend());
    RandomStream random(1, "designs");
    const ExpectedReports shortened_queues("obusim/parameters");
    std::vector<std::unique_ptr<Rig>> rigs(40);
    for (auto& rig : rigs) {
        rig = std::make_unique<Rig>(sc_core::sc_gen_unique_name("obu"),
                                    random_design(road, GetParam(), random));
    }
    for (auto& rig : rigs) {
        std::map<MessageId, bool> is_forged;
        for (MessageId id = 1; id <= 200; ++id) {
            auto request = Road::request(random.below(6));
            request.is_implicit = request.serial % 2 == 0;
            if (random.chance(0.1)) {
                rig->obu.send(id, Road::payload(), kCam);
            } else {
                is_forged[id] = random.chance(0.2);
                rig->obu.receive(
                    id, road.message(road.authority().issue(request), random.chance(0.5), is_forged[id],
                                     random.chance(0.2) ? Hops::Multi : Hops::Single));
            }
            run_until(now() + SimTime(1) + from_seconds(random.chance(0.7) ? 0 : random.exponential(2e-3)));
        }
        rig->drain();
        ASSERT_EQ(rig->verdicts.size(), 200U);
        for (const auto& [id, forged] : is_forged) {
            const auto& verdict = rig->verdicts[id];
            const auto& at_ipm = rig->at[Endpoint::Ipm];
            EXPECT_EQ(verdict.outcome == Outcome::Verified, at_ipm.count(id) > 0 && !at_ipm.at(id).is_notice);
            EXPECT_EQ(verdict.outcome == Outcome::Verified, verdict.authenticated);
            if (!is_dropped(verdict.outcome) && verdict.outcome != Outcome::UnknownSigner) {
                EXPECT_EQ(name_of(verdict.outcome), forged ? "bad_signature" : "verified");
            }
        }
    }
}

}  // namespace
}  // namespace obu::test
