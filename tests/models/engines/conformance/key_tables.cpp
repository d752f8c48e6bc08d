#include <gtest/gtest.h>

#include <array>
#include <string>

#include "models/engines/support/random_jobs.h"
#include "tests/models/engines/conformance/engine_conformance.h"

namespace obu::test {
namespace {

/// A right signature by the holder of `secret`, from OpenSSL.
EcJob signed_by(const U256& secret, CurveId curve, RandomStream& random) {
    EcJob key{EcOp::Multiply, curve};
    key.k = secret;
    key.p = curve_of(curve).generator;
    EcJob signing = random_job(EcOp::Sign, curve, random);
    signing.d = secret;
    const EcResult signature = openssl_backend().compute(signing);
    EcJob job{EcOp::Verify, curve, signing.e};
    job.r = signature.r;
    job.s = signature.s;
    job.p = openssl_backend().compute(key).point;
    return job;
}

}  // namespace

void expect_key_tables_work(const Engine& engine, unsigned points, int count) {
    const auto tables = engine.key_tables(points);
    ASSERT_NE(tables, nullptr);
    EXPECT_LE(tables->shape().points, points);
    RandomStream random(points, "key tables");
    for (const CurveId curve : engine.facts().curves) {
        SCOPED_TRACE(std::string(name_of(curve)) + " with points: " + std::to_string(points));
        std::array<double, 2> counted{};
        std::array<double, 2> estimated{};
        const bool is_first = curve == engine.facts().curves.front();
        for (int i = 0; i < (is_first ? count : 1); ++i) {
            // The generator's own key makes the two tables equal, and so meets every special case.
            const U256 secret = i == 1 ? U256::of(1) : random_below(random, curve_of(curve).order);
            Bytes table;
            for (const bool builds : {true, false}) {
                const EcJob job = signed_by(secret, curve, random);
                const JobRun run = tables->execute(job, table);
                EXPECT_TRUE(run.result.ok) << job;
                EXPECT_EQ(table.size(), tables->shape().bytes());
                counted.at(builds) += static_cast<double>(run.cost.cycles);
                estimated.at(builds) += static_cast<double>(tables->estimate(job, builds).cycles);
            }
            if (i == 0) {
                EcJob forged = signed_by(secret, curve, random);
                forged.e = forged.e ^ U256::of(1);
                EXPECT_FALSE(tables->execute(forged, table).result.ok);
                const EcJob stranger = random_job(EcOp::Verify, curve, random);
                EXPECT_FALSE(tables->execute(stranger, table).result.ok) << "the table was not used";
            }
        }
        if (is_first) {
            EXPECT_NEAR(estimated[0] / counted[0], 1, 0.02);
            EXPECT_NEAR(estimated[1] / counted[1], 1, 0.02);
            EXPECT_LT(estimated[0], estimated[1] * 1.005);
        }
    }
}

}  // namespace obu::test
