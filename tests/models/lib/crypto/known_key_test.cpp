#include <gtest/gtest.h>

#include "models/lib/crypto/known_key_backend.h"
#include "models/lib/crypto/recurring_key_backend.h"
#include "models/lib/crypto/signature_math.h"

namespace obu {
namespace {

class CountsVerifications final : public EcBackend {
public:
    EcResult compute(const EcJob& job) const override {
        verifications += job.op == EcOp::Verify ? 1 : 0;
        multiplications += job.op == EcOp::Multiply ? 1 : 0;
        return openssl_backend().compute(job);
    }

    mutable int verifications = 0;
    mutable int multiplications = 0;
};

Point multiple(const EcBackend& backend, const Curve& curve, const U256& k) {
    EcJob job{EcOp::Multiply, curve.id};
    job.k = k;
    job.p = curve.generator;
    return backend.compute(job).point;
}

EcJob honest_verification(const Curve& curve, const U256& d, RandomStream& random,
                          const EcBackend& signer = openssl_backend()) {
    EcJob job{EcOp::Verify, curve.id, random_below(random, curve.order)};
    const EcResult signature =
        signer.compute({EcOp::Sign, curve.id, job.e, d, random_below(random, curve.order)});
    job.r = signature.r;
    job.s = signature.s;
    job.p = multiple(openssl_backend(), curve, d);
    return job;
}

void expect_openssls_verdict_on_every_change(const EcBackend& backend, const EcJob& good, const U256& d) {
    const Curve& curve = curve_of(good.curve);
    const PrimeField& n = curve.mod_n;
    std::vector<EcJob> jobs(12, good);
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
        EXPECT_TRUE(result == openssl_backend().compute(jobs[i])) << curve.name << ", job " << i;
        EXPECT_EQ(result.ok, i < 2) << curve.name << ", job " << i;
    }
}

void earn_table(const RecurringKeyBackend& backend, const EcJob& job) {
    for (unsigned i = 0; i < RecurringKeyBackend::kUsesBeforeTable; ++i) {
        backend.compute(job);
    }
}

TEST(KnownKeyBackend, GivesOpensslsVerdictOnEveryChangeToASignedJob) {
    RandomStream random(1, "known keys");
    for (std::size_t id = 0; id < kCurveNames.size(); ++id) {
        const Curve& curve = curve_of(static_cast<CurveId>(id));
        const KnownKeyBackend backend(openssl_backend(), 1);
        const U256 d = random_below(random, curve.order);
        multiple(backend, curve, d);
        expect_openssls_verdict_on_every_change(backend, honest_verification(curve, d, random), d);
        expect_openssls_verdict_on_every_change(backend, honest_verification(curve, d, random, backend), d);
    }
}

TEST(KnownKeyBackend, NeedsNoMultiplicationForASignatureThatItHasJustMade) {
    RandomStream random(3, "known keys");
    const Curve& curve = curve_of(CurveId::P256);
    const CountsVerifications inner;
    const KnownKeyBackend backend(inner, 8);
    const U256 d = random_below(random, curve.order);
    multiple(backend, curve, d);
    EXPECT_TRUE(backend.compute(honest_verification(curve, d, random, backend)).ok);
    EXPECT_EQ(inner.multiplications + inner.verifications, 1);
}

TEST(RecurringKeyBackend, GivesOpensslsVerdictOnEveryChangeToASignedJob) {
    RandomStream random(4, "recurring keys");
    for (std::size_t id = 0; id < kCurveNames.size(); ++id) {
        const Curve& curve = curve_of(static_cast<CurveId>(id));
        const CountsVerifications inner;
        const RecurringKeyBackend backend(inner, 100);
        for (const U256& d : {random_below(random, curve.order), U256::of(1)}) {
            earn_table(backend, honest_verification(curve, d, random));
            inner.verifications = 0;
            for (int i = 0; i < 20; ++i) {
                EXPECT_TRUE(backend.compute(honest_verification(curve, d, random)).ok) << curve.name;
            }
            EXPECT_EQ(inner.verifications, curve.is_binary ? 20 : 0);
            expect_openssls_verdict_on_every_change(backend, honest_verification(curve, d, random), d);
        }
    }
}

TEST(MultiplesTable, AddsEqualAndOppositePointsAndTheLargestScalars) {
    for (const CurveId id : {CurveId::P256, CurveId::P224, CurveId::BrainpoolP256r1, CurveId::Secp256k1}) {
        const Curve& curve = curve_of(id);
        const PrimeField& n = curve.mod_n;
        const MultiplesTable g(curve, curve.generator, 4);
        const std::vector scalars{U256{},      U256::of(1),           U256::of(8),
                                  U256::of(9), n.negate(U256::of(1)), n.negate(U256::of(8))};
        for (const U256& u1 : scalars) {
            for (const U256& u2 : scalars) {
                const Point sum = multiple(openssl_backend(), curve, n.add(u1, u2));
                EXPECT_EQ(MultiplesTable::sum_has_x(g, u1, g, u2, n.reduce(sum.x)), !sum.is_infinity());
            }
        }
    }
}

TEST(MultiplesTable, FindsAnXThatLiesAboveTheOrder) {
    const Curve& curve = curve_of(CurveId::P256);
    EcJob job{EcOp::Decompress, curve.id};
    job.p.x = curve.order;
    while (!openssl_backend().compute(job).ok || job.p.x == curve.order) {
        job.p.x = curve.mod_p.add(job.p.x, U256::of(1));
    }
    const MultiplesTable table(curve, openssl_backend().compute(job).point, 5);
    EXPECT_TRUE(MultiplesTable::sum_has_x(table, {}, table, U256::of(1), curve.mod_n.reduce(job.p.x)));
}

TEST(RecurringKeyBackend, KeepsNoMoreTablesThanItHasRoomForAndFreesThoseOfIdleKeys) {
    RandomStream random(5, "recurring keys");
    const Curve& curve = curve_of(CurveId::P256);
    const CountsVerifications inner;
    const RecurringKeyBackend backend(inner, 1);
    const EcJob first = honest_verification(curve, U256::of(2), random);
    const EcJob second = honest_verification(curve, U256::of(3), random);
    earn_table(backend, first);
    inner.verifications = 0;
    for (int i = 0; i < 30; ++i) {
        EXPECT_TRUE(backend.compute(first).ok && backend.compute(second).ok);
    }
    EXPECT_EQ(inner.verifications, 30);
    earn_table(backend, second);
    inner.verifications = 0;
    EXPECT_TRUE(backend.compute(second).ok);
    EXPECT_EQ(inner.verifications, 0);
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
