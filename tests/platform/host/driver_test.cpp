#include <gmock/gmock.h>

#include "tests/platform/host/host_rig.h"

namespace obu::test {
namespace {

TEST(HostDriver, FindsNoDeviceOnAnEmptyBus) {
    const obu_host_bus empty{[](void*, std::uint32_t) { return UINT32_MAX; },
                             [](void*, std::uint32_t, std::uint32_t) { FAIL() << "it wrote"; }, nullptr};
    obu_host driver;
    EXPECT_EQ(obu_host_open(&driver, &empty), OBU_HOST_NO_DEVICE);
}

TEST(HostDriver, SaysWhatDoesNotFitNowOrEver) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose), {2, 2048});
    rig.run([&] {
        const Bytes message = road.message(road.sender(1));
        EXPECT_EQ(rig.submit(Bytes(1025)), OBU_HOST_TOO_LONG);
        EXPECT_EQ(rig.submit(message), OBU_HOST_OK);
        EXPECT_EQ(obu_host_load_lists(&rig.driver, 0, message.data(), message.size()), OBU_HOST_BUSY);
        EXPECT_EQ(rig.submit(road.message(road.sender(1))), OBU_HOST_OK);
        EXPECT_EQ(rig.submit(message), OBU_HOST_BUSY);

        const auto cut = rig.next_result(Road::payload().size() - 1);
        EXPECT_EQ(cut.status, OBU_HOST_STATUS_OUTPUT_TOO_SMALL);
        EXPECT_FALSE(obu_host_is_verified(&cut));
        EXPECT_EQ(rig.next_result(Road::payload().size()).output, Road::payload());
    });
}

TEST(HostDriver, GivesTheCommandsThatAResetCutOffOldestFirst) {
    Road road(tag_backend());
    HostRig rig(road.obu(Timing::Loose));
    rig.run([&] {
        const Credential sender = road.sender(1);
        const Bytes message = road.message(sender);
        // The oldest that is cut off is then not the driver's first job.
        rig.submit({}, 0);
        rig.submit(message, 1);
        EXPECT_EQ(rig.next_result().tag, 0U);
        rig.submit(road.message(sender), 2);
        sc_core::wait(1, sc_core::SC_MS);
        EXPECT_FALSE(rig.interrupt.read());
        rig.pulse_reset();
        rig.await_interrupt();
        for (const std::uint32_t tag : {1, 2}) {
            const auto result = rig.next_result();
            EXPECT_EQ(result.tag, tag);
            EXPECT_EQ(result.status, OBU_HOST_STATUS_RESET);
        }
        EXPECT_EQ(rig.verify(message), Outcome::Verified);
        obu_host_reset(&rig.driver);
        EXPECT_EQ(rig.verify(message), Outcome::Replayed);
    });
}

class HostResets : public ObuInEitherMode {};

/// Resets come between any two of the driver's accesses, and at any time while it waits.
TEST_P(HostResets, WheneverTheyComeEachCommandGetsItsOwnResultOnce) {
    Road road(tag_backend());
    ObuParams params = road.obu(GetParam());
    params.engines = engines("glas", 2);
    params.engines.clock_mhz = 5000;
    // A message that passed unseen would otherwise be a replay at its second attempt.
    params.firmware.check_replay = false;
    HostRig rig(params, {4, 4096});
    RandomStream random(1, "resets");
    rig.after_access = [&] {
        if (random.chance(0.001)) {
            rig.pulse_reset();
        }
    };
    sc_core::sc_spawn([&] {
        for (;;) {
            sc_core::wait(to_sc_time(std::chrono::nanoseconds(random.below(1'500'000))));
            rig.pulse_reset();
        }
    });
    rig.run([&] {
        constexpr std::uint32_t kCommands = 300;
        const auto is_own = [](std::uint32_t tag) { return tag % 5 == 0; };
        const auto is_forged = [](std::uint32_t tag) { return tag % 3 == 0; };
        const auto submit = [&](std::uint32_t tag) {
            return is_own(tag) ? obu_host_sign(&rig.driver, tag, kCam, &tag, sizeof tag, 0)
                               : rig.submit(road.message(road.sender(tag), true, is_forged(tag)), tag);
        };
        std::vector<int> results(kCommands);
        int cut_off = 0;
        for (std::uint32_t sent = 0, done = 0; done < kCommands;) {
            for (; sent < kCommands && sent - done < 4; ++sent) {
                ASSERT_EQ(submit(sent), OBU_HOST_OK);
            }
            const auto result = rig.next_result();
            if (result.status == OBU_HOST_STATUS_RESET) {
                ++cut_off;
                ASSERT_EQ(submit(result.tag), OBU_HOST_OK);
                continue;
            }
            ++done;
            ++results.at(result.tag);
            if (is_own(result.tag)) {
                const auto sent_message = parse_secured_message(result.output);
                ASSERT_EQ(sent_message.signed_data.payload.copy(), bytes_of(result.tag).copy());
            } else if (is_forged(result.tag)) {
                ASSERT_EQ(result.outcome, OBU_HOST_OUTCOME_BAD_SIGNATURE);
                ASSERT_EQ(result.id, road.sender(result.tag).id);
            } else {
                ASSERT_TRUE(obu_host_is_verified(&result));
                ASSERT_EQ(result.output, Road::payload());
            }
        }
        EXPECT_THAT(results, testing::Each(1));
        EXPECT_GT(cut_off, 100);
    });
}

TEST_P(HostResets, ALoadThatIsCutOffChangesNothing) {
    Road road(openssl_backend());
    HostRig rig(road.obu(GetParam()));
    rig.run([&] {
        const Bytes oer = CertificateAuthority(openssl_backend(), CurveId::P256, 2).certificate();
        obu_host_load_anchors(&rig.driver, 0, oer.data(), oer.size());
        EXPECT_EQ(rig.submit({}), OBU_HOST_BUSY);
        sc_core::wait(1, sc_core::SC_MS);
        rig.pulse_reset();
        EXPECT_EQ(rig.next_result().status, OBU_HOST_STATUS_RESET);
        sc_core::wait(100, sc_core::SC_MS);
        EXPECT_EQ(rig.verify(road.message(road.sender(1))), Outcome::Verified);
    });
}

INSTANTIATE_TEST_SUITE_P(Host, HostResets, testing::Values(Timing::Loose, Timing::Approximate));

}  // namespace
}  // namespace obu::test
