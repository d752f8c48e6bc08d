#include <bitset>

#include "models/engines/support/random_jobs.h"
#include "models/engines/wolkerstorfer/host.h"
#include "models/engines/wolkerstorfer/wolkerstorfer_engine.h"
#include "models/lib/crypto/signature_math.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu::wolkerstorfer {
namespace {

constexpr CurveId kCurve = CurveId::C2tnb191v1;
constexpr U256 kOne = U256::of(1);
constexpr U256 kAllOnes{{~0ULL, ~0ULL, ~0ULL >> 1, 0}};
constexpr std::array<unsigned, 3> kDigitBits{8, 16, 32};

std::unique_ptr<Engine> make_engine(const KeyValues& changes = {}) {
    return test::make_engine(wolkerstorfer_engine(), changes);
}

std::unique_ptr<Engine> engine_with_digits(std::int64_t bits) {
    return make_engine({{"digit_bits", bits}});
}

using Polynomial = std::bitset<256>;

Polynomial polynomial(const U256& number) {
    Polynomial bits;
    for (std::size_t i = 4; i-- > 0;) {
        bits = bits << 64 | Polynomial(number.limbs[i]);
    }
    return bits;
}

/// Shift and add, modulo OpenSSL's polynomial for the curve.
Polynomial multiply_bit_by_bit(const U256& a, const U256& b) {
    const Polynomial modulus = polynomial(curve_of(kCurve).p);
    const Polynomial addend = polynomial(b);
    Polynomial product;
    for (unsigned i = kFieldBits; i-- > 0;) {
        product <<= 1;
        if (product[kFieldBits]) {
            product ^= modulus;
        }
        if (a.bit(i)) {
            product ^= addend;
        }
    }
    return product;
}

TEST(WolkerstorferField, ProductsAndSquaresAgreeWithShiftAndAdd) {
    RandomStream random(1, "field");
    for (unsigned i = 0; i < kFieldBits; ++i) {
        const U256 ones = kAllOnes >> i;
        const U256 a = random_below(random, kAllOnes);
        for (const U256& b : {random_below(random, kAllOnes), ones, ones ^ (ones >> 1), ones ^ kAllOnes}) {
            ASSERT_EQ(polynomial(square(b)), multiply_bit_by_bit(b, b)) << b;
            const Polynomial expected = multiply_bit_by_bit(a, b);
            for (const unsigned bits : kDigitBits) {
                ASSERT_EQ(polynomial(multiply(a, b, bits).value), expected) << a << " " << b;
                ASSERT_EQ(polynomial(multiply(b, a, bits).value), expected) << a << " " << b;
            }
        }
    }
}

TEST(WolkerstorferMicroprogram, FitsTheRomAndHasThePapersOperationCounts) {
    const Microprogram& rom = microprogram();
    std::size_t words = 0;
    for (const Routine& routine : {rom.copy_point, rom.lift_point, rom.doubling, rom.addition,
                                   rom.inversion_start, rom.inversion_step, rom.to_affine}) {
        words += routine.size();
    }
    EXPECT_LE(words, kRomWords);
    const auto engine = make_engine();
    for (const auto& [quantity, count] : {std::pair{"point_double_additions", 4},
                                          {"point_double_squarings", 5},
                                          {"point_double_multiplications", 5},
                                          {"point_add_additions", 8},
                                          {"point_add_squarings", 4},
                                          {"point_add_multiplications", 10}}) {
        EXPECT_EQ(engine->measure(quantity, kCurve), count) << quantity;
    }
}

TEST(WolkerstorferCard, EachRegisterKeepsWhatWasShiftedIn) {
    Card card(8);
    for (std::uint8_t address = 0; address < kRegisterCount; ++address) {
        for (std::uint8_t byte = 0; byte < 24; ++byte) {
            card.shift(address + 3 * byte);
        }
        card.command(0b0010'0000 | address);
    }
    for (std::uint8_t address = 0; address < kRegisterCount; ++address) {
        card.command(address);
        for (std::uint8_t byte = 0; byte < 24; ++byte) {
            ASSERT_EQ(card.shift(0), address + 3 * byte);
        }
    }
    EXPECT_EQ(card.cycles(), 2 * 16 * 25U);
}

TEST(WolkerstorferCard, RefusesToMultiplyByZeroWithOrWithoutAnInterrupt) {
    EXPECT_THROW(Card(8).command(0b0100'0000), std::invalid_argument);
    EXPECT_THROW(Card(8).command(0b1100'1111), std::invalid_argument);
}

TEST(WolkerstorferCard, APointMultiplicationTakesTheSumOfItsWords) {
    RandomStream random(2, "scalars");
    for (const auto& [bits, product] : {std::pair<unsigned, Cycles>{8, 25}, {16, 13}, {32, 7}}) {
        const U256 k = random_below(random, curve_of(kCurve).order) >> bits;
        const Cycles doublings = k.bit_length() - 1;
        const Cycles additions = k.popcount() - 1;
        const Cycles words =
            (5 * doublings + 10 * additions + 192) * product + 23 * doublings + 31 * additions + 772;
        const Cycles calls = doublings + additions + 190 + 3;
        const Cycles transfers = 5 * 25 + 1;
        Host host(bits);
        host.multiply(k, curve_of(kCurve).generator);
        EXPECT_EQ(host.card_cycles(), words + calls + transfers + (191 - k.bit_length()));
    }
}

TEST(WolkerstorferEngine, TheHostAndTheLinkCostWhatTheirKeysSay) {
    RandomStream random(3, "host");
    const EcJob job = random_job(EcOp::Sign, kCurve, random);
    const JobCost cost = make_engine({{"host_clock_mhz", 2000.0},
                                      {"link_access_ns", 500.0},
                                      {"host_multiply_cycles", std::int64_t{7}},
                                      {"host_inversion_cycles", std::int64_t{100}}})
                             ->execute(job)
                             .cost;
    EXPECT_EQ(cost.host_cycles, (5 * 25 + 2) * 1000 + 2 * 7 + 100U);
    EXPECT_EQ(cost.cycles, make_engine()->execute(job).cost.cycles);
}

TEST(WolkerstorferEngine, ItsEstimateIsExactButForVerifying) {
    RandomStream random(4, "exact");
    for (const unsigned bits : kDigitBits) {
        const auto engine = engine_with_digits(bits);
        for (const EcOp op : {EcOp::Sign, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Decompress}) {
            EcJob job = random_job(op, kCurve, random);
            job.k = job.k >> bits;
            const JobCost counted = engine->execute(job).cost;
            EXPECT_EQ(engine->estimate(job).cycles, counted.cycles) << job;
            EXPECT_EQ(engine->estimate(job).host_cycles, counted.host_cycles) << job;
        }
    }
}

TEST(WolkerstorferEngine, HandlesPointsOutsideTheGeneratorsSubgroup) {
    const auto engine = make_engine();
    const auto run = [&](EcOp op, const U256& k, const Point& p, const Point& q = {}) {
        return engine->execute({op, kCurve, {}, {}, k, {}, {}, p, q}).result;
    };
    const auto openssl = [](EcOp op, const U256& k, const Point& p, const Point& q = {}) {
        return openssl_backend().compute({op, kCurve, {}, {}, k, {}, {}, p, q});
    };
    const Point order_two = openssl(EcOp::Decompress, {}, {}).point;
    ASSERT_FALSE(order_two.is_infinity());
    EXPECT_EQ(run(EcOp::Decompress, {}, {}), point_result(order_two));

    const Point& g = curve_of(kCurve).generator;
    const EcResult order_2n = openssl(EcOp::MultiplyAdd, kOne, g, order_two);
    EXPECT_EQ(run(EcOp::MultiplyAdd, kOne, g, order_two), order_2n);
    EXPECT_EQ(run(EcOp::Multiply, U256::of(7), order_two), point_result(order_two));
    EXPECT_EQ(run(EcOp::Multiply, U256::of(6), order_two), EcResult{});
    EXPECT_EQ(run(EcOp::MultiplyAdd, U256::of(7), order_two, g), order_2n);
    EXPECT_EQ(run(EcOp::MultiplyAdd, U256::of(6), order_two, g), point_result(g));
    EXPECT_EQ(run(EcOp::MultiplyAdd, U256::of(7), order_two, order_two), EcResult{});
    for (const U256& k : {U256::of(1000), U256::of(1001), curve_of(kCurve).mod_n.negate(kOne)}) {
        EXPECT_EQ(run(EcOp::Multiply, k, order_2n.point), openssl(EcOp::Multiply, k, order_2n.point));
    }
}

TEST(WolkerstorferEngine, AgreesWithOpensslOnRandomJobsAtEachWidth) {
    for (const unsigned bits : kDigitBits) {
        test::expect_random_jobs_match_openssl(*engine_with_digits(bits), 6);
    }
}

TEST(WolkerstorferEngine, AgreesWithOpensslOnEdgeCases) {
    test::expect_edge_cases_match_openssl(*make_engine());
}

TEST(WolkerstorferEngine, RefusesBadOperands) {
    test::expect_bad_operands_fail(*make_engine());
}

TEST(WolkerstorferEngine, ItsCostModelMatchesItsDatapath) {
    test::expect_cost_model_matches_datapath(*make_engine(), 150);
}

}  // namespace
}  // namespace obu::wolkerstorfer
