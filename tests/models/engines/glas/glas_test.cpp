#include <gmpxx.h>

#include "models/engines/glas/datapath.h"
#include "models/engines/glas/divider.h"
#include "models/engines/glas/glas_engine.h"
#include "models/engines/support/random_jobs.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu::glas {
namespace {

std::unique_ptr<Engine> engine_with(const std::string& divider = "data_dependent") {
    return test::make_engine(glas_engine(), {{"divider", divider}});
}

mpz_class big(const U256& number) {
    return mpz_class(number.to_hex(1), 16);
}

struct Division {
    mpz_class quotient;
    unsigned passes;
};

/// The divider as the hardware runs it, a pass a cycle.
Division divide_bit_by_bit(const mpz_class& y, const mpz_class& x, const mpz_class& m) {
    mpz_class u = x, v = m, a = y, b = 0;
    const auto is_odd = [](const mpz_class& value) { return mpz_odd_p(value.get_mpz_t()) != 0; };
    const auto halve = [&](mpz_class& value, mpz_class& cofactor) {
        value >>= 1;
        cofactor = (is_odd(cofactor) ? cofactor + m : cofactor) >> 1;
    };
    unsigned passes = 0;
    for (; u != 1 && v != 1; ++passes) {
        if (!is_odd(u)) {
            halve(u, a);
        } else if (!is_odd(v)) {
            halve(v, b);
        } else if (u >= v) {
            halve(u -= v, a = (a - b + m) % m);
        } else {
            halve(v -= u, b = (b - a + m) % m);
        }
    }
    return {u == 1 ? a : b, passes};
}

TEST(GlasDivider, GivesTheQuotientAndThePassesOfTheBitSerialOne) {
    RandomStream random(1, "divider");
    const Curve& p256 = curve_of(CurveId::P256);
    const PrimeField small(U256::of((1ULL << 61) - 1));
    for (const PrimeField& field : {p256.mod_p, p256.mod_n, curve_of(CurveId::P224).mod_p, small}) {
        const U256& m = field.modulus();
        U256 power = U256::of(1);
        for (unsigned i = 0; i + 1 < field.bits(); ++i, power = field.add(power, power)) {
            // Short, sparse and nearly equal operands are where single words can mislead.
            const U256 shorter = random_below(random, m) >> i | U256::of(1);
            for (const U256& x :
                 {random_below(random, m), shorter, field.negate(shorter), power, field.negate(power),
                  field.add(power, U256::of(1)), field.invert(power), field.add(m >> 2, shorter)}) {
                const U256 y = random_below(random, m);
                const Division expected = divide_bit_by_bit(big(y), big(x), big(m));
                const Quotient quotient = binary_divide(field, y, x);
                ASSERT_EQ(quotient.passes, expected.passes) << x << " modulo " << m;
                ASSERT_EQ(big(quotient.value), expected.quotient);
                ASSERT_LE(expected.passes, 2 * field.bits());
            }
        }
    }
}

TEST(GlasDivider, RefusesADivisorOnWhichItWouldNeverEnd) {
    EXPECT_THROW(binary_divide(PrimeField(U256::of(7)), {}, {}), std::invalid_argument);
    EXPECT_THROW(binary_divide(PrimeField(U256::of(15)), {}, U256::of(6)), std::invalid_argument);
}

TEST(GlasSchedules, TakeThePapersTimesForAnyDivision) {
    for (const Cycles bits : {224, 256}) {
        for (Cycles division = bits + 2; division <= 2 * bits; ++division) {
            const Task addition{&point_addition(), division};
            EXPECT_EQ(duration(bits, {addition}), division + 2 * bits + 5);
            EXPECT_EQ(duration(bits, {{&point_doubling(), division}}), division + 3 * bits + 7);
            // The doubling's division is wholly hidden.
            EXPECT_EQ(duration(bits, {addition, {&point_doubling(), 2 * bits}}), division + 4 * bits + 7);
        }
    }
}

TEST(GlasEngine, SignsInThePapersWorstCaseWithTheSlowestDivider) {
    RandomStream random(2, "worst case");
    EcJob job = random_job(EcOp::Sign, CurveId::P256, random);
    job.k = random_full_length_scalar(CurveId::P256, random);
    const auto engine = engine_with("fixed_2");
    EXPECT_EQ(engine->execute(job).cost.cycles, 395'521U);
    EXPECT_EQ(engine->estimate(job).cycles, 395'521U);
    EXPECT_LT(engine_with()->execute(job).cost.cycles, 395'521U);
}

TEST(GlasEngine, WithAFixedDividerTheEstimateIsExactButForVerifying) {
    RandomStream random(3, "fixed");
    const auto engine = engine_with("fixed_1.5");
    for (const CurveId curve : {CurveId::P256, CurveId::P224}) {
        for (const EcOp op : {EcOp::Sign, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Decompress}) {
            EcJob job = random_job(op, curve, random);
            job.k = job.k >> 3;
            EXPECT_EQ(engine->estimate(job).cycles, engine->execute(job).cost.cycles) << job;
        }
    }
}

TEST(GlasEngine, AKeyOffTheCurveCostsOnlyItsCheck) {
    RandomStream random(4, "off the curve");
    EcJob job = random_job(EcOp::Verify, CurveId::P256, random);
    job.p.y = job.p.y ^ U256::of(1);
    EXPECT_EQ(engine_with()->execute(job).cost.cycles, 3 * 256 + 3U);
}

TEST(GlasEngine, AgreesWithOpensslOnRandomJobs) {
    test::expect_random_jobs_match_openssl(*engine_with());
}

TEST(GlasEngine, AgreesWithOpensslOnEdgeCases) {
    test::expect_edge_cases_match_openssl(*engine_with());
}

TEST(GlasEngine, RefusesBadOperands) {
    test::expect_bad_operands_fail(*engine_with());
}

TEST(GlasEngine, PassesTheReferenceVectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    test::expect_reference_vectors_pass(*engine_with());
}

TEST(GlasEngine, ItsCostModelMatchesItsDatapath) {
    test::expect_cost_model_matches_datapath(*engine_with(), 100);
}

}  // namespace
}  // namespace obu::glas
