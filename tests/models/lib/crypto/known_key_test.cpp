#include <gtest/gtest.h>

#include "models/lib/crypto/known_key_backend.h"
#include "models/lib/crypto/signature_math.h"

namespace obu {
namespace {

class CountsVerifications final : public EcBackend {
public:
    EcResult compute(const EcJob& job) const override {
        verifications += job.op == EcOp::Verify ? 1 : 0;
        return openssl_backend().compute(job);
    }

    mutable int verifications = 0;
};

Point multiple(const EcBackend& backend, const Curve& curve, const U256& k) {
    EcJob job{EcOp::Multiply, curve.id};
    job.k = k;
    job.p = curve.generator;
    return backend.compute(job).point;
}

EcJob honest_verification(const Curve& curve, const U256& d, RandomStream& random) {
    EcJob job{EcOp::Verify, curve.id, random_below(random, curve.order)};
    const EcResult signature =
        openssl_backend().compute({EcOp::Sign, curve.id, job.e, d, random_below(random, curve.order)});
    job.r = signature.r;
    job.s = signature.s;
    job.p = multiple(openssl_backend(), curve, d);
    return job;
}

TEST(KnownKeyBackend, GivesOpensslsVerdictOnEveryChangeToASignedJob) {
    RandomStream random(1, "known keys");
    for (std::size_t id = 0; id < kCurveNames.size(); ++id) {
        const Curve& curve = curve_of(static_cast<CurveId>(id));
        const PrimeField& n = curve.mod_n;
        const KnownKeyBackend backend(openssl_backend(), 1);
        const U256 d = random_below(random, curve.order);
        multiple(backend, curve, d);

        std::vector<EcJob> jobs(12, honest_verification(curve, d, random));
        const EcJob good = jobs[0];
        jobs[1].s = n.negate(good.s);
        jobs[2].e = good.e ^ U256::of(1);
        jobs[3].r = good.r ^ U256::of(1);
        jobs[4].s = good.s ^ U256::of(1);
        jobs[5].p = negate(curve, good.p);
        jobs[6].p.y = good.p.y ^ U256::of(2);
        jobs[7].s = {};
        jobs[8].r = curve.order;
        jobs[9].e = n.negate(n.mul(good.r, d));  // the sum is at infinity
        jobs[10].e = {};
        jobs[11].curve = curve.id == CurveId::P256 ? CurveId::Secp256k1 : CurveId::P256;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const EcResult result = backend.compute(jobs[i]);
            EXPECT_TRUE(result == openssl_backend().compute(jobs[i])) << kCurveNames[id] << ", job " << i;
            EXPECT_EQ(result.ok, i < 2) << kCurveNames[id] << ", job " << i;
        }
    }
}

TEST(KnownKeyBackend, TakesTheShortWayOnlyForAKeyThatItMadeAndStillKeeps) {
    RandomStream random(2, "known keys");
    const Curve& curve = curve_of(CurveId::P256);
    const CountsVerifications inner;
    const KnownKeyBackend backend(inner, 1);
    const auto takes_short_way = [&](std::uint64_t d) {
        const int before = inner.verifications;
        EXPECT_TRUE(backend.compute(honest_verification(curve, U256::of(d), random)).ok);
        return inner.verifications == before;
    };
    EXPECT_FALSE(takes_short_way(5));
    const Point five = multiple(backend, curve, U256::of(5));
    EXPECT_TRUE(takes_short_way(5));

    EcJob sum{EcOp::MultiplyAdd, curve.id};
    sum.k = U256::of(3);
    sum.p = sum.q = five;
    backend.compute(sum);
    EXPECT_TRUE(takes_short_way(20));
    EXPECT_FALSE(takes_short_way(5));
}

}  // namespace
}  // namespace obu
