#include <cmath>
#include <deque>

#include "chain_maker.h"
#include "obusim/assembler.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

struct RuleCase {
    const char* name;
    void (*change)(ChainPlan&);
    Outcome outcome = Outcome::Verified;
    RuleSet broken;
    bool is_assumed = false;
};

Region circle_round_here(std::uint16_t radius_m) {
    return {Region::Kind::Circle, {kHere}, radius_m};
}

Region countries(const std::vector<Region::Place>& places) {
    return {Region::Kind::Identified, {}, 0, places};
}

void limit_to(CertificateContent& ca, const PermissionRange& range) {
    ca.issuing[0].kind = PermissionGroup::Kind::Explicit;
    ca.issuing[0].ranges = {range};
}

/// A CAM's usual SSP is 01 00 00.
PermissionRange cam_range(std::uint8_t version, bool is_fixed = true) {
    static const Bytes bytes{1, 0, 0, 2, 0, 0, 0xFF, 0, 0, 0, 0, 0};
    return {kCam,
            PermissionRange::Kind::Bitmap,
            {},
            ByteSpan(bytes).subspan(version == 1 ? 0 : 3, 3),
            ByteSpan(bytes).subspan(is_fixed ? 6 : 9, 3)};
}

void add_intermediate(ChainPlan& plan) {
    plan.intermediate = plan.root;
}

// clang-format off
const std::vector<RuleCase>& rule_cases() {
    using O = Outcome;
    using P = ChainPlan;
    using R = Rule;
    using Shape = Region::Kind;
    constexpr GeoPosition kNorthWest{491'000'000, 83'000'000};
    constexpr GeoPosition kNorthEast{491'000'000, 85'000'000};
    constexpr GeoPosition kSouth{489'000'000, 84'500'000};
    static const std::vector<GeoPosition> triangle{kNorthWest, kNorthEast, kSouth};
    static const std::vector<RuleCase> cases{
        {"honest", [](P&) {}},
        {"equal periods", [](P& p) { p.ticket.validity = p.authority.validity = p.root.validity; }},
        {"ticket has ended", [](P& p) { p.ticket.validity.end = kEpoch - kMinute; }, O::Expired, {R::Period}},
        {"ticket outlives its CA", [](P& p) { p.ticket.validity.end += 11 * kMinute; }, O::Expired, {R::NestedPeriods}},
        {"CA starts before its root", [](P& p) { p.authority.validity.start -= 11 * kMinute; }, O::Expired, {R::NestedPeriods}},
        {"undated", [](P& p) { p.is_dated = false; }, O::Expired, {R::GenerationTime}},
        {"expires later", [](P& p) { p.expiry_us = 1; }},
        {"expires as it is made", [](P& p) { p.expiry_us = 0; }, O::Expired, {R::ExpiryTime}},

        {"nested areas", [](P& p) { p.root.region = {Shape::Polygon, triangle}; p.ticket.region = circle_round_here(99); }},
        {"outside a circle", [](P& p) { p.ticket.region = circle_round_here(99); p.location = triangle[0]; }, O::OutOfRegion, {R::Region}},
        {"outside the root's rectangle", [](P& p) { p.root.region = {Shape::Rectangles, {triangle[0], triangle[2]}}; p.location = triangle[1]; }, O::OutOfRegion, {R::Region}},
        {"outside a polygon", [](P& p) { p.authority.region = {Shape::Polygon, triangle}; p.location = GeoPosition{}; }, O::OutOfRegion, {R::Region}},
        {"ticket wider than its root", [](P& p) { p.root.region = circle_round_here(99); p.ticket.region = circle_round_here(100); }, O::OutOfRegion, {R::NestedRegions}},
        {"CA in a further country", [](P& p) { p.root.region = countries({{276}}); p.authority.region = countries({{276}, {250}}); }, O::OutOfRegion, {R::NestedRegions}},
        {"other country below an area", [](P& p) { p.root.region = countries({{276}}); p.authority.region = circle_round_here(99); p.ticket.region = countries({{250}}); }, O::OutOfRegion, {R::NestedRegions}},
        {"outside an area above a country", [](P& p) { p.root.region = circle_round_here(99); p.ticket.region = countries({{276}}); p.location = triangle[0]; }, O::OutOfRegion, {R::Region}},
        {"in a country", [](P& p) { p.authority.region = countries({{276}}); }, O::Verified, {}, true},
        {"no location", [](P& p) { p.ticket.region = circle_round_here(99); p.location.reset(); }, O::Verified, {}, true},

        {"other PSID", [](P& p) { p.ticket.psids = {kCam + 256}; }, O::NotPermitted, {R::Permission}},
        {"SSP within the ranges", [](P& p) { limit_to(p.root, cam_range(1, false)); limit_to(p.authority, cam_range(1)); }},
        {"SSP outside the range", [](P& p) { limit_to(p.authority, cam_range(2)); }, O::NotPermitted, {R::Issuing}},
        {"unused PSID not granted", [](P& p) { limit_to(p.authority, {kCam}); p.ticket.psids.push_back(9); }, O::NotPermitted, {R::Issuing}},
        {"CA frees a fixed bit", [](P& p) { limit_to(p.root, cam_range(1)); limit_to(p.authority, cam_range(1, false)); }, O::NotPermitted, {R::Issuing}},
        {"root for enrolment only", [](P& p) { p.root.issuing[0].end_entities = PermissionGroup::kEnrol; }, O::NotPermitted, {R::Issuing}},
        {"four levels", [](P& p) { add_intermediate(p); p.root.issuing[0].chain_length_range = 1; }},
        {"chain too long", add_intermediate, O::NotPermitted, {R::Issuing}},
        {"chain too short", [](P& p) { p.root.issuing[0].min_chain_length = 3; }, O::NotPermitted, {R::Issuing}},
        {"assurance above the root's", [](P& p) { p.root.assurance = 0x40; p.ticket.assurance = 0x60; }, O::NotPermitted, {R::Issuing}},
        {"issued by a ticket", [](P& p) { p.authority = p.ticket; }, O::NotPermitted, {R::Issuing}},

        {"honest under ETSI", [](P& p) { p.network = Network::GeoNetworking; }},
        {"rollover and request under WSMP", [](P& p) { p.can_request_rollover = p.asks_for_certificate = true; }},
        {"rollover under ETSI", [](P& p) { p.can_request_rollover = true; p.network = Network::GeoNetworking; }, O::NotPermitted, {R::EtsiProfile}},
        {"request under ETSI", [](P& p) { p.asks_for_certificate = true; p.network = Network::GeoNetworking; }, O::NotPermitted, {R::EtsiProfile}},

        {"PSID twice", [](P& p) { p.ticket.psids = {kCam, 9, kCam}; }, O::BadCertificate, {R::CertificateForm}},
        {"all twice", [](P& p) { p.authority.issuing.resize(2); }, O::BadCertificate, {R::CertificateForm}},
        {"chain length 0", [](P& p) { p.authority.issuing[0] = {PermissionGroup::Kind::All, {}, 0, 1}; }, O::BadCertificate, {R::CertificateForm}},
        {"upside down", [](P& p) { p.ticket.region = {Shape::Rectangles, {triangle[2], triangle[0]}}; }, O::BadCertificate, {R::CertificateForm}},
        {"ticket's region unknown", [](P& p) { p.ticket.region = Region{}; }, O::Unsupported},
        {"ticket's region too long", [](P& p) { p.ticket.region = countries(std::vector<Region::Place>(53)); }, O::Unsupported},
        {"CA's region unknown", [](P& p) { p.authority.region = Region{}; }, O::BadCertificate, {R::CriticalFields}},
        {"header's key hashed compressed", [](P& p) { p.response_key = true; }},
        {"header's key hashed as sent", [](P& p) { p.response_key = false; }, O::BadSignature},
    };
    return cases;
}
// clang-format on

enum class Mode { Openssl, Datapath, None };

/// One OBU, and a chain for each case.
struct RuleBench {
    explicit RuleBench(Mode mode)
        : backend(mode == Mode::None ? tag_backend() : openssl_backend()),
          maker(backend),
          params(Road(backend).obu(Timing::Loose)) {
        params.backend = mode == Mode::Datapath ? nullptr : &backend;
        params.keys.trust_anchors.clear();
        for (const RuleCase& rule_case : rule_cases()) {
            rule_case.change(plans.emplace_back());
            chains.push_back(maker.chain(plans.back()));
        }
    }

    void trust(bool roots_only) {
        for (const auto& chain : chains) {
            std::transform(roots_only ? chain.end() - 1 : chain.begin() + 1, chain.end(),
                           std::back_inserter(params.keys.trust_anchors), ChainMaker::anchor);
        }
    }

    Verdict send(Rig& rig, std::size_t index, std::size_t listed = 1) {
        return verdict_on(rig, maker.message(plans[index], chains[index], listed), plans[index].network);
    }

    const EcBackend& backend;
    ChainMaker maker;
    ObuParams params;
    std::vector<ChainPlan> plans;
    std::vector<ChainMaker::Chain> chains;
};

class RulesInEachCryptoMode : public testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, RulesInEachCryptoMode, testing::Values(Mode::Openssl, Mode::Datapath, Mode::None));

TEST_P(RulesInEachCryptoMode, EachBrokenRuleRejectsAndIsNamed) {
    RuleBench bench(GetParam());
    bench.trust(false);
    Rig rig("obu", bench.params);
    run_until(microseconds(1));
    for (std::size_t i = 0; i < rule_cases().size(); ++i) {
        const RuleCase& expected = rule_cases()[i];
        SCOPED_TRACE(expected.name);
        const Verdict verdict = bench.send(rig, i);
        EXPECT_EQ(name_of(verdict.outcome), name_of(expected.outcome));
        EXPECT_EQ(static_cast<std::uint64_t>(verdict.broken), static_cast<std::uint64_t>(expected.broken));
        EXPECT_EQ(verdict.assumed, expected.is_assumed);
        EXPECT_TRUE(expected.broken.empty() || verdict.engine_cycles == 0);
        const Verdict by_digest = bench.send(rig, i, 0);
        EXPECT_EQ(by_digest.outcome == Outcome::Verified, expected.outcome == Outcome::Verified);
        EXPECT_EQ(by_digest.assumed, expected.is_assumed);
    }
}

TEST_P(RulesInEachCryptoMode, TheSameMessagesPassWhenTheCasComeInTheSignersList) {
    RuleBench bench(GetParam());
    bench.trust(true);
    Rig rig("obu", bench.params);
    run_until(microseconds(1));
    for (std::size_t i = 0; i < rule_cases().size(); ++i) {
        const bool may_list = bench.plans[i].network == Network::Wsmp;
        EXPECT_EQ(bench.send(rig, i, bench.chains[i].size() - 1).outcome == Outcome::Verified,
                  may_list && rule_cases()[i].outcome == Outcome::Verified)
            << rule_cases()[i].name;
    }
}

TEST(Rules, TheFirstReleasesFirmwarePassesNoMessageThatBreaksOne) {
    RuleBench bench(Mode::None);
    bench.trust(false);
    bench.params.controller.program = load_program(source_path("tests/releases/0.1/firmware.hex"), {});
    Rig rig("obu", bench.params);
    run_until(microseconds(1));
    for (std::size_t i = 0; i < rule_cases().size(); ++i) {
        EXPECT_EQ(bench.send(rig, i).outcome == Outcome::Verified,
                  rule_cases()[i].outcome == Outcome::Verified)
            << rule_cases()[i].name;
    }
}

TEST(Rules, AWaiverLetsInWhatBreaksThatRuleAloneAndNothingElse) {
    std::deque<RuleBench> benches;
    std::deque<Rig> rigs;
    for (std::size_t rule = 0; rule < kRuleNames.size(); ++rule) {
        RuleBench& bench = benches.emplace_back(Mode::None);
        bench.trust(false);
        bench.params.firmware.waived = {static_cast<Rule>(rule)};
        rigs.emplace_back(kRuleNames[rule].data(), bench.params);
    }
    run_until(microseconds(1));
    for (std::size_t rule = 0; rule < kRuleNames.size(); ++rule) {
        for (std::size_t i = 0; i < rule_cases().size(); ++i) {
            if (const RuleSet broken = rule_cases()[i].broken; !broken.empty()) {
                EXPECT_EQ(benches[rule].send(rigs[rule], i).outcome == Outcome::Verified,
                          broken == benches[rule].params.firmware.waived && !broken.has(Rule::CriticalFields))
                    << kRuleNames[rule] << ", " << rule_cases()[i].name;
            }
        }
    }
}

TEST(Rules, ACachedTicketsPolygonDelaysEachMessageByItsCorners) {
    ChainMaker maker(tag_backend());
    ObuParams params = Road(tag_backend()).obu(Timing::Loose);
    std::vector<ChainMaker::Chain> chains;
    for (const int corners : {8, 18}) {
        ChainPlan plan;
        plan.ticket.region = Region{Region::Kind::Polygon};
        for (int i = 0; i < corners; ++i) {
            plan.ticket.region->points.push_back(
                {kHere.latitude + static_cast<int>(1e5 * std::sin(2 * M_PI * i / corners)),
                 kHere.longitude + static_cast<int>(1e5 * std::cos(2 * M_PI * i / corners))});
        }
        const auto& chain = chains.emplace_back(maker.chain(plan));
        params.keys.trust_anchors.push_back(ChainMaker::anchor(chain[1]));
    }
    Rig rig("obu", params);
    run_until(microseconds(1));
    const auto lookup_time = [&](const ChainMaker::Chain& chain) {
        verdict_on(rig, maker.message({}, chain));
        const Verdict verdict = verdict_on(rig, maker.message({}, chain, 0));
        EXPECT_EQ(verdict.outcome, Outcome::Verified);
        return verdict.stages[static_cast<std::size_t>(Stage::Hash)];
    };
    const SimTime shorter = lookup_time(chains[0]);
    // 73 cycles a corner at 50 MHz.
    EXPECT_EQ(lookup_time(chains[1]) - shorter, std::chrono::nanoseconds(10 * 73 * 20));
}

}  // namespace
}  // namespace obu::test
