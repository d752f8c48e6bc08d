#include "tests/models/engines/conformance/engine_conformance.h"

#include <algorithm>
#include <cmath>

#include "models/engines/support/cost_model.h"
#include "models/engines/support/random_jobs.h"
#include "models/lib/crypto/signature_math.h"
#include "obusim/hash.h"
#include "tests/support/test_files.h"

namespace obu {

std::ostream& operator<<(std::ostream& out, const U256& number) {
    return out << number.to_hex(1);
}

std::ostream& operator<<(std::ostream& out, const EcJob& job) {
    return out << "op " << static_cast<int>(job.op) << " on " << curve_of(job.curve).name << ": e=" << job.e
               << " d=" << job.d << " k=" << job.k << " r=" << job.r << " s=" << job.s << " p=" << job.p.x
               << "," << job.p.y << " q=" << job.q.x << "," << job.q.y;
}

std::ostream& operator<<(std::ostream& out, const EcResult& result) {
    return out << "ok=" << result.ok << " r=" << result.r << " s=" << result.s << " point=" << result.point.x
               << "," << result.point.y;
}

}  // namespace obu

namespace obu::test {
namespace {

constexpr U256 kOne = U256::of(1);
constexpr U256 kAllOnes{{~0ULL, ~0ULL, ~0ULL, ~0ULL}};

bool has_curve(const Engine& engine, CurveId curve) {
    const auto& curves = engine.facts().curves;
    return std::find(curves.begin(), curves.end(), curve) != curves.end();
}

std::vector<EcOp> ops_of(const Engine& engine, CurveId curve) {
    std::vector<EcOp> ops{EcOp::Sign, EcOp::Verify, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Decompress};
    if (engine.facts().has_sm2_signatures && curve == CurveId::Sm2) {
        ops.insert(ops.end(), {EcOp::Sm2Sign, EcOp::Sm2Verify});
    }
    return ops;
}

void expect_result(Engine& engine, const EcJob& job, const EcResult& expected) {
    EXPECT_EQ(engine.execute(job).result, expected) << job;
}

void expect_as_openssl(Engine& engine, const EcJob& job) {
    expect_result(engine, job, openssl_backend().compute(job));
}

EcJob multiplication(CurveId curve, const U256& k, const Point& p) {
    return {EcOp::Multiply, curve, {}, {}, k, {}, {}, p};
}

EcJob multiply_add(CurveId curve, const U256& k, const Point& p, const Point& q) {
    return {EcOp::MultiplyAdd, curve, {}, {}, k, {}, {}, p, q};
}

Point multiple(CurveId curve, const U256& k, const Point& p) {
    return openssl_backend().compute(multiplication(curve, k, p)).point;
}

void expect_signs_and_verifies(Engine& engine, CurveId curve, const U256& e, const U256& d, const U256& k) {
    const EcJob signing{EcOp::Sign, curve, e, d, k};
    const EcResult signature = openssl_backend().compute(signing);
    expect_result(engine, signing, signature);
    const Point key = multiple(curve, d, curve_of(curve).generator);
    expect_result(engine, {EcOp::Verify, curve, e, {}, {}, signature.r, signature.s, key}, {signature.ok});
}

void expect_edge_scalars(Engine& engine, const Curve& curve, const Point& p) {
    const PrimeField& n = curve.mod_n;
    const U256 top_bit = n.pow(U256::of(2), U256::of(curve.order_bits - 1));
    for (const U256& k :
         {kOne, U256::of(2), U256::of(3), U256::of(16), U256::of(17), U256{{0, 1, 0, 0}}, top_bit,
          n.sub(top_bit, kOne), curve.order >> 1, n.half(kOne), n.negate(U256::of(2)), n.negate(kOne)}) {
        expect_as_openssl(engine, multiplication(curve.id, k, p));
    }
}

void expect_special_points(Engine& engine, const Curve& curve, RandomStream& random) {
    const PrimeField& n = curve.mod_n;
    const EcJob job = random_job(EcOp::Sign, curve.id, random);
    const Point p = random_point(curve.id, random);
    const Point product = multiple(curve.id, job.k, p);
    for (const Point& q : {product, negate(curve, product), p}) {
        expect_as_openssl(engine, multiply_add(curve.id, job.k, p, q));
    }
    expect_as_openssl(engine, multiply_add(curve.id, kOne, p, p));
    expect_as_openssl(engine, multiply_add(curve.id, n.negate(kOne), p, p));

    // The keys G, -G and 2G, and the least and greatest nonces.
    expect_signs_and_verifies(engine, curve.id, job.e, kOne, n.negate(kOne));
    expect_signs_and_verifies(engine, curve.id, job.e, n.negate(kOne), job.k);
    expect_signs_and_verifies(engine, curve.id, job.e, U256::of(2), kOne);
    expect_signs_and_verifies(engine, curve.id, {}, job.d, job.k);
    expect_signs_and_verifies(engine, curve.id, kAllOnes >> (256 - curve.order_bits), job.d, job.k);

    // With e = r·d the two halves of a verification are equal. With e = -r·d they cancel, and s is zero.
    const U256 r = openssl_backend().compute(job).r;
    const U256 rd = n.mul(r, job.d);
    expect_signs_and_verifies(engine, curve.id, rd, job.d, job.k);
    expect_result(engine, {EcOp::Sign, curve.id, n.negate(rd), job.d, job.k}, {});
    const Point key = multiple(curve.id, job.d, curve.generator);
    expect_result(engine, {EcOp::Verify, curve.id, n.negate(rd), {}, {}, r, job.k, key}, {});
}

void expect_spoilt_job_fails(Engine& engine, const EcJob& good) {
    const Curve& curve = curve_of(good.curve);
    for (U256 EcJob::* scalar : {&EcJob::d, &EcJob::k, &EcJob::r, &EcJob::s}) {
        for (const U256& value : {U256{}, curve.order, kAllOnes}) {
            if (!(good.*scalar).is_zero()) {
                EcJob job = good;
                job.*scalar = value;
                expect_result(engine, job, {});
            }
        }
    }
    for (Point EcJob::* point : {&EcJob::p, &EcJob::q}) {
        const auto [x, y] = good.*point;
        for (const Point& value : {Point{}, Point{x, y ^ kOne}, Point{curve.p, y}, Point{x, kAllOnes}}) {
            if (!x.is_zero() && good.op != EcOp::Decompress) {
                EcJob job = good;
                job.*point = value;
                expect_result(engine, job, {});
            }
        }
    }
}

U256 number(const CsvRow& row, const std::string& column) {
    return U256::from_hex(row.at(column)).value();
}

Point point(const CsvRow& row, const std::string& x, const std::string& y) {
    return {number(row, x), number(row, y)};
}

void expect_ecdsa_vectors(Engine& engine, const std::string& file) {
    for (const CsvRow& row : read_csv(reference_path("vectors/" + file))) {
        const CurveId curve = row.at("curve") == "P-224" ? CurveId::P224 : CurveId::P256;
        const std::string& hash = row.at("hash");
        if (!has_curve(engine, curve) || (hash != "SHA-224" && hash != "SHA-256")) {
            continue;
        }
        const Bytes message = row.count("Msg") != 0
                                  ? from_hex(row.at("Msg")).value()
                                  : Bytes(row.at("msg_ascii").begin(), row.at("msg_ascii").end());
        const U256 e = digest_to_number(curve_of(curve), (hash == "SHA-224" ? kSha224 : kSha256)(message));
        const U256 r = number(row, "R");
        const U256 s = number(row, "S");
        if (row.count("k") != 0) {
            expect_result(engine, {EcOp::Sign, curve, e, number(row, "d"), number(row, "k")}, {true, r, s});
        }
        const bool valid = row.count("result") == 0 || row.at("result") == "P";
        expect_result(engine, {EcOp::Verify, curve, e, {}, {}, r, s, point(row, "Qx", "Qy")}, {valid});
    }
}

/// Both see the same jobs, which cancels whatever scatter the model knows exactly.
void expect_same_cost(Engine& engine, EcOp op, CurveId curve, int count) {
    struct Series {
        Cycles JobCost::* member;
        Moments counted, estimated, tagged;
    };
    std::array<Series, 2> all{{{&JobCost::cycles}, {&JobCost::host_cycles}}};
    RandomStream random(4, "cost model");
    for (int i = 0; i < count; ++i) {
        const EcJob job = random_job(op, curve, random);
        const JobCost counted = engine.execute(job).cost;
        const JobCost estimated = engine.estimate(job);
        EXPECT_EQ(engine.estimate(job).cycles, estimated.cycles);
        EXPECT_GT(counted.cycles + counted.host_cycles, 0U);
        for (Series& series : all) {
            series.counted.add(counted.*series.member);
            series.estimated.add(estimated.*series.member);
        }
    }
    for (int i = 0; i < 1000; ++i) {
        const JobCost tagged = engine.estimate(random_job(op, curve, random, tag_backend()));
        for (Series& series : all) {
            series.tagged.add(tagged.*series.member);
        }
    }
    for (const Series& series : all) {
        SCOPED_TRACE(series.member == &JobCost::cycles ? "engine" : "host");
        const double mean = series.counted.mean();
        const double spread = std::sqrt(series.counted.variance());
        EXPECT_NEAR(series.estimated.mean(), mean, 0.01 * mean);
        EXPECT_NEAR(series.tagged.mean(), mean, std::max(0.01 * mean, 3 * spread / std::sqrt(count)));
        // A few dozen samples fix a spread only roughly, and one below 0.02% of the mean matters to nobody.
        const double estimated_spread = std::sqrt(series.estimated.variance());
        EXPECT_LE(estimated_spread, 1.7 * spread + 2e-4 * mean);
        EXPECT_LE(spread, 1.7 * estimated_spread + 2e-4 * mean);
    }
}

}  // namespace

std::unique_ptr<Engine> make_engine(const EngineType& type, const KeyValues& changes) {
    KeyValues values = default_values(type.keys);
    for (const auto& [name, value] : changes) {
        values.at(name) = value;
    }
    return type.create(values);
}

void expect_random_jobs_match_openssl(Engine& engine, int count) {
    RandomStream random(1, "random jobs");
    for (const CurveId curve : engine.facts().curves) {
        for (const EcOp op : ops_of(engine, curve)) {
            for (int i = 0; i < count; ++i) {
                EcJob job = random_job(op, curve, random);
                EXPECT_TRUE(openssl_backend().compute(job).ok) << job;
                expect_as_openssl(engine, job);
                if (op == EcOp::Verify || op == EcOp::Sm2Verify) {
                    U256& forged = i % 3 == 0 ? job.e : i % 3 == 1 ? job.r : job.s;
                    forged = forged ^ kOne;
                    expect_result(engine, job, {});
                }
            }
        }
    }
}

void expect_edge_cases_match_openssl(Engine& engine) {
    RandomStream random(2, "edge cases");
    for (const CurveId id : engine.facts().curves) {
        const Curve& curve = curve_of(id);
        expect_edge_scalars(engine, curve, curve.generator);
        expect_edge_scalars(engine, curve, random_point(id, random));
        expect_special_points(engine, curve, random);
    }
}

void expect_bad_operands_fail(Engine& engine) {
    RandomStream random(3, "bad operands");
    for (const CurveId curve : engine.facts().curves) {
        for (const EcOp op : ops_of(engine, curve)) {
            expect_spoilt_job_fails(engine, random_job(op, curve, random));
        }
        EcJob job = random_job(EcOp::Decompress, curve, random);
        while (openssl_backend().compute(job).ok) {
            ++job.p.x.limbs[0];
        }
        expect_result(engine, job, {});
        job.p.x = curve_of(curve).p;
        expect_result(engine, job, {});
    }
}

void expect_reference_vectors_pass(Engine& engine) {
    for (const char* file : {"ecdsa_siggen.csv", "ecdsa_sigver.csv", "ecdsa_rfc6979.csv"}) {
        expect_ecdsa_vectors(engine, file);
    }
    if (has_curve(engine, CurveId::P256)) {
        for (const CsvRow& row : read_csv(reference_path("vectors/ecqv_p256.csv"))) {
            const U256 e = U256::from_bytes(kSha256(from_hex(row.at("CertU")).value())) >> 1;
            expect_result(
                engine, multiply_add(CurveId::P256, e, point(row, "PUx", "PUy"), point(row, "QCAx", "QCAy")),
                point_result(point(row, "QUx", "QUy")));
        }
    }
    if (has_curve(engine, CurveId::BrainpoolP256r1)) {
        for (const CsvRow& row : read_csv(reference_path("vectors/brainpoolp256r1_ecdh.csv"))) {
            expect_result(
                engine,
                multiplication(CurveId::BrainpoolP256r1, number(row, "dA"), point(row, "x_qB", "y_qB")),
                point_result(point(row, "x_Z", "y_Z")));
        }
    }
    if (engine.facts().has_sm2_signatures) {
        for (const CsvRow& row : read_csv(reference_path("vectors/sm2_sign.csv"))) {
            const U256 e = number(row, "e"), r = number(row, "R"), s = number(row, "S");
            expect_result(engine, {EcOp::Sm2Sign, CurveId::Sm2, e, number(row, "d"), number(row, "k")},
                          {true, r, s});
            expect_result(engine, {EcOp::Sm2Verify, CurveId::Sm2, e, {}, {}, r, s, point(row, "Qx", "Qy")},
                          {true});
        }
    }
}

void expect_cost_model_matches_datapath(Engine& engine, int count) {
    for (const CurveId curve : engine.facts().curves) {
        for (const EcOp op : ops_of(engine, curve)) {
            SCOPED_TRACE("op " + std::to_string(static_cast<int>(op)) + " on " +
                         std::string(curve_of(curve).name));
            expect_same_cost(engine, op, curve, count);
        }
    }
}

}  // namespace obu::test
