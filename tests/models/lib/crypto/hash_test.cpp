#include <openssl/core_names.h>
#include <openssl/evp.h>

#include "models/lib/crypto/drbg.h"
#include "models/lib/crypto/openssl_handles.h"
#include "obusim/ec_job.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using openssl::Handle;
using openssl::require;

constexpr std::array<std::pair<HashFunction, const char*>, 3> kAlgorithms{
    {{kSha256, "SHA-256"}, {kSha224, "SHA-224"}, {kSha384, "SHA-384"}}};

Bytes random_bytes(RandomStream& random, std::size_t count) {
    Bytes bytes(count);
    for (auto& byte : bytes) {
        byte = random.next();
    }
    return bytes;
}

const HashFunction& algorithm_of(const test::CsvRow& row) {
    return row.at("hash") == "SHA-224" ? kSha224 : kSha256;
}

TEST(Sha2, PassesTheNistVectorsWhereverTheMessageIsSplit) {
    SKIP_WITHOUT_REFERENCE_DATA();
    for (const auto& row : test::read_csv(test::reference_path("vectors/sha2.csv"))) {
        const Bytes message = from_hex(row.at("msg")).value();
        const std::size_t cut = message.size() / 3;
        const Digest digest =
            algorithm_of(row)(ByteSpan(message).subspan(0, cut), ByteSpan(message).subspan(cut));
        EXPECT_EQ(to_hex(digest), row.at("digest"));
    }
}

TEST(Hmac, AgreesWithOpensslForKeysShorterAndLongerThanABlock) {
    RandomStream random(1, "hmac");
    for (const auto& [algorithm, name] : kAlgorithms) {
        for (const std::size_t key_bytes : {1, 32, 64, 65, 128, 129, 200}) {
            const Bytes key = random_bytes(random, key_bytes);
            const Bytes message = random_bytes(random, random.below(200));
            Digest expected(algorithm.digest_bytes);
            require(EVP_Q_mac(nullptr, "HMAC", nullptr, name, nullptr, key.data(), key.size(), message.data(),
                              message.size(), expected.data(), expected.size(), nullptr) != nullptr);
            EXPECT_EQ(hmac_of(algorithm, key, message), expected);
        }
    }
}

Handle<EVP_RAND_CTX, EVP_RAND_CTX_free> generator(const char* kind, EVP_RAND_CTX* parent,
                                                  const OSSL_PARAM* params) {
    const Handle<EVP_RAND, EVP_RAND_free> algorithm(EVP_RAND_fetch(nullptr, kind, nullptr));
    Handle<EVP_RAND_CTX, EVP_RAND_CTX_free> context(EVP_RAND_CTX_new(algorithm.get(), parent));
    const unsigned char personalisation = 7;
    require(EVP_RAND_CTX_set_params(context.get(), params) == 1 &&
            EVP_RAND_instantiate(context.get(), 128, 0, &personalisation, 1, nullptr) == 1);
    return context;
}

TEST(HmacDrbg, GivesTheSameStreamAsOpenssls) {
    RandomStream random(2, "drbg");
    for (const auto& [algorithm, name] : kAlgorithms) {
        Bytes entropy = random_bytes(random, 32);
        Bytes nonce = random_bytes(random, 16);
        unsigned strength = 256;
        const std::array source_params{
            OSSL_PARAM_construct_uint(OSSL_RAND_PARAM_STRENGTH, &strength),
            OSSL_PARAM_construct_octet_string(OSSL_RAND_PARAM_TEST_ENTROPY, entropy.data(), entropy.size()),
            OSSL_PARAM_construct_octet_string(OSSL_RAND_PARAM_TEST_NONCE, nonce.data(), nonce.size()),
            OSSL_PARAM_construct_end()};
        std::string mac = "HMAC", digest = name;
        const std::array params{OSSL_PARAM_construct_utf8_string(OSSL_DRBG_PARAM_MAC, mac.data(), 0),
                                OSSL_PARAM_construct_utf8_string(OSSL_DRBG_PARAM_DIGEST, digest.data(), 0),
                                OSSL_PARAM_construct_end()};
        const auto source = generator("TEST-RAND", nullptr, source_params.data());
        const auto theirs = generator("HMAC-DRBG", source.get(), params.data());

        Bytes seed = entropy;
        append(seed, nonce);
        seed.push_back(7);
        HmacDrbg ours(algorithm, seed);
        for (const std::size_t count : {32, 1, 100, 28}) {
            Bytes expected(count);
            require(EVP_RAND_generate(theirs.get(), expected.data(), count, 128, 0, nullptr, 0) == 1);
            EXPECT_EQ(ours.generate(count), expected);
        }
    }
}

TEST(Rfc6979, GivesTheRfcsNonces) {
    SKIP_WITHOUT_REFERENCE_DATA();
    int checked = 0;
    for (const auto& row : test::read_csv(test::reference_path("vectors/ecdsa_rfc6979.csv"))) {
        if (row.at("hash") == "SHA-224" || row.at("hash") == "SHA-256") {
            const Scheme& scheme = ecdsa_on(row.at("curve") == "P-224" ? CurveId::P224 : CurveId::P256);
            const Digest digest =
                algorithm_of(row)(Bytes(row.at("msg_ascii").begin(), row.at("msg_ascii").end()));
            HmacDrbg generator(algorithm_of(row), scheme.nonce_seed(from_hex(row.at("d")).value(), digest));
            EXPECT_EQ(to_hex(generator.generate_secret(scheme)), row.at("k"));
            ++checked;
        }
    }
    EXPECT_EQ(checked, 8);
}

TEST(Rfc6979, TakesTwoHmacsOfFiveBlocksAndThreeOfFour) {
    HmacDrbg generator(kSha256, Bytes(64, 1));
    generator.generate_secret(ecdsa_on(CurveId::P256));
    EXPECT_EQ(generator.cycles(), 22U * 68);
}

}  // namespace
}  // namespace obu
