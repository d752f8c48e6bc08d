#include "tests/support/reports.h"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include "obusim/errors.h"
#include "tests/platform/obu/host.h"

namespace obu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Reports, AFirmwareFaultObeysTheUsersActionsAndHaltsTheCoreUntilAReset) {
    auto params = Road(tag_backend()).obu(Timing::Loose);
    params.controller.program = assemble_text("bad.psm", "LOAD s0, 01\nRETURN\n", {});
    Obu obu("obu", params);
    sc_core::sc_report_handler::set_actions("obusim/firmware", sc_core::SC_DO_NOTHING);
    const auto faults = [] { return sc_core::sc_report_handler::get_count("obusim/firmware"); };
    obu.receive(1, Road::payload());
    run_until(milliseconds(1));
    EXPECT_EQ(faults(), 1);
    EXPECT_FALSE(obu.is_idle());

    sc_core::sc_report_handler::set_actions("obusim/firmware", sc_core::SC_THROW);
    obu.reset();
    try {
        run_until(milliseconds(2));
        ADD_FAILURE() << "nothing was thrown";
    } catch (const sc_core::sc_report& report) {
        EXPECT_STREQ(report.get_msg_type(), "obusim/firmware");
        EXPECT_THAT(report.get_msg(), testing::MatchesRegex("bad.psm:2: stack underflow .* at 1.000 ms"));
    }
}

TEST_P(ObuInEitherMode, AnErrorResponseToAnAnswerIsReportedAndTheModuleGoesOn) {
    Road road(tag_backend());
    Host host("host", road.obu(GetParam()));
    host.response = tlm::TLM_ADDRESS_ERROR_RESPONSE;
    const ExpectedReports reports("obusim/transport");
    simulate([&] {
        host.receive(1, {0});
        host.receive(2, {0});
    });
    const auto refusal = HasSubstr("small_out: a transfer ended with TLM_ADDRESS_ERROR_RESPONSE");
    EXPECT_THAT(reports.messages, ElementsAre(refusal, refusal));
    EXPECT_TRUE(host.security.is_idle());
}

class BrokenEngine : public Engine {
public:
    const EngineFacts& facts() const override { return facts_; }
    JobRun execute(const EcJob& /*job*/) override { throw SimulationError("it never ends"); }

private:
    EngineFacts facts_{{CurveId::P256}};
};

TEST(Reports, AnEnginesErrorIsReportedAndItsJobFails) {
    Road road(openssl_backend());
    auto params = road.obu(Timing::Loose);
    params.backend = nullptr;
    params.engines.engine = std::make_shared<BrokenEngine>();
    Rig rig("obu", params);
    const ExpectedReports reports("obusim/engine");
    rig.obu.receive(1, road.message(road.sender(1)));
    rig.drain();
    EXPECT_THAT(reports.messages, ElementsAre("it never ends"));
    EXPECT_EQ(rig.outcome(1), Outcome::BadCertificate);
}

TEST(Reports, AQueueThatTheSlotsCannotHoldIsAWarning) {
    auto params = Road(tag_backend()).obu(Timing::Loose);
    params.firmware.queue_depth = 240;
    const ExpectedReports reports("obusim/parameters");
    const Obu fits("fits", params);
    params.engines = engines("glas", 32);
    const Obu shortened("shortened", params);
    EXPECT_THAT(reports.messages, ElementsAre(HasSubstr("shortened.security: firmware.queue_depth is 214")));
}

void warn_and_swallow() {
    EXPECT_THROW(SC_REPORT_WARNING("anyone", "look out"), sc_core::sc_report);
}

TEST(Reports, AWarningFailsATestEvenIfItIsCaught) {
    EXPECT_NONFATAL_FAILURE(warn_and_swallow(), "look out");
}

}  // namespace
}  // namespace obu::test
