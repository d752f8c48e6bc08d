#include "played_traffic.h"
#include "software_verifier.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

class ScriptSource : public testing::Test {
protected:
    TrafficParams script(const std::string& text) const {
        TrafficParams params;
        params.input = input_named("script");
        params.file = folder_.write("test.csv", text);
        return params;
    }

private:
    TemporaryFolder folder_;
};

TEST_F(ScriptSource, ItsFramesGetTheExpectedOutcomesFromASoftwareVerifier) {
    const TrafficParams params = script(R"(time_s,sender,kind,fault,expect
0,a,digest,,unknown_signer
1,a,certificate,,verified
2,a,digest,,verified
3,a,digest,forged_signature,bad_signature
4,a,pseudonym_change
5,a,digest,,unknown_signer
6,b,implicit,,verified
7,b,digest,,verified
8,b,explicit digest,,unknown_signer
9,c,beacon,forged_certificate,bad_certificate
10,c,digest,forged_certificate,unknown_signer
11,c,beacon,key_off_curve,bad_certificate
12,c,event,unknown_issuer,unknown_issuer
13,c,implicit,forged_certificate,bad_signature
14,c,unsecured,,unsecured
15,c,malformed,,malformed
16,c,beacon,unsupported,unsupported
)");
    for (const EcBackend* backend : {&openssl_backend(), &tag_backend()}) {
        const Played played(params, run_for(0, *backend));
        SoftwareVerifier verifier(*backend, played.traffic.keys.trust_anchors);
        ASSERT_EQ(played.count(), 16);
        for (const auto& frame : played.frames) {
            EXPECT_EQ(name_of(verifier.receive(frame.message)), name_of(*frame.truth.expected))
                << "line " << frame.truth.script_line;
        }
    }
}

TEST_F(ScriptSource, RowsRunInOrderOfTimeAndNothingElseIsSent) {
    const Played played(script("Time ms;Sender;Kind;Fault;Distance\n"
                               "30;Car;;Replay;\n"
                               "10,5;CAR;Event;-;120\n"
                               "20;;Own digest;;\n"
                               "20;own;Pseudonym change;none;\n"
                               "20;bus;encrypted;;\n"),
                        0);
    ASSERT_EQ(played.count(), 3);
    const auto& event = played.frames[0];
    EXPECT_EQ(event.time_s, 0.0105);
    EXPECT_TRUE(event.data().is_multi_hop && event.data().psid == 37 && event.truth.is_event);
    EXPECT_NEAR(distance_m(*event.data().position, event.own_position), 120, 0.1);
    EXPECT_EQ(parse_secured_message(played.frames[1].message).encrypted_data.recipient,
              played.traffic.keys.decryption->id);
    EXPECT_EQ(played.frames[2].message, event.message);
    EXPECT_EQ(played.frames[2].truth.fault, Fault::Replay);
    EXPECT_EQ(played.traffic.source->vehicle_name(*event.truth.vehicle), "Car");
    ASSERT_EQ(played.own.size(), 1U);
    EXPECT_FALSE(played.own[0].second.attach_certificate);
    EXPECT_EQ(played.own_changes_s, std::vector{0.02});
}

TEST_F(ScriptSource, AMistakeIsRefusedWithItsLine) {
    const std::string header = "time_s,sender,kind,fault,expect\n";
    const std::pair<std::string, std::string> cases[] = {
        {"time_s,sender,expct\n0,a,verified\n", ":1: unknown column \"expct\"; did you mean \"expect\"?"},
        {"time_s,sender,result\n0,a,verified\n", ":1: unknown column \"result\""},
        {"time_s,sender,expect,remarks,falt\n0,a\n", ":1: unknown column \"falt\""},
        {"sender,kind\na,beacon\n", ":1: give the time in one column"},
        {header, ":1: the script has no rows"},
        {header + ",a,beacon\n", ":2: each row needs a time"},
        {header + "-1,a,beacon\n", ":2: each row needs a time"},
        {header + "0,,beacon\n", ":2: no sender"},
        {header + "0,a,digets\n", ":2: unknown kind \"digets\"; did you mean \"digest\"?"},
        {header + "0,a,digest certificate\n", ":2: the words of the kind"},
        {header + "0,a,beacon,gremlins\n",
         ":2: unknown fault \"gremlins\"; use one of: none, forged_signature"},
        {header + "0,a,malformed,stale\n", ":2: a message has one fault"},
        {header + "0,a,beacon,,verifed\n", ":2: unknown outcome \"verifed\"; did you mean \"verified\"?"},
        {header + "0,own,beacon,stale\n", ":2: the OBU makes its own messages"},
        {header + "0,a,pseudonym_change,,verified\n", ":2: a change of pseudonym is no message"},
        {header + "2,a,beacon\n1,a,beacon,replay\n", ":3: nothing to replay"},
        {header + "60,a,beacon\n", ":2: this row comes at 60 s, but the run ends at 60 s"},
    };
    for (const auto& [text, message] : cases) {
        EXPECT_TRUE(contains(refusal(script(text), 60), "test.csv" + message));
    }
}

}  // namespace
}  // namespace obu::test
