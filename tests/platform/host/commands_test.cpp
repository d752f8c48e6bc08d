#include <gmock/gmock.h>

#include "tests/platform/host/host_rig.h"
#include "tests/support/reports.h"

namespace obu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HostCommands : public ObuInEitherMode {};

TEST_P(HostCommands, OnlyAGenuineMessageGivesItsPayload) {
    Road road(openssl_backend());
    HostRig rig(road.obu(GetParam()));
    const Credential sender = road.sender(1);
    rig.run([&] {
        auto result = rig.result_of(rig.submit(road.message(sender), 0xCAFE'F00D));
        EXPECT_TRUE(obu_host_is_verified(&result));
        EXPECT_EQ(result.tag, 0xCAFE'F00DU);
        EXPECT_EQ(result.output, Road::payload());
        EXPECT_EQ(result.psid, kCam);
        EXPECT_EQ(result.flags, 0U);

        result = rig.result_of(rig.submit(road.message(sender, false, false, Hops::Multi)));
        EXPECT_EQ(result.flags, OBU_HOST_FLAG_ROUTE);
        EXPECT_EQ(rig.result_of(rig.submit(road.encrypted(road.message(sender)))).output, Road::payload());

        result = rig.result_of(rig.submit(road.message(sender, true, true)));
        EXPECT_FALSE(obu_host_is_verified(&result));
        EXPECT_EQ(result.outcome, OBU_HOST_OUTCOME_BAD_SIGNATURE);
        EXPECT_EQ(result.id, sender.id);
        EXPECT_EQ(result.output_bytes, 0U);
        EXPECT_EQ(rig.verify({}), Outcome::Malformed);
        EXPECT_FALSE(rig.interrupt.read());
    });
}

TEST_P(HostCommands, ASignatureIsUnderThePseudonymOfItsPlaceInTheRing) {
    Road road(openssl_backend());
    const ObuParams params = road.obu(GetParam());
    const auto& pseudonyms = params.keys.pseudonyms;
    HostRig rig(params);
    rig.device.allow_lead_until(std::chrono::seconds(100));
    rig.run([&] {
        const Bytes payload = Road::payload();
        obu_host_sign(&rig.driver, 0, kCam, payload.data(), payload.size(), 0);
        obu_host_sign(&rig.driver, 1, kCam, payload.data(), payload.size(), OBU_HOST_OPTION_DIGEST);
        obu_host_change_pseudonym(&rig.driver, 2);
        obu_host_change_pseudonym(&rig.driver, 3);
        obu_host_sign(&rig.driver, 4, kCam, payload.data(), payload.size(), 0);
        std::map<std::uint32_t, HostRig::Result> results;
        for (int count = 0; count < 5; ++count) {
            const auto result = rig.next_result();
            results[result.tag] = result;
        }
        EXPECT_EQ(results[2].id, pseudonyms[1].id);
        EXPECT_EQ(results[3].id, pseudonyms[2].id);
        for (const auto& [tag, pseudonym] : {std::pair(0, 0), {1, 0}, {4, 2}}) {
            const SignedData sent = parse_secured_message(results[tag].output).signed_data;
            EXPECT_EQ(results[tag].outcome, OBU_HOST_OUTCOME_SIGNED);
            EXPECT_EQ(sent.signer(), pseudonyms[pseudonym].id);
            EXPECT_EQ(sent.certificate.has_value(), tag != 1);
            EXPECT_EQ(rig.result_of(rig.submit(results[tag].output)).output, payload);
        }
    });
}

TEST_P(HostCommands, NewAnchorsEndTheTrustInCachedSenders) {
    Road road(openssl_backend());
    const CertificateAuthority other(openssl_backend(), CurveId::P256, 2);
    const Credential old_sender = road.sender(1);
    const Credential new_sender = other.issue(Road::request(1));
    HostRig rig(road.obu(GetParam()));
    rig.run([&] {
        const auto load = [&](const Bytes& oer) {
            return rig.result_of(obu_host_load_anchors(&rig.driver, 0, oer.data(), oer.size())).status;
        };
        ExpectedReports refusals("obusim/host");
        Bytes forged = other.certificate();
        forged.back() ^= 1;
        EXPECT_EQ(load(forged), OBU_HOST_STATUS_REFUSED);
        EXPECT_EQ(load({1, 2, 3}), OBU_HOST_STATUS_REFUSED);
        EXPECT_THAT(refusals.messages, ElementsAre(HasSubstr("damaged or forged"), HasSubstr("certificate")));
        EXPECT_EQ(rig.verify(road.message(old_sender)), Outcome::Verified);
        EXPECT_EQ(rig.verify(road.message(new_sender)), Outcome::UnknownIssuer);

        EXPECT_EQ(load(other.certificate()), OBU_HOST_STATUS_DONE);
        EXPECT_EQ(rig.verify(road.message(old_sender, false)), Outcome::UnknownSigner);
        EXPECT_EQ(rig.verify(road.message(old_sender)), Outcome::UnknownIssuer);
        obu_host_reset(&rig.driver);
        EXPECT_EQ(rig.verify(road.message(new_sender)), Outcome::Verified);
    });
}

TEST_P(HostCommands, OnlyAListUnderAnAnchorRevokes) {
    Road road(openssl_backend());
    ObuParams params = road.obu(GetParam());
    params.revocation_memory_bits = 10'000;
    HostRig rig(params);
    const auto list_of = [](const CertificateAuthority& authority, std::size_t entries, Time64 due) {
        std::vector<CertificateRequest> requests;
        while (requests.size() < entries) {
            requests.push_back(Road::request(requests.size() + 1));
        }
        return authority.sign(authority.revoke(requests).front(), {kEpoch - 2'000'000, due});
    };
    constexpr Time64 kLater = kEpoch + 100'000'000;
    rig.run([&] {
        const auto load = [&](const Bytes& oer) {
            return rig.result_of(obu_host_load_lists(&rig.driver, 0, oer.data(), oer.size()));
        };
        ExpectedReports reports("obusim/host");
        const CertificateAuthority stranger(openssl_backend(), CurveId::P256, 2);
        EXPECT_EQ(load(list_of(stranger, 1, kLater)).status, OBU_HOST_STATUS_REFUSED);
        EXPECT_EQ(load(list_of(road.authority(), 500, kLater)).status, OBU_HOST_STATUS_REFUSED);
        EXPECT_THAT(reports.messages,
                    ElementsAre(HasSubstr("not trusted"), HasSubstr("revocation_memory_bits")));
        EXPECT_EQ(rig.verify(road.message(road.sender(1))), Outcome::Verified);

        const auto loaded = load(list_of(road.authority(), 1, kLater));
        EXPECT_EQ(loaded.status, OBU_HOST_STATUS_DONE);
        EXPECT_EQ(loaded.flags, 0U);
        EXPECT_EQ(rig.verify(road.message(road.sender(1), false)), Outcome::Revoked);
        EXPECT_EQ(rig.verify(road.message(road.sender(2))), Outcome::Verified);

        EXPECT_EQ(load(list_of(road.authority(), 2, kEpoch - 1'000'000)).flags, OBU_HOST_FLAG_OUTDATED);
        EXPECT_EQ(rig.verify(road.message(road.sender(2))), Outcome::Revoked);
    });
}

INSTANTIATE_TEST_SUITE_P(Host, HostCommands, testing::Values(Timing::Loose, Timing::Approximate));

TEST(HostSettings, EachMessageMeetsTheClockAndPositionOfItsPlaceInTheRing) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose));
    rig.run([&] {
        const Credential sender = road.sender(1);
        rig.submit(road.message(sender), 1);
        obu_host_set_clock(&rig.driver, 2, kEpoch + 900'000'000);
        rig.submit(road.message(sender), 3);
        std::map<std::uint32_t, std::uint32_t> outcomes;
        for (int count = 0; count < 3; ++count) {
            const auto result = rig.next_result();
            outcomes[result.tag] = result.outcome;
        }
        EXPECT_EQ(outcomes[1], OBU_HOST_OUTCOME_VERIFIED);
        EXPECT_EQ(outcomes[3], OBU_HOST_OUTCOME_STALE);

        constexpr Psid kDenm = 37;
        const auto place_in_event = [&] {
            return parse_secured_message(rig.sign({1}, 0, kDenm).output).signed_data.generation_location;
        };
        rig.result_of(obu_host_set_position(&rig.driver, 0, -338'688'000, -1'512'093'000));
        const auto place = place_in_event();
        ASSERT_TRUE(place);
        EXPECT_EQ(place->latitude, -338'688'000);
        EXPECT_EQ(place->longitude, -1'512'093'000);
        rig.result_of(obu_host_forget_position(&rig.driver, 0));
        EXPECT_FALSE(place_in_event());
    });
}

TEST(HostTiming, ALoadOfAnchorsTakesAnEnginesTimeForEachCertificate) {
    Road road(openssl_backend());
    HostRig rig(road.obu(Timing::Loose));
    rig.run([&] {
        // A new sender also costs two verifications, but only one of the two unpackings.
        const Bytes message = road.message(road.sender(1));
        rig.verify(message);
        const SimTime sender_time = now();
        const Bytes& oer = road.authority().certificate();
        rig.result_of(obu_host_load_anchors(&rig.driver, 0, oer.data(), oer.size()));
        EXPECT_NEAR(to_seconds(now() - sender_time) / to_seconds(sender_time), 1.1, 0.15);
    });
}

TEST(HostSigning, WithoutAPseudonymNothingIsSignedOrChanged) {
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Loose);
    params.keys.pseudonyms.clear();
    HostRig rig(params);
    rig.run([&] {
        ExpectedReports refusals("obusim/host");
        EXPECT_EQ(rig.sign({1}).outcome, OBU_HOST_OUTCOME_SKIPPED);
        EXPECT_EQ(rig.result_of(obu_host_change_pseudonym(&rig.driver, 0)).status, OBU_HOST_STATUS_REFUSED);
    });
}

TEST(HostArea, CountsEveryBitThatTheHostCanAddress) {
    const auto usual = HostInterface::area({});
    const auto doubled = HostInterface::area({16, 128 * 1024});
    EXPECT_GT(usual.memory_bits, 8U * (64 * 1024 + 2 * 16 * 32));
    EXPECT_EQ(doubled.memory_bits - usual.memory_bits, 8U * 64 * 1024);
    EXPECT_NEAR(doubled.memory.value - usual.memory.value, 8 * 64 * 1024 * ge::kSramBit.value * 8 / 6, 1);
    // The figures of docs/host.md.
    EXPECT_NEAR(usual.logic.value, 18'000, 500);
    EXPECT_NEAR(usual.memory.value, 504'000, 500);
}

}  // namespace
}  // namespace obu::test
