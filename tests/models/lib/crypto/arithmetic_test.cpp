#include <gmpxx.h>

#include "models/engines/support/random_jobs.h"
#include "models/engines/support/square_root.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

constexpr U256 kAllOnes{{~0ULL, ~0ULL, ~0ULL, ~0ULL}};

mpz_class big(const U256& number) {
    return mpz_class(number.to_hex(1), 16);
}

TEST(Number, HexAndBytesAreBigEndian) {
    const U256 number = U256::from_hex("1020304050607080A0b").value();
    EXPECT_EQ(number, (U256{{0x0304050607080A0B, 0x102, 0, 0}}));
    EXPECT_EQ(number.to_hex(12), "000001020304050607080a0b");
    EXPECT_EQ(U256::from_bytes(from_hex("01020304050607080a0b").value()), number);
    EXPECT_EQ(number.bit_length(), 73U);
}

TEST(Number, HexMayHaveLeadingZerosButNotMoreThan256Bits) {
    EXPECT_EQ(U256::from_hex("00" + std::string(64, 'f')), kAllOnes);
    EXPECT_EQ(U256::from_hex("0"), U256{});
    EXPECT_FALSE(U256::from_hex("1" + std::string(64, '0')));
    EXPECT_FALSE(U256::from_hex(""));
    EXPECT_FALSE(U256::from_hex("12g"));
}

TEST(PrimeField, AgreesWithBigIntegersForOddModuliOfEveryLength) {
    RandomStream random(1, "field");
    for (unsigned round = 0; round < 3000; ++round) {
        const U256 modulus =
            (round < 255 ? kAllOnes : random_below(random, kAllOnes)) >> (round % 255) | U256::of(3);
        const PrimeField field(modulus);
        const U256 a = round % 7 == 0 ? modulus ^ U256::of(1) : random_below(random, modulus);
        const U256 b = round % 11 == 0 ? U256{} : random_below(random, modulus);
        const U256 wide = random_below(random, kAllOnes);
        const auto shift = static_cast<unsigned>(random.below(330));
        const mpz_class m = big(modulus), x = big(a), y = big(b);
        ASSERT_EQ(big(wide >> shift), big(wide) >> shift);
        ASSERT_EQ(big(field.add(a, b)), (x + y) % m);
        ASSERT_EQ(big(field.sub(a, b)), (x + m - y) % m);
        ASSERT_EQ(big(field.mul(wide, a)), big(wide) * x % m);
        ASSERT_EQ(big(field.reduce(wide)), big(wide) % m);
        ASSERT_EQ(big(field.half(a)) * 2 % m, x);
        ASSERT_LT(field.montgomery_mul(a, b, shift), modulus);
        ASSERT_EQ((big(field.montgomery_mul(a, b, shift)) << shift) % m, x * y % m);
        ASSERT_EQ((big(field.montgomery_mul(a, wide)) << 256) % m, x * big(wide) % m);
        mpz_class inverse;
        const bool invertible = mpz_invert(inverse.get_mpz_t(), x.get_mpz_t(), m.get_mpz_t()) != 0;
        ASSERT_EQ(big(field.invert(a)), invertible ? inverse : 0) << a << " modulo " << modulus;
    }
}

TEST(Curve, GeneratorsLieOnTheirCurvesAndTheirNeighboursDoNot) {
    const std::array<unsigned, 6> order_bits{256, 224, 256, 256, 256, 191};
    for (std::size_t i = 0; i < kCurveNames.size(); ++i) {
        const Curve& curve = curve_of(static_cast<CurveId>(i));
        const Point& g = curve.generator;
        EXPECT_EQ(curve.order_bits, order_bits[i]);
        EXPECT_TRUE(is_on_curve(curve, g));
        EXPECT_TRUE(is_on_curve(curve, negate(curve, g)));
        EXPECT_FALSE(is_on_curve(curve, {g.x, g.y ^ U256::of(1)}));
        EXPECT_FALSE(is_on_curve(curve, {}));
    }
}

TEST(Curve, ADigestIsCutToTheOrdersLengthFromTheLeft) {
    const Bytes digest = from_hex("80" + std::string(60, '0') + "01ffff").value();
    EXPECT_EQ(big(digest_to_number(curve_of(CurveId::P256), digest)), (mpz_class(1) << 255) + 1);
    EXPECT_EQ(big(digest_to_number(curve_of(CurveId::P224), digest)), mpz_class(1) << 223);
    EXPECT_EQ(big(digest_to_number(curve_of(CurveId::C2tnb191v1), digest)), mpz_class(1) << 190);
    EXPECT_EQ(digest_to_number(curve_of(CurveId::P256), Bytes{0x80}), U256::of(0x80));
}

TEST(SquareRoot, TakesTheSameMultiplicationsForEveryValue) {
    RandomStream random(2, "roots");
    for (const CurveId id : {CurveId::P256, CurveId::P224}) {
        const Curve& curve = curve_of(id);
        std::vector<int> counts;
        for (int i = 0; i < 5; ++i) {
            const U256 value = random_below(random, curve.p);
            int& count = counts.emplace_back();
            const U256 root =
                square_root(curve, curve.mod_p.mul(value, value), [&](const U256& a, const U256& b) {
                    ++count;
                    return curve.mod_p.mul(a, b);
                });
            EXPECT_TRUE(root == value || root == curve.mod_p.negate(value));
            EXPECT_EQ(count, counts.front());
        }
    }
}

}  // namespace
}  // namespace obu
