#include <numeric>

#include "models/lib/wire/signed_digest.h"
#include "rig.h"

namespace obu::test {
namespace {

/// A beacon whose header has no generation time.
Bytes undated_message(const Credential& signer, std::uint8_t content) {
    constexpr std::size_t kPreambleAndPsid = 3;
    Bytes to_be_signed = encode_to_be_signed(Bytes{content}, {kCam, 0});
    to_be_signed.resize(to_be_signed.size() - sizeof(Time64));
    to_be_signed[to_be_signed.size() - kPreambleAndPsid] = 0;
    const Digest digest = signed_digest(*signer.scheme, to_be_signed, signer.hash);
    const JobResult signature = tag_backend().run(
        {signer.scheme, Operation::Sign, digest, {}, {}, {}, signer.private_key, Blob(Bytes(32, 7))});
    return encode_signed_message(to_be_signed, signer.certificate, signer.id,
                                 {signer.scheme, signature.output});
}

void receive_in_turn(Rig& rig, const std::vector<Bytes>& messages) {
    run_until(microseconds(1));
    MessageId id = 0;
    for (const Bytes& message : messages) {
        rig.obu.receive(++id, message);
        rig.drain();
    }
}

TEST(Evidence, AnUndatedMessageThatIsLetInIsAssumedFreshAndNeverPassesTwice) {
    Road road(tag_backend());
    ObuParams params = road.obu(Timing::Loose);
    params.replay_entries = 2;
    params.firmware.waived = {Rule::GenerationTime};
    Rig rig("obu", params);
    const Credential sender = road.sender(1);
    receive_in_turn(rig, {undated_message(sender, 1), undated_message(sender, 2), undated_message(sender, 3),
                          undated_message(sender, 1), undated_message(sender, 2), undated_message(sender, 3),
                          road.message(sender)});
    int forgotten = 0;
    for (const MessageId id : {1, 2, 3}) {
        EXPECT_EQ(rig.outcome(id), Outcome::Verified);
        EXPECT_TRUE(rig.verdicts[id].assumed);
        EXPECT_EQ(rig.outcome(id + 3), Outcome::Replayed);
        forgotten += rig.verdicts[id + 3].predates_replay_filter ? 1 : 0;
    }
    EXPECT_EQ(forgotten, 1);
    EXPECT_EQ(rig.outcome(7), Outcome::Verified);
    EXPECT_FALSE(rig.verdicts[7].assumed);
}

TEST(Evidence, ATicketWithMorePsidsThanTheCacheHoldsIsRefused) {
    Road road(tag_backend());
    Rig rig("obu", road.obu(Timing::Loose));
    const auto sender_with_psids = [&road](Psid first, std::size_t count) {
        CertificateRequest request = Road::request(first + count);
        request.psids.resize(count);
        std::iota(request.psids.begin(), request.psids.end(), first);
        return road.authority().issue(request);
    };
    receive_in_turn(
        rig, {road.message(sender_with_psids(kCam - 31, 32)), road.message(sender_with_psids(kCam + 1, 32)),
              road.message(sender_with_psids(kCam, 33))});
    EXPECT_EQ(rig.outcome(1), Outcome::Verified);
    EXPECT_FALSE(rig.verdicts[1].assumed);
    EXPECT_EQ(rig.outcome(2), Outcome::NotPermitted);
    EXPECT_EQ(rig.outcome(3), Outcome::Unsupported);
}

}  // namespace
}  // namespace obu::test
