#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include <atomic>
#include <thread>

#include "models/engines/support/random_jobs.h"
#include "models/lib/crypto/memo_backend.h"
#include "models/lib/crypto/openssl_handles.h"
#include "models/lib/crypto/signature_math.h"
#include "tests/models/engines/conformance/engine_conformance.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using openssl::Handle;

constexpr U256 kOne = U256::of(1);
constexpr std::array kCurves{CurveId::P256,      CurveId::P224, CurveId::BrainpoolP256r1,
                             CurveId::Secp256k1, CurveId::Sm2,  CurveId::C2tnb191v1};

/// OpenSSL's own ECDSA, of which the backend uses only the point arithmetic.
bool evp_accepts(const char* group, const Curve& curve, const Point& key, ByteSpan digest,
                 const EcResult& signature) {
    const std::size_t size = curve.field_bytes();
    Bytes encoded(1 + 2 * size, 4);
    key.x.to_bytes(&encoded[1], size);
    key.y.to_bytes(&encoded[1 + size], size);
    std::string name = group;
    std::array params{
        OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, name.data(), 0),
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, encoded.data(), encoded.size()),
        OSSL_PARAM_construct_end()};
    const Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free> importer(
        EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr));
    EVP_PKEY* imported = nullptr;
    openssl::require(EVP_PKEY_fromdata_init(importer.get()) == 1 &&
                     EVP_PKEY_fromdata(importer.get(), &imported, EVP_PKEY_PUBLIC_KEY, params.data()) == 1);
    const Handle<EVP_PKEY, EVP_PKEY_free> public_key(imported);

    const Handle<ECDSA_SIG, ECDSA_SIG_free> pair(ECDSA_SIG_new());
    ECDSA_SIG_set0(pair.get(), openssl::assign(nullptr, signature.r), openssl::assign(nullptr, signature.s));
    std::array<std::uint8_t, 80> der{};
    std::uint8_t* end = der.data();
    const int der_size = i2d_ECDSA_SIG(pair.get(), &end);
    const Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free> verifier(EVP_PKEY_CTX_new(public_key.get(), nullptr));
    return EVP_PKEY_verify_init(verifier.get()) == 1 &&
           EVP_PKEY_verify(verifier.get(), der.data(), der_size, digest.data(), digest.size()) == 1;
}

Point times(const EcBackend& backend, CurveId curve, const U256& k, const Point& p) {
    return backend.compute({EcOp::Multiply, curve, {}, {}, k, {}, {}, p}).point;
}

TEST(OpensslBackend, ItsSignaturesPassOpensslsOwnEcdsa) {
    RandomStream random(1, "evp");
    for (const auto& [id, group] : {std::pair{CurveId::P256, "prime256v1"},
                                    {CurveId::P224, "secp224r1"},
                                    {CurveId::BrainpoolP256r1, "brainpoolP256r1"},
                                    {CurveId::Secp256k1, "secp256k1"},
                                    {CurveId::C2tnb191v1, "c2tnb191v1"}}) {
        const Curve& curve = curve_of(id);
        Bytes digest(32, 0xFF);
        digest[20] = 1;
        EcJob job = random_job(EcOp::Sign, id, random);
        job.e = digest_to_number(curve, digest);
        const Point key = times(openssl_backend(), id, job.d, curve.generator);
        const EcResult signature = openssl_backend().compute(job);
        EXPECT_TRUE(evp_accepts(group, curve, key, digest, signature)) << group;
        digest[20] = 2;
        EXPECT_FALSE(evp_accepts(group, curve, key, digest, signature)) << group;
    }
}

class EitherBackend : public testing::TestWithParam<bool> {
protected:
    const EcBackend& backend = GetParam() ? tag_backend() : openssl_backend();
    RandomStream random{2, "backends"};
};

INSTANTIATE_TEST_SUITE_P(Crypto, EitherBackend, testing::Bool(),
                         [](const auto& test) { return test.param ? "Tag" : "Openssl"; });

TEST_P(EitherBackend, AcceptsASignatureUntilAnyOperandChanges) {
    for (const CurveId curve : kCurves) {
        for (const EcOp op : {EcOp::Verify, EcOp::Sm2Verify}) {
            const EcJob good = random_job(op, curve, random, backend);
            EXPECT_TRUE(backend.compute(good).ok) << good;
            std::vector<EcJob> forged(6, good);
            forged[0].e = good.e ^ kOne;
            forged[1].r = good.r ^ kOne;
            forged[2].s = good.s ^ kOne;
            forged[3].p = random_point(curve, random, backend);
            forged[4].p = negate(curve_of(curve), good.p);
            forged[5].s = {};
            for (const EcJob& job : forged) {
                EXPECT_FALSE(backend.compute(job).ok) << job;
            }
        }
    }
}

TEST_P(EitherBackend, KeyAgreementAndKeyReconstructionFitTogether) {
    for (const CurveId id : kCurves) {
        const Curve& curve = curve_of(id);
        const auto [a, b, e] =
            std::array{random_below(random, curve.order), random_below(random, curve.order),
                       random_below(random, curve.order)};
        const Point p = times(backend, id, a, curve.generator);
        const Point q = times(backend, id, b, curve.generator);
        EXPECT_FALSE(times(backend, id, a, q).is_infinity());
        EXPECT_EQ(times(backend, id, a, q), times(backend, id, b, p));
        const U256 d = curve.mod_n.add(curve.mod_n.mul(e, a), b);
        EXPECT_EQ(backend.compute({EcOp::MultiplyAdd, id, {}, {}, e, {}, {}, p, q}),
                  point_result(times(backend, id, d, curve.generator)));
        EXPECT_FALSE(backend.compute({EcOp::MultiplyAdd, id, {}, {}, kOne, {}, {}, p, negate(curve, p)}).ok);
    }
}

TEST_P(EitherBackend, DecompressionGivesBackThePoint) {
    for (const CurveId id : kCurves) {
        const Curve& curve = curve_of(id);
        const Point p = random_point(id, random, backend);
        for (const Point& point : {p, negate(curve, p), curve.generator}) {
            EcJob job{EcOp::Decompress, id};
            job.p = {point.x, U256::of(compression_bit(curve, point) ? 1 : 0)};
            EXPECT_EQ(backend.compute(job), point_result(point));
        }
    }
}

class CountingBackend final : public EcBackend {
public:
    EcResult compute(const EcJob& job) const override {
        ++calls;
        return openssl_backend().compute(job);
    }

    mutable std::atomic<int> calls{0};
};

std::vector<EcJob> verifications(int count) {
    RandomStream random(3, "memo");
    std::vector<EcJob> jobs(count);
    for (EcJob& job : jobs) {
        job = random_job(EcOp::Verify, CurveId::P256, random);
    }
    return jobs;
}

TEST(MemoBackend, KeepsTheLastPrefetchedJobsAndComputesTheRest) {
    const auto jobs = verifications(3);
    const CountingBackend inner;
    MemoBackend memo(inner, 2);
    for (const EcJob& job : jobs) {
        memo.prefetch(job);
        memo.prefetch(job);
    }
    EXPECT_TRUE(memo.compute(jobs[1]).ok && memo.compute(jobs[2]).ok);
    EXPECT_EQ(inner.calls, 3);
    EXPECT_TRUE(memo.compute(jobs[0]).ok);
    EXPECT_EQ(inner.calls, 4);
}

TEST(MemoBackend, AJobThatDiffersInAnyInputGetsNoKeptVerdict) {
    const EcJob good = verifications(1)[0];
    MemoBackend memo(openssl_backend(), 8);
    ASSERT_TRUE(memo.prefetch(good).ok);
    std::vector<EcJob> others(7, good);
    others[0].e = good.e ^ kOne;
    others[1].r = good.r ^ kOne;
    others[2].s = good.s ^ kOne;
    others[3].p.x = good.p.x ^ kOne;
    others[4].p.y = good.p.y ^ kOne;
    others[5].curve = CurveId::Secp256k1;
    others[6].op = EcOp::Sm2Verify;
    for (const EcJob& job : others) {
        EXPECT_FALSE(memo.compute(job).ok) << job;
    }
}

TEST(MemoBackend, GivesTheRightVerdictsWhileWorkersFillIt) {
    auto jobs = verifications(200);
    for (std::size_t i = 0; i < jobs.size(); i += 3) {
        jobs[i].e = jobs[i].e ^ kOne;
    }
    MemoBackend memo(openssl_backend(), 16);
    const auto fill = [&] {
        for (const EcJob& job : jobs) {
            memo.prefetch(job);
        }
    };
    std::thread first(fill), second(fill);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        EXPECT_EQ(memo.compute(jobs[i]).ok, i % 3 != 0);
    }
    first.join();
    second.join();
}

}  // namespace
}  // namespace obu
