#include <gmpxx.h>

#include <algorithm>

#include "models/engines/glas/glas_engine.h"
#include "models/engines/parametric/comb.h"
#include "models/engines/parametric/parametric_engine.h"
#include "models/engines/parametric/schedule.h"
#include "models/engines/parametric/windows.h"
#include "models/engines/support/random_jobs.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu::parametric {
namespace {

constexpr bool kAffine = false, kProjective = true;
/// One for each way of multiplying a point.
constexpr std::array<Design, 4> kEachMethod{
    {{kAffine, 1, 8, 2}, {kAffine, 6, 1, 1}, {kProjective, 1, 64, 8}, {kProjective, 3, 32, 2}}};

std::unique_ptr<Engine> make_engine(const Design& design) {
    return test::make_engine(parametric_engine(),
                             {{"coordinates", std::string(design.is_projective ? "projective" : "affine")},
                              {"window_bits", std::int64_t{design.window_bits}},
                              {"multiplier_bits", std::int64_t{design.multiplier_bits}},
                              {"multipliers", std::int64_t{design.multipliers}}});
}

/// Shows the conformance checks one curve alone, so that they can afford more samples.
class OnOneCurve final : public Engine {
public:
    OnOneCurve(const Design& design, CurveId curve) : engine_(make_engine(design)) {
        facts_.curves = {curve};
    }

    const EngineFacts& facts() const override { return facts_; }
    JobRun execute(const EcJob& job) override { return engine_->execute(job); }
    JobCost estimate(const EcJob& job) const override { return engine_->estimate(job); }

private:
    std::unique_ptr<Engine> engine_;
    EngineFacts facts_;
};

mpz_class big(const U256& number) {
    return mpz_class(number.to_hex(1), 16);
}

Cycles count(const Formula& graph, Unit unit) {
    return std::count_if(graph.operations.begin(), graph.operations.end(),
                         [unit](const Operation& step) { return step.unit == unit; });
}

Cycles critical_path(const Formula& graph, Cycles multiplication, Cycles division) {
    std::vector<Cycles> finish(kInputCount);
    for (const auto [unit, left, right] : graph.operations) {
        finish.push_back(std::max(finish[left], finish[right]) + (unit == Unit::Mul   ? multiplication
                                                                  : unit == Unit::Div ? division
                                                                                      : 1));
    }
    return *std::max_element(finish.begin(), finish.end());
}

/// The hardware multiplier as it would run. Returns the product and the cycles.
std::pair<mpz_class, Cycles> multiply_digit_by_digit(const mpz_class& a, const mpz_class& b,
                                                     const mpz_class& m, unsigned bits, unsigned digit_bits) {
    const mpz_class reciprocal = (mpz_class(1) << (bits + digit_bits + 3)) / m;
    EXPECT_EQ(mpz_class(reciprocal >> (digit_bits + 4)), 0);
    mpz_class sum = 0;
    Cycles cycles = 0;
    for (unsigned digit = (bits + digit_bits - 1) / digit_bits; digit-- > 0; cycles += 3) {
        sum = (sum << digit_bits) + a * ((b >> (digit * digit_bits)) % (mpz_class(1) << digit_bits));
        const mpz_class top = sum >> (bits - 2);
        EXPECT_EQ(mpz_class(top >> (digit_bits + 4)), 0);
        const mpz_class quotient = top * reciprocal >> (digit_bits + 5);
        sum -= quotient * m;
    }
    return {sum >= m ? mpz_class(sum - m) : sum, cycles + 1};
}

TEST(ParametricMultiplier, AgreesInValueAndCyclesWithTheDigitSerialOne) {
    RandomStream random(1, "products");
    const auto engine = make_engine({});
    for (const CurveId id : engine->facts().curves) {
        for (const PrimeField& field : {curve_of(id).mod_p, curve_of(id).mod_n}) {
            ASSERT_EQ(field.bits(), curve_of(id).field_bits);
            for (const unsigned digit_bits : {8, 16, 32, 64}) {
                for (int i = 0; i < 20; ++i) {
                    const U256 a = i < 2 ? field.negate(U256::of(1)) : random_below(random, field.modulus());
                    const U256 b = i == 0 ? a : random_below(random, field.modulus());
                    const auto [product, cycles] = multiply_digit_by_digit(
                        big(a), big(b), big(field.modulus()), field.bits(), digit_bits);
                    ASSERT_EQ(big(field.mul(a, b)), product);
                    ASSERT_EQ((Design{kAffine, 1, digit_bits, 1}.multiplication_cycles(field.bits())),
                              cycles);
                }
            }
        }
    }
}

TEST(ParametricWindows, AreOddAndApartAndAddUpToTheScalar) {
    RandomStream random(2, "windows");
    constexpr U256 kAllOnes{{~0ULL, ~0ULL, ~0ULL, ~0ULL}};
    for (unsigned bits = 2; bits <= kMaxWindowBits; ++bits) {
        for (unsigned i = 0; i < 256; ++i) {
            const U256 ones = kAllOnes >> i;
            for (const U256& k :
                 {random_below(random, kAllOnes), ones, ones ^ kAllOnes, ones ^ (ones >> 1)}) {
                mpz_class sum = 0;
                unsigned next_free = 0;
                for_each_window(k, bits, [&](unsigned position, unsigned digit) {
                    ASSERT_TRUE(digit % 2 == 1 && digit >> bits == 0 && position >= next_free);
                    next_free = position + bits;
                    sum += mpz_class(digit) << position;
                });
                ASSERT_EQ(sum, big(k));
            }
        }
    }
}

TEST(ParametricFormulas, TakeTheTextbookNumbersOfProducts) {
    const auto products = [](FormulaId id, CurveId curve) {
        return count(formula(id, coefficient_a(curve_of(curve))), Unit::Mul);
    };
    EXPECT_EQ(products(JacobianDoubling, CurveId::P256), 8U);
    EXPECT_EQ(products(JacobianDoubling, CurveId::Secp256k1), 7U);
    EXPECT_EQ(products(JacobianDoubling, CurveId::BrainpoolP256r1), 10U);
    EXPECT_EQ(products(MixedAddition, CurveId::P256), 11U);
    EXPECT_EQ(products(JacobianLadderStep, CurveId::P256), 16 + 8U);
}

TEST(ParametricSchedules, RespectDataAndUnitsAndGainFromEachMultiplier) {
    constexpr Cycles kDivision = 358;
    for (int id = 0; id < kFormulaCount; ++id) {
        const Formula graph = formula(static_cast<FormulaId>(id), CoefficientA::MinusThree);
        for (const unsigned bits : {1, 8, 16, 32, 64}) {
            const Cycles product = Design{kAffine, 1, bits, 1}.multiplication_cycles(256);
            const Cycles path = critical_path(graph, product, kDivision);
            const Cycles products = count(graph, Unit::Mul) * product;
            const Cycles divisions = count(graph, Unit::Div) * kDivision;
            const Cycles sums = count(graph, Unit::Add) + count(graph, Unit::Sub);
            for (unsigned multipliers = 1; multipliers <= kMaxMultipliers; ++multipliers) {
                SCOPED_TRACE(testing::Message() << "formula " << id << ", " << multipliers << " of " << bits);
                const Cycles time =
                    Schedule(graph, {kAffine, 1, bits, multipliers}, 256).duration({kDivision, kDivision});
                EXPECT_GE(time, std::max({path, products / multipliers, divisions}));
                // Graham's bound for a list schedule.
                EXPECT_LE(time, path + products / multipliers + divisions + sums);
                if (multipliers == kMaxMultipliers && divisions <= kDivision) {
                    EXPECT_LE(time, path + sums);
                }
            }
        }
    }
}

TEST(ParametricSchedules, HoldAValueUntilItsLastUserIsDone) {
    // X1·Y1 + X1: the product's two operands, then X1 and the product, then the sum.
    const Formula chain{{{Unit::Mul, X1, Y1}, {Unit::Add, kInputCount, X1}}, {kInputCount + 1}};
    EXPECT_EQ(Schedule(chain, {}, 256).registers(), 2U);
    // X1 + Y1 appears while X1·Y1 still needs both.
    const Formula pair{{{Unit::Mul, X1, Y1}, {Unit::Add, X1, Y1}}, {kInputCount, kInputCount + 1}};
    EXPECT_EQ(Schedule(pair, {}, 256).registers(), 3U);
}

TEST(ParametricEngine, WithItsDefaultsTakesTheTimeAndAreaOfGlas) {
    const auto engine = test::make_engine(parametric_engine());
    const auto glas = test::make_engine(glas_engine());
    RandomStream random(3, "as Glas");
    ASSERT_EQ(engine->facts().curves, glas->facts().curves);
    for (const CurveId curve : glas->facts().curves) {
        for (const EcOp op :
             {EcOp::Sign, EcOp::Verify, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Decompress}) {
            const EcJob job = random_job(op, curve, random);
            const JobRun expected = glas->execute(job);
            const JobRun run = engine->execute(job);
            EXPECT_EQ(run.result, expected.result) << job;
            EXPECT_NEAR(run.cost.cycles, expected.cost.cycles, 0.002 * expected.cost.cycles) << job;
        }
    }
    ASSERT_EQ(engine->facts().area.size(), 1U);
    EXPECT_EQ(engine->facts().area[0].unit, glas->facts().area[0].unit);
    EXPECT_EQ(engine->facts().area[0].amount, glas->facts().area[0].amount);
    EXPECT_EQ(engine->facts().clock_mhz, glas->facts().clock_mhz);
    EXPECT_TRUE(engine->facts().area_is_estimate);
}

TEST(ParametricEngine, ProjectiveCoordinatesPayOnlyWithAFastMultiplier) {
    RandomStream random(4, "trade");
    const EcJob job = random_job(EcOp::Verify, CurveId::P256, random);
    const auto cycles = [&job](const Design& design) {
        return make_engine(design)->execute(job).cost.cycles;
    };
    EXPECT_GT(cycles({kProjective, 1, 1, 1}), cycles({kAffine, 1, 1, 1}));
    EXPECT_LT(cycles({kProjective, 1, 32, 1}), cycles({kAffine, 1, 32, 1}));
    EXPECT_LT(cycles({kProjective, 4, 32, 1}), cycles({kProjective, 1, 32, 1}));
    EXPECT_LT(cycles({kProjective, 4, 32, 2}), 0.7 * cycles({kProjective, 4, 32, 1}));
}

TEST(ParametricEngine, ItsAreaFollowsTheStatedMethod) {
    // With windows, affine points need no more registers than Glas's ladder does.
    const auto engine = make_engine({kAffine, 4, 32, 3});
    const EngineFacts& facts = engine->facts();
    ASSERT_EQ(facts.area.size(), 2U);
    EXPECT_EQ(facts.area[0].amount, 24'637 + 2 * (2'320 + 1'138) + 3 * 2 * 858);
    EXPECT_EQ(facts.area[1].amount, 3 * 2 * 16);
    EXPECT_EQ(facts.memory_bits, 2 * 8 * 512U);
    EXPECT_GT(make_engine({kProjective, 1, 1, 1})->facts().area[0].amount, 24'637);
}

TEST(ParametricEngine, AgreesWithOpensslOnRandomJobsWithRandomKeys) {
    RandomStream random(5, "designs");
    for (unsigned i = 0; i < 2 * kMaxWindowBits; ++i) {
        const Design design{i % 2 == 1, i / 2 + 1, 8U << random.below(4),
                            1 + static_cast<unsigned>(random.below(8))};
        test::expect_random_jobs_match_openssl(*make_engine(design), 1);
    }
}

TEST(ParametricEngine, AgreesWithOpensslOnEdgeCases) {
    for (const Design& design : kEachMethod) {
        test::expect_edge_cases_match_openssl(*make_engine(design));
    }
}

TEST(ParametricEngine, RefusesBadOperands) {
    test::expect_bad_operands_fail(*make_engine(kEachMethod.back()));
}

TEST(ParametricEngine, PassesTheReferenceVectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    for (const Design& design : kEachMethod) {
        test::expect_reference_vectors_pass(*make_engine(design));
    }
}

TEST(ParametricEngine, ItsCostModelMatchesItsDatapath) {
    const std::vector<CurveId> curves = make_engine({})->facts().curves;
    for (std::size_t i = 0; i < curves.size(); ++i) {
        OnOneCurve engine(kEachMethod[i % kEachMethod.size()], curves[i]);
        test::expect_cost_model_matches_datapath(engine, 100);
    }
}

TEST(Parametric, CombsVerifyAsOpenSslDoesAndCostWhatTheirModelSays) {
    test::expect_key_tables_work(*make_engine({kAffine, 1, 1, 1}), 1, 12);
    for (const unsigned points : {5U, 14U, 128U}) {
        test::expect_key_tables_work(*make_engine({kProjective, 4, 32, 2}), points, 12);
    }
}

TEST(Parametric, ACombReadsEachBitOfAScalarOnceAtItsOwnWeight) {
    RandomStream random(1, "combs");
    for (unsigned points = 1; points <= 128; ++points) {
        const Comb comb = Comb::with_room_for(points);
        EXPECT_LE(comb.points(), points + 1);
        for (const CurveId id : {CurveId::P224, CurveId::P256}) {
            const unsigned bits = curve_of(id).order_bits;
            const U256 k = random_below(random, curve_of(id).order);
            mpz_class sum;
            for (unsigned block = 0; block < comb.blocks; ++block) {
                for (unsigned step = 0; step < comb.block_bits(bits); ++step) {
                    for (unsigned tooth = 0; tooth < comb.teeth; ++tooth) {
                        sum += mpz_class(comb.column(k, bits, block, step) >> tooth & 1)
                               << (comb.weight(bits, tooth, block) + step);
                    }
                }
            }
            EXPECT_EQ(sum, mpz_class(k.to_hex(32), 16)) << points << " points";
        }
    }
}

}  // namespace
}  // namespace obu::parametric
