#include <gtest/gtest.h>

#include "models/engines/support/random_jobs.h"
#include "models/engines/vliegen/host.h"
#include "models/engines/vliegen/vliegen_engine.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu::vliegen {
namespace {

using Wide = __uint128_t;

/// The units as the hardware works: a digit a cycle.
class DigitSerial {
public:
    using Digits = std::vector<std::uint64_t>;

    DigitSerial(unsigned w, const ModulusConstants& modulus)
        : w_(w), s_(256 / w + 1), p_(digits(to_value(modulus.m))), p_dash_(low(modulus.m_dash.limbs[0])) {
        twice_p_ = pass(p_, p_, false).first;
    }

    /// CIOS, after Koç, Acar and Kaliski.
    Value multiply(const Value& a, const Value& b) {
        const Digits x = digits(a);
        Digits t(s_ + 1);
        cycles = 0;
        for (const std::uint64_t y : digits(b)) {
            Wide carry = 0;
            for (std::size_t j = 0; j < s_; ++j, ++cycles) {
                carry += Wide{x[j]} * y + t[j];
                t[j] = low(carry);
                carry >>= w_;
            }
            t[s_] = low(carry);
            ++cycles;
            const std::uint64_t m = low(Wide{t[0]} * p_dash_);
            ++cycles;
            carry = (Wide{m} * p_[0] + t[0]) >> w_;
            ++cycles;
            for (std::size_t j = 1; j < s_; ++j, ++cycles) {
                carry += Wide{m} * p_[j] + t[j];
                t[j - 1] = low(carry);
                carry >>= w_;
            }
            t[s_ - 1] = low(carry + t[s_]);
            ++cycles;
        }
        return value(t);
    }

    Value add_or_subtract(const Value& a, const Value& b, bool subtracts) {
        cycles = 0;
        const auto [first, first_borrow] = pass(digits(a), digits(b), subtracts);
        const auto [second, second_borrow] = pass(first, twice_p_, !subtracts);
        return value((subtracts ? first_borrow : !second_borrow) ? second : first);
    }

    Cycles cycles = 0;

private:
    std::pair<Digits, bool> pass(const Digits& x, const Digits& y, bool subtracts) {
        Digits result(s_);
        bool carry = false;
        for (std::size_t j = 0; j < s_; ++j, ++cycles) {
            const Wide digit = subtracts ? Wide{x[j]} - y[j] - carry : Wide{x[j]} + y[j] + carry;
            result[j] = low(digit);
            carry = (digit >> w_) != 0;
        }
        ++cycles;
        return {result, carry};
    }

    std::uint64_t low(Wide x) const { return static_cast<std::uint64_t>(x & ((Wide{1} << w_) - 1)); }

    Digits digits(const Value& v) const {
        Digits result;
        for (std::size_t j = 0; j < s_; ++j) {
            result.push_back(low(v[j * w_ / 64] >> (j * w_ % 64)));
        }
        return result;
    }

    Value value(const Digits& d) const {
        Value result{};
        for (std::size_t j = 0; j < s_; ++j) {
            result[j * w_ / 64] |= d[j] << (j * w_ % 64);
        }
        return result;
    }

    unsigned w_;
    std::size_t s_;
    Digits p_;
    Digits twice_p_;
    std::uint64_t p_dash_;
};

class VliegenWidth : public testing::TestWithParam<std::int64_t> {
protected:
    std::unique_ptr<Engine> engine_ = test::make_engine(vliegen_engine(), {{"word_bits", GetParam()}});
};
INSTANTIATE_TEST_SUITE_P(Bits, VliegenWidth, testing::Values(16, 32, 64), testing::PrintToStringParamName());

TEST_P(VliegenWidth, UnitsGiveTheValuesAndCyclesOfTheDigitSerialForm) {
    const auto w = static_cast<unsigned>(GetParam());
    RandomStream random(1, "units");
    for (const CurveId id : engine_->facts().curves) {
        for (const PrimeField* field : {&curve_of(id).mod_p, &curve_of(id).mod_n}) {
            const ModulusConstants modulus(*field, w);
            DigitSerial serial(w, modulus);
            ArithmeticUnits units(w);
            units.load_modulus(to_value(modulus.m));
            units.load_negated_inverse(to_value(modulus.m_dash));
            const auto below_twice_p = [&] {
                const U256 small = U256::of(random.below(2));
                const U256 edge = random.chance(0.5) ? small : field->negate(small);
                const Value residue = to_value(random.chance(0.4) ? edge : random_below(random, modulus.m));
                return random.chance(0.5) ? residue
                                          : serial.add_or_subtract(residue, to_value(modulus.m), false);
            };
            for (int i = 0; i < 200; ++i) {
                const Value x = below_twice_p();
                const Value y = below_twice_p();
                ASSERT_EQ(units.multiply(x, y), serial.multiply(x, y));
                ASSERT_EQ(units.multiplier_cycles(), serial.cycles);
                ASSERT_EQ(units.add(x, y), serial.add_or_subtract(x, y, false));
                ASSERT_EQ(units.subtract(x, y), serial.add_or_subtract(x, y, true));
                ASSERT_EQ(units.adder_cycles(), serial.cycles);
            }
        }
    }
}

TEST_P(VliegenWidth, RandomJobsMatchOpenssl) {
    test::expect_random_jobs_match_openssl(*engine_);
}

TEST_P(VliegenWidth, EdgeCasesMatchOpenssl) {
    test::expect_edge_cases_match_openssl(*engine_);
}

TEST_P(VliegenWidth, BadOperandsFail) {
    test::expect_bad_operands_fail(*engine_);
}

TEST_P(VliegenWidth, ReferenceVectorsPass) {
    SKIP_WITHOUT_REFERENCE_DATA();
    test::expect_reference_vectors_pass(*engine_);
}

TEST_P(VliegenWidth, CostModelMatchesDatapath) {
    test::expect_cost_model_matches_datapath(*engine_, 3);
}

TEST_P(VliegenWidth, TimeDoesNotDependOnTheScalar) {
    RandomStream random(2, "scalars");
    for (const CurveId id : engine_->facts().curves) {
        const PrimeField& n = curve_of(id).mod_n;
        for (const EcOp op : {EcOp::Sign, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Verify}) {
            EcJob job = random_job(op, id, random);
            const JobCost expected = engine_->estimate(job);
            // A verification with s = 1 multiplies the generator by its digest, which may be zero.
            U256& scalar = op == EcOp::Verify ? job.e : job.k;
            job.s = U256::of(op == EcOp::Verify ? 1 : 0);
            for (const U256& k : {scalar, U256::of(op == EcOp::Verify ? 0 : 2), U256::of(1),
                                  U256{{1, 0, 1, 0}}, n.negate(U256::of(1))}) {
                scalar = k;
                const JobCost cost = engine_->execute(job).cost;
                EXPECT_EQ(cost.cycles, expected.cycles) << job;
                EXPECT_EQ(cost.host_cycles, expected.host_cycles) << job;
            }
        }
    }
}

TEST_P(VliegenWidth, InversionIsSquareAndMultiplyWithThreeControlInstructionsABit) {
    const double product = engine_->measure("multiply_cycles", CurveId::P256).value();
    for (const CurveId id : engine_->facts().curves) {
        const unsigned weight = curve_of(id).mod_p.negate(U256::of(2)).popcount();
        EXPECT_EQ(engine_->measure("inversion_cycles", id), (255 + weight - 1) * product + (255 * 3 + 5) * 3);
    }
}

TEST(VliegenEngine, TheHostsShareGrowsWithItsCostPerWordAndLeavesTheEnginesAlone) {
    RandomStream random(3, "host");
    const EcJob job = random_job(EcOp::Verify, CurveId::P256, random);
    const auto cost = [&](std::int64_t word_cycles) {
        return test::make_engine(vliegen_engine(), {{"host_word_cycles", word_cycles}})->execute(job).cost;
    };
    EXPECT_GT(cost(1).host_cycles, 0U);
    EXPECT_EQ(cost(10).host_cycles, 10 * cost(1).host_cycles);
    EXPECT_EQ(cost(10).cycles, cost(1).cycles);
}

TEST(VliegenEngine, AJobOutOfRangeNeverStartsTheProcessor) {
    const auto engine = test::make_engine(vliegen_engine());
    const EcJob zeros{EcOp::Verify, CurveId::P256};
    EXPECT_EQ(engine->execute(zeros).cost.cycles, 0U);
    EXPECT_EQ(engine->estimate(zeros).cycles, 0U);
    EXPECT_EQ(engine->estimate(zeros).host_cycles, engine->execute(zeros).cost.host_cycles);
}

TEST(VliegenMicrocode, MistakesAreRefused) {
    for (const char* text : {"jump", "nop 1", "in x", "jmp nowhere", "setn 256", "a:\na:", "words a a",
                             "a: nop", "macro m a\nend\nm"}) {
        EXPECT_THROW(assemble(text), std::logic_error) << text;
    }
}

}  // namespace
}  // namespace obu::vliegen
