#include <gtest/gtest.h>
#include <openssl/bn.h>

#include <set>

#include "models/units/prng/lfsr.h"
#include "models/units/prng/nonce_source.h"
#include "obusim/ec_job.h"

namespace obu {
namespace {

/// x^cycles modulo the polynomial, by OpenSSL.
U256 power_of_x(Cycles cycles, const std::array<int, 6>& polynomial) {
    const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context(BN_CTX_new(), BN_CTX_free);
    BN_CTX_start(context.get());
    BIGNUM* x = BN_CTX_get(context.get());
    BIGNUM* exponent = BN_CTX_get(context.get());
    BIGNUM* power = BN_CTX_get(context.get());
    BN_set_word(x, 2);
    BN_set_word(exponent, cycles);
    BN_GF2m_mod_exp_arr(power, x, exponent, polynomial.data(), context.get());
    std::array<std::uint8_t, 32> bytes{};
    BN_bn2binpad(power, bytes.data(), bytes.size());
    BN_CTX_end(context.get());
    return U256::from_bytes(bytes);
}

TEST(Lfsr, AJumpMultipliesByThatPowerOfX) {
    RandomStream random(1, "jumps");
    for (int i = 0; i < 50; ++i) {
        const Cycles cycles = random.next() >> random.below(64);
        auto long_register = Lfsr::of_256_bits({});
        auto short_register = Lfsr::of_224_bits({});
        long_register.jump(cycles);
        short_register.jump(cycles);
        EXPECT_EQ(long_register.content(), power_of_x(cycles, {256, 254, 251, 246, 0, -1}));
        EXPECT_EQ(short_register.content(), power_of_x(cycles, {224, 222, 217, 212, 0, -1}));
    }
}

TEST(Lfsr, AJumpEqualsSingleSteps) {
    auto stepped = Lfsr::of_224_bits({{1, 2, 3, 4}});
    auto jumped = stepped;
    for (int i = 0; i < 1234; ++i) {
        stepped.step();
    }
    jumped.jump(1234);
    EXPECT_EQ(stepped.content(), jumped.content());
}

Job signing(const Scheme& scheme, std::uint8_t mark = 1) {
    return {&scheme,
            Operation::Sign,
            Digest(Bytes(scheme.facts().hash.digest_bytes, mark)),
            {},
            {},
            {},
            Blob(Bytes(scheme.facts().secret_bytes(), 7))};
}

TEST(Nonces, AFreeRunningOneDependsOnTheMomentAndNotOnEarlierDraws) {
    const auto asked_twice = make_nonce_source(NonceKind::Lfsr, 1);
    asked_twice->draw(signing(ecdsa_on(CurveId::P256)), 1000);
    const auto asked_once = make_nonce_source(NonceKind::Lfsr, 1);
    EXPECT_EQ(asked_twice->draw(signing(ecdsa_on(CurveId::P256)), 5000).value,
              asked_once->draw(signing(ecdsa_on(CurveId::P256)), 5000).value);
}

TEST(Nonces, AreInRangeAndDifferOnEveryCurve) {
    for (const auto kind : {NonceKind::Lfsr, NonceKind::HmacDrbg, NonceKind::Rfc6979}) {
        for (const Scheme* scheme : ecdsa_schemes().all()) {
            const auto source = make_nonce_source(kind, 1);
            std::set<std::string> seen;
            for (std::uint64_t i = 1; i <= 50; ++i) {
                const auto nonce = source->draw(signing(*scheme, i), 5000 * i);
                EXPECT_TRUE(nonce.value.size() == scheme->facts().secret_bytes() &&
                            scheme->is_secret(nonce.value));
                EXPECT_GT(nonce.cycles, 0U);
                seen.insert(to_hex(nonce.value));
            }
            EXPECT_EQ(seen.size(), 50U);
        }
    }
}

}  // namespace
}  // namespace obu
