#include <gmpxx.h>

#include "models/engines/choi/choi_engine.h"
#include "models/engines/choi/ecc_module.h"
#include "models/engines/choi/inverter.h"
#include "models/engines/support/random_jobs.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu::choi {
namespace {

constexpr U256 kOne = U256::of(1);

std::unique_ptr<Engine> make_engine(const KeyValues& changes = {}) {
    return test::make_engine(choi_engine(), changes);
}

mpz_class big(const U256& number) {
    return mpz_class(number.to_hex(1), 16);
}

std::vector<Arithmetic> all_four_moduli() {
    std::vector<Arithmetic> all;
    for (const CurveId id : {CurveId::P256, CurveId::P224}) {
        all.emplace_back(curve_of(id), Arithmetic::Modulus::Prime);
        all.emplace_back(curve_of(id), Arithmetic::Modulus::Order);
    }
    return all;
}

/// Words of all zeros and all ones are where carries and Table V's special case go wrong.
U256 awkward_number(RandomStream& random, unsigned words) {
    U256 number;
    for (unsigned i = 0; i < words; ++i) {
        const std::array<std::uint64_t, 4> choices{0, 1, 0xFFFFFFFF, random.next() >> 32};
        number.limbs[i / 2] |= choices[random.below(4)] << (32 * (i % 2));
    }
    return number;
}

struct Division {
    mpz_class quotient;
    Cycles passes;
};

/// The inverter as the hardware runs it, a pass a cycle.
Division divide_pass_by_pass(const mpz_class& y, const mpz_class& x, const mpz_class& m) {
    mpz_class u = x, v = m, r = y, s = 0;
    const auto is_even = [](const mpz_class& value) { return mpz_even_p(value.get_mpz_t()) != 0; };
    const auto strip = [&](mpz_class& value, mpz_class& cofactor) {
        for (int i = 0; i < 2 && is_even(value); ++i) {
            value >>= 1;
            cofactor = (is_even(cofactor) ? cofactor : cofactor + m) >> 1;
        }
    };
    Cycles passes = 0;
    for (; u != 1 && v != 1; ++passes) {
        const int sign = (u + v) % 4 == 0 ? 1 : -1;
        if (is_even(u)) {
            strip(u, r);
        } else if (is_even(v)) {
            strip(v, s);
        } else if (u > v) {
            strip(u += sign * v, r = (r + sign * s + m) % m);
        } else {
            strip(v += sign * u, s = (s + sign * r + m) % m);
        }
    }
    return {u == 1 ? r : s, passes};
}

TEST(ChoiMultiplier, GivesTheMontgomeryProductUnderEachModulus) {
    RandomStream random(1, "products");
    for (const Arithmetic& arithmetic : all_four_moduli()) {
        const PrimeField& field = arithmetic.field();
        const mpz_class m = big(field.modulus());
        for (int i = 0; i < 3000; ++i) {
            const auto operand = [&] {
                return i % 3 == 0 ? random_below(random, field.modulus())
                                  : awkward_number(random, arithmetic.words());
            };
            const U256 x = operand();
            const U256 y = field.reduce(operand());
            const mpz_class product = big(arithmetic.multiply(x, y).value);
            ASSERT_LT(product, m);
            ASSERT_EQ(mpz_class((product << field.bits()) % m), mpz_class(big(x) * big(y) % m))
                << x << " " << y;
        }
    }
}

TEST(ChoiMultiplier, TakesTheCyclesOfTableSix) {
    std::vector<Cycles> cycles;
    for (const Arithmetic& arithmetic : all_four_moduli()) {
        cycles.push_back(arithmetic.multiply(kOne, kOne).cycles);
    }
    EXPECT_EQ(cycles, (std::vector<Cycles>{67, 147, 52, 115}));
}

TEST(ChoiInverter, AgreesInValueAndCyclesWithThePassByPassOne) {
    RandomStream random(2, "inversions");
    for (const Arithmetic& arithmetic : all_four_moduli()) {
        const PrimeField& field = arithmetic.field();
        const U256& m = field.modulus();
        U256 power = kOne;
        for (unsigned i = 0; i + 1 < field.bits(); ++i, power = field.add(power, power)) {
            // Short, sparse and nearly equal operands are where single words can mislead.
            const U256 shorter = random_below(random, m) >> i | kOne;
            for (const U256& x : {random_below(random, m), shorter, field.negate(shorter),
                                  field.add(m >> 2, shorter), power, field.negate(power), field.invert(power),
                                  field.reduce(awkward_number(random, arithmetic.words())) | power}) {
                const U256 operand = field.reduce(x);
                if (operand.is_zero()) {
                    continue;
                }
                const Division expected = divide_pass_by_pass(
                    mpz_class(mpz_class(1) << 2 * field.bits()) % big(m), big(operand), big(m));
                const TimedValue inverse = arithmetic.invert(operand);
                ASSERT_EQ(inverse.cycles, expected.passes + 2) << operand << " modulo " << m;
                ASSERT_EQ(big(inverse.value), expected.quotient);
            }
        }
    }
}

TEST(ChoiInverter, RefusesAnOperandOnWhichItWouldNeverEnd) {
    EXPECT_THROW(binary_divide(PrimeField(U256::of(7)), kOne, {}), std::invalid_argument);
    EXPECT_THROW(binary_divide(PrimeField(U256::of(15)), kOne, U256::of(6)), std::invalid_argument);
}

TEST(ChoiModule, APointMultiplicationTakesTheSumOfItsOperations) {
    const CurveLogic logic(curve_of(CurveId::P256));
    RandomStream random(3, "scalar");
    const U256 k = random_below(random, logic.curve.order);
    EccModule module(logic);
    module[X1] = logic.curve.generator.x;
    module[Y1] = logic.curve.generator.y;
    module[K] = k;
    module.multiply_point();
    const unsigned doublings = k.bit_length() - 1;
    const unsigned additions = k.popcount() - 1;
    EXPECT_EQ(module.activity().inversions, doublings + additions);
    EXPECT_EQ(module.activity().cycles - module.activity().inversion_cycles,
              doublings * (4 * 67 + 8) + additions * (3 * 67 + 6) + 4 * 67);
}

TEST(ChoiEngine, TheHostPaysForEachWordAndTheModuleDoesNot) {
    RandomStream random(4, "host");
    const EcJob job = random_job(EcOp::Sign, CurveId::P256, random);
    const JobCost usual = make_engine()->execute(job).cost;
    const JobCost slow = make_engine({{"host_word_cycles", std::int64_t{10}}})->execute(job).cost;
    // Two range checks, six operands in, two out and a reduction, and six commands.
    constexpr Cycles kWords = (2 + 6 + 2 + 1) * 8 + 6 * 2;
    EXPECT_EQ(usual.host_cycles, 4 * kWords);
    EXPECT_EQ(slow.host_cycles, 10 * kWords);
    EXPECT_EQ(slow.cycles, usual.cycles);
}

TEST(ChoiEngine, AJobOutOfRangeNeverReachesTheModule) {
    RandomStream random(5, "range");
    EcJob job = random_job(EcOp::Verify, CurveId::P224, random);
    job.s = {};
    const auto engine = make_engine();
    for (const JobCost& cost : {engine->execute(job).cost, engine->estimate(job)}) {
        EXPECT_EQ(cost.cycles, 0U);
        EXPECT_EQ(cost.host_cycles, 4 * 7 * 4U);
    }
}

TEST(ChoiEngine, EachSynthesisHasItsPublishedClockAndArea) {
    const auto chip = make_engine();
    const auto fast = make_engine({{"synthesis_mhz", std::int64_t{200}}});
    EXPECT_EQ(chip->facts().clock_mhz, 100);
    EXPECT_EQ(chip->facts().area.at(0).amount, 91);
    EXPECT_EQ(fast->facts().clock_mhz, 200);
    EXPECT_EQ(fast->facts().area.at(0).amount, 112);
}

TEST(ChoiEngine, AgreesWithOpensslOnRandomJobs) {
    test::expect_random_jobs_match_openssl(*make_engine(), 6);
}

TEST(ChoiEngine, AgreesWithOpensslOnEdgeCases) {
    test::expect_edge_cases_match_openssl(*make_engine());
}

TEST(ChoiEngine, RefusesBadOperands) {
    test::expect_bad_operands_fail(*make_engine());
}

TEST(ChoiEngine, PassesTheReferenceVectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    test::expect_reference_vectors_pass(*make_engine());
}

TEST(ChoiEngine, ItsCostModelMatchesItsDatapath) {
    test::expect_cost_model_matches_datapath(*make_engine(), 80);
}

}  // namespace
}  // namespace obu::choi
