#include <gtest/gtest.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include "models/lib/crypto/openssl_handles.h"
#include "obusim/ec_job.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// By OpenSSL's own ECDSA, which the schemes do not use.
bool openssl_verifies(std::string curve, const Job& job) {
    using openssl::Handle;
    Blob point(Bytes{POINT_CONVERSION_UNCOMPRESSED}, job.key);
    std::array params{OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, curve.data(), 0),
                      OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size()),
                      OSSL_PARAM_construct_end()};
    const Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free> loader(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr));
    EVP_PKEY* loaded = nullptr;
    openssl::require(EVP_PKEY_fromdata_init(loader.get()) == 1 &&
                     EVP_PKEY_fromdata(loader.get(), &loaded, EVP_PKEY_PUBLIC_KEY, params.data()) == 1);
    const Handle<EVP_PKEY, EVP_PKEY_free> key(loaded);

    const int half = static_cast<int>(job.signature.size() / 2);
    const Handle<ECDSA_SIG, ECDSA_SIG_free> signature(ECDSA_SIG_new());
    ECDSA_SIG_set0(signature.get(), BN_bin2bn(job.signature.data(), half, nullptr),
                   BN_bin2bn(job.signature.data() + half, half, nullptr));
    std::array<std::uint8_t, 128> der{};
    std::uint8_t* end = der.data();
    const int size = i2d_ECDSA_SIG(signature.get(), &end);
    const Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free> verifier(EVP_PKEY_CTX_new(key.get(), nullptr));
    return EVP_PKEY_verify_init(verifier.get()) == 1 &&
           EVP_PKEY_verify(verifier.get(), der.data(), size, job.digest.data(), job.digest.size()) == 1;
}

TEST(Ecdsa, OnEveryWidthAgreesWithOpensslAndUnpacksItsOwnKeys) {
    RandomStream random(1, "schemes");
    for (const auto& [number, curve] :
         {std::pair(0, "prime256v1"), std::pair(1, "secp224r1"), std::pair(2, "brainpoolP256r1"),
          std::pair(5, "c2tnb191v1"), std::pair(6, "secp384r1"), std::pair(7, "brainpoolP384r1")}) {
        SCOPED_TRACE(curve);
        const Scheme& scheme = *ecdsa_schemes().all().at(number);
        for (int round = 0; round < 4; ++round) {
            Job job{&scheme, Operation::DeriveKey, scheme.facts().hash(draw_secret(random, scheme))};
            job.private_key = draw_secret(random, scheme);
            job.nonce = draw_secret(random, scheme);
            job.key = scheme.compute(job).output;
            job.operation = Operation::Sign;
            job.signature = scheme.compute(job).output;
            job.operation = Operation::Verify;
            EXPECT_TRUE(scheme.compute(job).ok && openssl_verifies(curve, job));
            job.signature = scheme.forge(job.signature);
            EXPECT_FALSE(scheme.compute(job).ok || openssl_verifies(curve, job));

            Bytes sent;
            scheme.encode_key(job.key, sent);
            const Decoded read = scheme.decode_key(sent).value();
            EXPECT_EQ(read.is_packed
                          ? scheme.compute({&scheme, Operation::UnpackKey, {}, {}, read.value}).output
                          : read.value,
                      job.key);
        }
    }
}

TEST(Ecdsa, APaddedNumberWhosePaddingIsNotZeroIsOutOfRange) {
    const Scheme& p224 = ecdsa_on(CurveId::P224);
    Bytes sent;
    p224.encode_signature(Bytes(56, 7), sent);
    sent.at(1 + 32) = 1;
    EXPECT_FALSE(p224.is_secret(ByteSpan(p224.decode_signature(sent).value().value).subspan(28)));
}

struct Idle : Scheme {
    using Scheme::Scheme;
    JobResult compute(const Job& /*job*/) const override { return {}; }
};

TEST(Schemes, RefuseOneThatTheWireCannotTellFromAnother) {
    const auto in_place = [](std::uint8_t alternative) {
        return std::make_shared<Idle>(SchemeFacts{"idle", kSha256, 10, 10, 80, alternative});
    };
    Schemes schemes;
    const auto first = in_place(32);
    schemes.add(first);
    schemes.add(first);
    EXPECT_EQ(schemes.number_of(*first), ecdsa_schemes().all().size());
    for (const std::uint8_t taken : {0, 2, 32, 63}) {
        EXPECT_THROW(schemes.add(in_place(taken)), InputError);
    }
}

}  // namespace
}  // namespace obu
