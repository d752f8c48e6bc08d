#include "models/engines/huang/huang_engine.h"

#include <gtest/gtest.h>

#include "models/engines/huang/firmware.h"
#include "models/engines/support/random_jobs.h"
#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu::huang {
namespace {

std::unique_ptr<Engine> engine_with(const KeyValues& changes = {}) {
    return test::make_engine(huang_engine(), changes);
}

std::unique_ptr<Engine> engine_running(const std::string& programs) {
    const test::TemporaryFolder folder;
    return engine_with({{"programs", folder.write("own.asm", programs).string()}});
}

EcJob some_job(EcOp op) {
    RandomStream random(1, "huang");
    return random_job(op, CurveId::P256, random);
}

Cycles cycles(Engine& engine, const EcJob& job) {
    return engine.execute(job).cost.cycles;
}

Cycles call_cycles(Engine& engine, const std::string& program) {
    return static_cast<Cycles>(engine.measure(program + "_cycles", CurveId::P256).value()) + 2;
}

TEST(HuangEngine, RandomJobsMatchOpenssl) {
    test::expect_random_jobs_match_openssl(*engine_with());
}

TEST(HuangEngine, SingleIssueMatchesOpenssl) {
    test::expect_random_jobs_match_openssl(*engine_with({{"issue", std::string("single")}}), 1);
}

TEST(HuangEngine, EdgeCasesMatchOpenssl) {
    test::expect_edge_cases_match_openssl(*engine_with());
}

TEST(HuangEngine, BadOperandsFail) {
    test::expect_bad_operands_fail(*engine_with());
}

TEST(HuangEngine, ReferenceVectorsPass) {
    SKIP_WITHOUT_REFERENCE_DATA();
    test::expect_reference_vectors_pass(*engine_with());
}

TEST(HuangEngine, CostModelMatchesDatapath) {
    test::expect_cost_model_matches_datapath(*engine_with());
}

TEST(HuangEngine, CostModelMissesOnlyTheScatterOfOneInversionWhereItKnowsTheScalars) {
    for (const bool keep : {true, false}) {
        const auto engine = engine_with({{"keep_generator_table", keep}});
        RandomStream random(2, "huang");
        for (const EcOp op :
             {EcOp::Sign, EcOp::Sm2Sign, EcOp::Sm2Verify, EcOp::Multiply, EcOp::MultiplyAdd}) {
            double error = 0;
            for (int i = 0; i < 20; ++i) {
                const EcJob job = random_job(op, CurveId::Sm2, random);
                error += static_cast<double>(engine->estimate(job).cycles) - cycles(*engine, job);
            }
            EXPECT_NEAR(error / 20, 0, 15) << static_cast<int>(op);
        }
    }
}

TEST(HuangEngine, Sm2RefusesANonceThatMakesRZeroOrMinusK) {
    const PrimeField& n = curve_of(CurveId::Sm2).mod_n;
    EcJob job{EcOp::Sm2Sign, CurveId::Sm2, {}, U256::of(5), U256::of(7)};
    const U256 x = openssl_backend().compute(job).r;
    for (const U256& r : {U256{}, n.negate(job.k)}) {
        job.e = n.sub(r, x);
        EXPECT_EQ(engine_with()->execute(job).result, EcResult{});
    }
}

TEST(HuangEngine, ATableCostsOneDoublingAndThirteenAdditions) {
    const auto keeping = engine_with();
    const auto rebuilding = engine_with({{"keep_generator_table", false}});
    const Cycles table = call_cycles(*keeping, "point_double") + 13 * call_cycles(*keeping, "point_add");
    const EcJob job = some_job(EcOp::Verify);
    EXPECT_EQ(cycles(*rebuilding, job) - cycles(*keeping, job), table);
}

TEST(HuangEngine, EveryVerificationPaysForItsKeysTable) {
    const auto engine = engine_with();
    const EcJob job = some_job(EcOp::Verify);
    const Cycles first = cycles(*engine, job);
    EXPECT_EQ(cycles(*engine, job), first);
    const double neither = engine->measure("verify_tables_ready_cycles", CurveId::P256).value();
    const double both = engine->measure("verify_with_tables_cycles", CurveId::P256).value();
    EXPECT_NEAR(first, (neither + both) / 2, (both - neither) / 4);
}

TEST(HuangEngine, DevicesDifferInClockAndAreaButNotInCycles) {
    const auto kintex = engine_with();
    const auto virtex = engine_with({{"device", std::string("virtex7")}});
    EXPECT_GT(kintex->facts().clock_mhz, virtex->facts().clock_mhz);
    EXPECT_NE(kintex->facts().area[0].unit, virtex->facts().area[0].unit);
    EXPECT_FALSE(virtex->facts().published_power_mw);
    EXPECT_EQ(cycles(*kintex, some_job(EcOp::Sign)), cycles(*virtex, some_job(EcOp::Sign)));
}

std::string doubling_for_a_minus_3() {
    return read_file(test::source_path("sw/examples/huang/double_a_minus_3.asm"));
}

/// The built-in point_add, with `prologue` before its first word.
std::string addition_after(const std::string& prologue) {
    const std::string all =
        read_file(test::source_path("models/engines/huang/programs/points_dual_issue.asm"));
    const std::size_t begin = all.find("    mul", all.find("program point_add"));
    return "program point_add\n" + prologue + all.substr(begin, all.find("finish") - begin) + "finish\n";
}

std::string engine_refusal(const std::string& text) {
    Firmware firmware = builtin_firmware(Issue::Dual);
    try {
        load_user_programs(text, "own.asm", Issue::Dual, firmware);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(HuangUserPrograms, FormulasForOneValueOfALeaveOnlyItsCurves) {
    const auto engine = engine_running(doubling_for_a_minus_3());
    EXPECT_EQ(engine->facts().curves, (std::vector{CurveId::P256, CurveId::Sm2}));
    test::expect_random_jobs_match_openssl(*engine, 1);
}

TEST(HuangUserPrograms, EachExtraWordCostsOneCycleACall) {
    EcJob job{
        EcOp::Multiply, CurveId::P256, {}, {}, U256::of(0x10203), {}, {}, curve_of(CurveId::P256).generator};
    const auto slower = engine_running(addition_after("nop\nnop\nnop\n"));
    const auto builtin = engine_with();
    EXPECT_EQ(cycles(*slower, job), cycles(*builtin, job) + 2 * 3);
    EXPECT_EQ(slower->estimate(job).cycles, builtin->estimate(job).cycles + 2 * 3);
}

TEST(HuangUserPrograms, TheCostModelFollowsAProgramThatBranchesOnItsData) {
    const auto engine =
        engine_running(addition_after("blt X1, Y1, go\nnop\nmul T1, X1, X1\nmul T1, X1, X1\ngo:\n"));
    RandomStream random(3, "huang");
    double counted = 0;
    double estimated = 0;
    for (int i = 0; i < 30; ++i) {
        const EcJob job = random_job(EcOp::Verify, CurveId::P256, random);
        counted += cycles(*engine, job);
        estimated += engine->estimate(job).cycles;
    }
    EXPECT_NEAR(estimated / counted, 1, 0.01);
}

TEST(HuangUserPrograms, TheWayAFileIsSavedChangesNothing) {
    const std::string clean = doubling_for_a_minus_3();
    const EcJob job = some_job(EcOp::Verify);
    const Cycles expected = cycles(*engine_running(clean), job);
    for (const char* line_end : {"\r\n", "\r", " \t\n\n"}) {
        std::string text = "\xEF\xBB\xBF";
        for (const char c : clean) {
            text += c == '\n' ? line_end : c == ' ' ? "\xC2\xA0\t" : std::string(1, std::toupper(c));
        }
        EXPECT_EQ(cycles(*engine_running(text), job), expected);
    }
}

TEST(HuangUserPrograms, AProgramThatNeverEndsIsRefused) {
    EXPECT_EQ(engine_refusal("\nprogram point_double\nagain: jump again\nnop\n"),
              "own.asm:2: program point_double has not finished after 100000 cycles; check its loops");
}

TEST(HuangUserPrograms, AWrongPointIsRefused) {
    for (const std::string& text :
         {addition_after("add X1, X1, X1\n"), addition_after("fail\n"), addition_after("add X1, X1, T1\n")}) {
        EXPECT_EQ(engine_refusal(text).find("own.asm:1: on p256, program point_add gives a wrong point"), 0U);
    }
}

TEST(HuangUserPrograms, AnAdditionMustTellEqualFromOppositePoints) {
    std::string text = addition_after("");
    text.insert(text.rfind("finish"), "set zero\nbne Z3, T0, done\nnop\nadd X3, T0, T0\ndone: ");
    EXPECT_NE(engine_refusal(text).find("for opposite points"), std::string::npos);
}

TEST(HuangUserPrograms, AProgramThatNothingStartsIsRefused) {
    EXPECT_EQ(
        engine_refusal("program point_dbl\nfinish").find("own.asm:1: nothing starts a program \"point_dbl\""),
        0U);
}

TEST(Huang, AKeysWindowTableMayBeKeptWholeOrInPart) {
    const auto engine = test::make_engine(huang_engine());
    test::expect_key_tables_work(*engine, 6, 8);
    test::expect_key_tables_work(*engine, 20, 8);
    EXPECT_EQ(engine->key_tables(20)->shape().points, 14U);
}

}  // namespace
}  // namespace obu::huang
