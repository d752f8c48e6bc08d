#include "models/lib/crypto/schemes/lattice.h"

#include "models/lib/crypto/lattice/falcon.h"
#include "models/lib/crypto/lattice/ml_dsa.h"
#include "obusim/ec_job.h"
#include "tests/support/hex.h"
#include "tests/support/test_files.h"

namespace obu::lattice {
namespace {

Poly random_poly(const Ring& ring, RandomStream& random) {
    Poly poly(ring.n());
    for (auto& value : poly) {
        value = random.chance(0.1) ? ring.q() - 1 : static_cast<std::uint32_t>(random.below(ring.q()));
    }
    return poly;
}

TEST(LatticeRing, AProductOfTransformsIsTheSchoolbookProduct) {
    RandomStream random(1, "ring");
    for (const Ring* ring : {&ml_dsa::ring(), &falcon::ring()}) {
        const Poly a = random_poly(*ring, random), b = random_poly(*ring, random);
        const std::uint64_t q = ring->q();
        Poly expected(ring->n());
        for (std::size_t i = 0; i < a.size(); ++i) {
            for (std::size_t j = 0; j < b.size(); ++j) {
                auto& sum = expected[(i + j) % a.size()];
                sum = static_cast<std::uint32_t>((sum + (i + j < a.size() ? a[i] : q - a[i]) * b[j]) % q);
            }
        }
        EXPECT_EQ(ring->inverse(ring->multiply(ring->transform(a), ring->transform(b))), expected);
    }
}

TEST(Shake, GivesTheSameBytesHoweverFewWereExpected) {
    EXPECT_EQ(to_hex(shake256({}, 8)), "46b9dd2b0ba88d13");
    const Bytes input = test::hex("a3*200");
    Shake stream(Rate::Shake256, {input}, 1);
    Bytes taken;
    while (taken.size() < 700) {
        append(taken, stream.squeeze(7));
    }
    EXPECT_EQ(taken, shake256({input}, 700));
}

TEST(LatticeSchemes, PassThePublicVectors) {
    SKIP_WITHOUT_REFERENCE_DATA();
    const auto rows = test::read_csv(test::reference_path("vectors/post-quantum.csv"));
    ASSERT_FALSE(rows.empty());
    for (const auto& row : rows) {
        SCOPED_TRACE(&row - rows.data());
        const auto bytes = [&row](const char* column) { return from_hex(row.at(column)).value(); };
        const auto* params =
            std::find_if(ml_dsa::kLevels.begin(), ml_dsa::kLevels.end(),
                         [&row](const auto& level) { return level.name == row.at("scheme"); });
        if (params == ml_dsa::kLevels.end()) {
            EXPECT_EQ(falcon::verify(bytes("public_key"), bytes("message"), bytes("signature"),
                                     falcon::Encoding::Padded),
                      row.at("ok") == "1");
        } else if (row.at("op") == "verify") {
            EXPECT_EQ(ml_dsa::verify(*params, bytes("public_key"), bytes("message"), bytes("context"),
                                     bytes("signature")),
                      row.at("ok") == "1");
        } else if (const ml_dsa::SigningKey key(*params, bytes("seed")); row.at("op") == "keygen") {
            EXPECT_EQ(key.public_key(), bytes("public_key"));
        } else {
            EXPECT_EQ(key.sign(bytes("message"), bytes("context"), Bytes(32)), bytes("signature"));
        }
    }
}

TEST(LatticeSchemes, HaveThePublishedSizes) {
    std::vector<std::size_t> sizes;
    Schemes known;
    for (const SchemeType& type : lattice_scheme_types()) {
        const auto scheme = type.create({});
        known.add(scheme);
        sizes.insert(sizes.end(), {scheme->facts().key_bytes, scheme->facts().signature_bytes});
    }
    EXPECT_EQ(sizes, (std::vector<std::size_t>{1312, 2420, 1952, 3309, 2592, 4627, 897, 666}));
}

TEST(LatticeSchemes, RejectAnyFlippedBitWithRealArithmeticAndWithTags) {
    RandomStream random(2, "flips");
    for (const Backend* backend : {&openssl_backend(), &tag_backend()}) {
        for (const Scheme* scheme : lattice_schemes()) {
            if (backend != &tag_backend() && !has_real_signing(*scheme)) {
                continue;
            }
            Job job{scheme, Operation::DeriveKey, scheme->facts().hash(test::hex("01"))};
            job.private_key = draw_secret(random, *scheme);
            job.nonce = draw_secret(random, *scheme);
            job.key = backend->run(job).output;
            job.operation = Operation::Sign;
            job.signature = backend->run(job).output;
            job.operation = Operation::Verify;
            ASSERT_TRUE(backend->run(job).ok) << scheme->facts().name;

            for (int trial = 0; trial < 120; ++trial) {
                Job spoilt = job;
                Blob& part = trial % 4 == 0 ? spoilt.key : trial % 4 == 1 ? spoilt.digest : spoilt.signature;
                // Every fourth lands among the hints.
                part[part.size() - 1 - random.below(trial % 4 == 3 ? 60 : part.size())] ^= 1
                                                                                           << random.below(8);
                EXPECT_FALSE(backend->run(spoilt).ok) << scheme->facts().name << ' ' << trial;
            }
            job.signature = scheme->forge(job.signature);
            EXPECT_FALSE(backend->run(job).ok);
        }
    }
}

TEST(Falcon, TakesEachEncodingInItsOwnFormAlone) {
    using falcon::Encoding;
    // Eight coefficients of −1, each 1 0000001 1, fill nine bytes.
    const std::string compressed = "39 00*40 81c0e070381c0e0703*64";
    const std::vector<std::pair<Bytes, Encoding>> forms{
        {test::hex(compressed + " 00*49"), Encoding::Padded},
        {test::hex(compressed), Encoding::Compressed},
        {test::hex("59 00*40 ff*768"), Encoding::ConstantTime}};
    for (const auto& [signature, own] : forms) {
        for (const auto& other : forms) {
            EXPECT_EQ(falcon::unpack_signature(signature, other.second),
                      other.second == own ? std::optional(Poly(512, falcon::kQ - 1)) : std::nullopt);
        }
        for (const std::size_t size :
             {std::size_t{0}, std::size_t{41}, signature.size() - 1, signature.size() + 1}) {
            Bytes resized = signature;
            resized.resize(size);
            EXPECT_FALSE(falcon::unpack_signature(resized, own)) << size;
        }
    }
    EXPECT_FALSE(falcon::unpack_signature(test::hex(compressed + " 00*48 01"), Encoding::Padded));
    EXPECT_FALSE(falcon::unpack_signature(test::hex("59 00*40 800fff ff*765"), Encoding::ConstantTime));
}

}  // namespace
}  // namespace obu::lattice
