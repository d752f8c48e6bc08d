#include "models/engines/custom/custom_engine.h"

#include "models/engines/support/cost_model.h"
#include "models/engines/support/random_jobs.h"
#include "obusim/errors.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

std::unique_ptr<Engine> engine_with(const KeyValues& changes) {
    return test::make_engine(custom_engine(), changes);
}

TEST(CustomEngine, ChargesTheTypedInCyclesAndDerivesTheMissingOnes) {
    const auto engine = engine_with({{"sign_cycles", std::int64_t{1000}},
                                     {"verify_cycles", std::int64_t{3000}},
                                     {"multiply_add_cycles", std::int64_t{1100}}});
    RandomStream random(1, "custom");
    for (const auto& [op, cycles] : {std::pair{EcOp::Sign, 1000U},
                                     {EcOp::Verify, 3000U},
                                     {EcOp::Multiply, 1000U},
                                     {EcOp::MultiplyAdd, 1100U},
                                     {EcOp::Decompress, 500U}}) {
        EXPECT_EQ(engine->execute(random_job(op, CurveId::P256, random)).cost.cycles, cycles);
    }
    EXPECT_TRUE(engine->facts().timing_is_typed_in);
    EXPECT_TRUE(engine->facts().area.empty());
}

TEST(CustomEngine, ScattersByTheTypedInSpreadAroundTheMean) {
    const auto engine = engine_with({{"verify_cycles", std::int64_t{10'000}}, {"spread", 0.25}});
    RandomStream random(2, "custom");
    Moments cycles;
    for (int i = 0; i < 20'000; ++i) {
        cycles.add(engine->estimate(random_job(EcOp::Verify, CurveId::P256, random, tag_backend())).cycles);
    }
    EXPECT_NEAR(cycles.mean(), 10'000, 60);
    EXPECT_NEAR(std::sqrt(cycles.variance()), 2500, 50);
}

TEST(CustomEngine, RefusesAnAreaWithoutAUnitAndAnEmptyListOfCurves) {
    EXPECT_THROW(engine_with({{"area", 100.0}}), InputError);
    EXPECT_THROW(engine_with({{"curves", std::vector<std::string>{}}}), InputError);
    EXPECT_EQ(engine_with({{"area", 100.0}, {"area_unit", std::string("kGE")}})->facts().area.at(0).amount,
              100);
}

TEST(CustomEngine, RefusesBadOperandsOnEveryCurve) {
    test::expect_bad_operands_fail(
        *engine_with({{"curves", std::vector<std::string>(kCurveNames.begin(), kCurveNames.end())}}));
}

TEST(CustomEngine, PassesTheReferenceVectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    test::expect_reference_vectors_pass(*engine_with({}));
}

}  // namespace
}  // namespace obu
