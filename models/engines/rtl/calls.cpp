#include "models/engines/rtl/calls.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/engines/support/random_jobs.h"
#include "models/lib/crypto/signature_math.h"

namespace obu::rtl {
namespace {

EcJob product_job(CurveId curve, const U256& k, const Point& p) {
    EcJob job{EcOp::Multiply, curve};
    job.k = k;
    job.p = p;
    return job;
}

Call double_product(const EcJob& verification) {
    const auto [u1, u2] = verification_scalars(verification);
    Call call{Routine::DoubleMul, product_job(verification.curve, u2, verification.p), u1};
    if (!u1.is_zero()) {
        call.job.op = EcOp::MultiplyAdd;
        call.job.q = openssl_backend()
                         .compute(product_job(call.job.curve, u1, curve_of(call.job.curve).generator))
                         .point;
    }
    return call;
}

/// The routine that does all of such a job.
Routine routine_for(EcOp op) {
    switch (op) {
        case EcOp::Sign:
            return Routine::Sign;
        case EcOp::Verify:
            return Routine::Verify;
        case EcOp::Multiply:
            return Routine::Mul;
        case EcOp::MultiplyAdd:
            return Routine::MulAdd;
        default:
            return Routine::Decompress;
    }
}

/// The routines, and the host's work but for checking points and making them affine.
Plan split(const std::map<Routine, Procedure>& routines, const HostCosts& host, EcOp op,
           bool is_of_generator) {
    const auto has = [&](Routine routine) { return routines.count(routine) > 0; };
    const auto gives_y = [&](Routine routine) {
        return has(routine) && routines.at(routine).reads(Result::Y);
    };
    const Routine base = has(Routine::MulBase) ? Routine::MulBase : Routine::Mul;
    if (op == EcOp::Multiply && is_of_generator) {
        return has(base) ? Plan{{base}} : Plan{{}, host.mul_base_cycles};
    }
    if (has(routine_for(op))) {
        return {{routine_for(op)}};
    }
    switch (op) {
        case EcOp::Sign:
            return has(base) ? Plan{{base}, host.scalar_cycles}
                             : Plan{{}, host.mul_base_cycles + host.scalar_cycles};
        case EcOp::Verify:
            if (has(Routine::DoubleMul)) {
                return {{Routine::DoubleMul}, host.scalar_cycles};
            }
            // A host that must multiply Q itself gains nothing from a core that multiplies G.
            return gives_y(Routine::Mul)
                       ? Plan{{gives_y(base) ? base : Routine::Mul, Routine::Mul}, host.scalar_cycles}
                       : Plan{{}, host.double_mul_cycles + host.scalar_cycles};
        case EcOp::Multiply:
            return {{}, host.mul_cycles};
        case EcOp::MultiplyAdd:
            return gives_y(Routine::Mul) ? Plan{{Routine::Mul}} : Plan{{}, host.mul_cycles + host.add_cycles};
        default:
            return {{}, host.decompress_cycles};
    }
}

U256 number_from(const mpz_class& value) {
    return *U256::from_hex(value.get_str(16));
}

/// What the core lacks of a point is as expected.
Point point_read(const Description& description, const Curve& curve, const Readings& readings, Point point) {
    U256 x_factor = U256::of(1);
    U256 y_factor = x_factor;
    const bool has_z = readings.count(Result::Z) > 0;
    const PrimeField& field = curve.mod_p;
    if (has_z) {
        const U256 inverse = field.invert(field.reduce(number_from(readings.at(Result::Z))));
        x_factor = description.is_jacobian ? field.mul(inverse, inverse) : inverse;
        y_factor = description.is_jacobian ? field.mul(x_factor, inverse) : inverse;
    }
    const auto take = [&](Result result, const U256& factor, U256& coordinate) {
        if (readings.count(result) > 0) {
            const U256 given = number_from(readings.at(result));
            coordinate = has_z ? field.mul(given, factor) : given;
        }
    };
    take(Result::X, x_factor, point.x);
    take(Result::Y, y_factor, point.y);
    return point;
}

/// For a core that draws its own nonce.
bool is_signature_of(const EcJob& signing, const EcResult& signature) {
    EcJob check{EcOp::Verify, signing.curve, signing.e};
    check.r = signature.r;
    check.s = signature.s;
    check.p = openssl_backend()
                  .compute(product_job(signing.curve, signing.d, curve_of(signing.curve).generator))
                  .point;
    return openssl_backend().compute(check).ok;
}

}  // namespace

Operands Call::operands() const {
    const U256 e = curve_of(job.curve).mod_n.reduce(job.e);
    switch (routine) {
        case Routine::Sign:
            return {{Operand::Digest, job.e}, {Operand::E, e}, {Operand::D, job.d}, {Operand::K, job.k}};
        case Routine::Verify:
            return {{Operand::Digest, job.e}, {Operand::E, e},        {Operand::R, job.r},
                    {Operand::S, job.s},      {Operand::Qx, job.p.x}, {Operand::Qy, job.p.y}};
        case Routine::DoubleMul:
            return {{Operand::U1, u1}, {Operand::U2, job.k}, {Operand::Qx, job.p.x}, {Operand::Qy, job.p.y}};
        case Routine::Decompress:
            return {{Operand::Qx, job.p.x}, {Operand::Parity, U256::of(job.p.y.bit(0) ? 1 : 0)}};
        default:
            return {{Operand::K, job.k},
                    {Operand::Qx, job.p.x},
                    {Operand::Qy, job.p.y},
                    {Operand::Ax, job.q.x},
                    {Operand::Ay, job.q.y}};
    }
}

Plan plan_for(const Description& description, CurveId curve, EcOp op, bool is_of_generator) {
    const auto& routines = description.curves.at(curve).routines;
    const HostCosts& host = description.host;
    Plan plan = split(routines, host, op, is_of_generator);
    if (plan.routines.empty()) {
        return plan;
    }
    const Procedure& last = routines.at(plan.routines.back());
    const bool adds = plan.routines.back() == Routine::Mul && (op == EcOp::Verify || op == EcOp::MultiplyAdd);
    // Either takes one inversion, and both together no more.
    plan.host_cycles += adds || last.reads(Result::Z) ? host.add_cycles : 0;

    plan.core_checks_points = last.checks_points && !adds;
    const bool has_foreign_point = op == EcOp::Verify || (op == EcOp::Multiply && !is_of_generator);
    const unsigned points = op == EcOp::MultiplyAdd ? 2 : has_foreign_point ? 1 : 0;
    plan.host_cycles += plan.core_checks_points ? 0 : points * host.check_cycles;
    plan.host_cycles += op == EcOp::Decompress && !last.reads(Result::Ok) ? host.check_cycles : 0;
    return plan;
}

std::vector<Call> calls_for(const Plan& plan, const EcJob& job) {
    if (plan.routines.empty()) {
        return {};
    }
    const Routine routine = plan.routines.front();
    const Point& generator = curve_of(job.curve).generator;
    if (routine == routine_for(job.op)) {
        return {{routine, job}};
    }
    if (routine == Routine::DoubleMul) {
        return {double_product(job)};
    }
    if (job.op != EcOp::Verify) {
        return {{routine, product_job(job.curve, job.k, job.op == EcOp::Sign ? generator : job.p)}};
    }
    const auto [u1, u2] = verification_scalars(job);
    std::vector<Call> calls{{Routine::Mul, product_job(job.curve, u2, job.p)}};
    if (!u1.is_zero()) {
        calls.insert(calls.begin(), {routine, product_job(job.curve, u1, generator)});
    }
    return calls;
}

Call random_call(Routine routine, CurveId curve, RandomStream& random) {
    for (const EcOp op : {EcOp::Sign, EcOp::Verify, EcOp::Multiply, EcOp::MultiplyAdd, EcOp::Decompress}) {
        if (routine_for(op) == routine) {
            return {routine, random_job(op, curve, random)};
        }
    }
    if (routine == Routine::DoubleMul) {
        return double_product(random_job(EcOp::Verify, curve, random));
    }
    return {routine,
            product_job(curve, random_below(random, curve_of(curve).order), curve_of(curve).generator)};
}

Judgement judge(const Description& description, const Call& call, const Readings& readings) {
    const Curve& curve = curve_of(call.job.curve);
    const auto has = [&readings](Result result) { return readings.count(result) > 0; };
    const EcResult expected = openssl_backend().compute(call.job);
    EcResult given{!has(Result::Ok) || readings.at(Result::Ok) != 0};
    if (call.routine == Routine::Verify) {
        given.ok = given.ok &&
                   (!has(Result::R) || curve.mod_n.reduce(number_from(readings.at(Result::R))) == call.job.r);
    } else if (call.routine == Routine::Sign) {
        given.r = number_from(readings.at(Result::R));
        given.s = number_from(readings.at(Result::S));
        given.ok = given.ok && (expected.ok || (!given.r.is_zero() && !given.s.is_zero()));
        if (!description.curves.at(curve.id).routines.at(call.routine).writes(Operand::K)) {
            return given.ok && is_signature_of(call.job, given)
                       ? Judgement{given}
                       : Judgement{given,
                                   {fmt::format("r = {} and s = {} do not verify", given.r.to_hex(1),
                                                given.s.to_hex(1))}};
        }
    } else {
        given.point = point_read(description, curve, readings, expected.point);
        // Where the core need not say that there is no answer, the host sees it from the point.
        const bool must_say =
            has(Result::Ok) && (call.routine == Routine::Decompress || !points_on_curve(call.job));
        given.ok = given.ok && (expected.ok || must_say || is_on_curve(curve, given.point));
    }

    Judgement judgement{given.ok ? given : EcResult()};
    const auto compare = [&](std::string_view name, const U256& core, const U256& right) {
        if (core != right) {
            judgement.differences.push_back(fmt::format("{} is {}, but OpenSSL gives {}", name,
                                                        core.to_hex(curve.field_bytes()),
                                                        right.to_hex(curve.field_bytes())));
        }
    };
    if (given.ok != expected.ok) {
        judgement.differences.push_back(
            fmt::format("ok is {:d}, but OpenSSL gives {:d}", given.ok, expected.ok));
    } else if (given.ok) {
        compare("r", given.r, expected.r);
        compare("s", given.s, expected.s);
        compare("x", given.point.x, expected.point.x);
        compare("y", given.point.y, expected.point.y);
    }
    return judgement;
}

}  // namespace obu::rtl
