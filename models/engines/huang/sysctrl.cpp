#include "models/engines/huang/sysctrl.h"

#include "models/lib/crypto/signature_math.h"

namespace obu::huang {
namespace {

class Sysctrl {
public:
    Sysctrl(const Firmware& firmware, const CurveContext& context, TablesBuilt tables, const EcJob& job,
            std::vector<Jacobian>* multiples)
        : firmware_(firmware),
          context_(context),
          tables_(tables),
          job_(job),
          multiples_(multiples),
          unit_(firmware, context.parameters) {}

    JobRun run() {
        const EcResult result = dispatch();
        return {result.ok && !unit_.has_failed() ? result : EcResult{}, {unit_.cycles()}};
    }

private:
    EcResult dispatch() {
        switch (job_.op) {
            case EcOp::Sign:
                return ecdsa_sign();
            case EcOp::Verify:
                return ecdsa_verify();
            case EcOp::Sm2Sign:
                return sm2_sign();
            case EcOp::Sm2Verify:
                return sm2_verify();
            case EcOp::Multiply:
            case EcOp::MultiplyAdd:
                return multiply();
            case EcOp::Decompress:
                return decompress();
        }
        return {};
    }

    EcResult ecdsa_sign() {
        const auto [x, k_inverse] = nonce_point_while_inverting(to_value(job_.k));
        const Outputs rs = unit_.call(Routine::EcdsaSign, {x, to_value(job_.e), to_value(job_.d), k_inverse});
        return {!is_zero(rs.x) && !is_zero(rs.y), to_number(rs.x), to_number(rs.y)};
    }

    EcResult sm2_sign() {
        const Value d = to_value(job_.d);
        const auto [x, factor] = nonce_point_while_inverting(add_scalars(d, {1}));
        const Value r = add_scalars(to_value(job_.e), x);
        const Outputs out = unit_.call(Routine::Sm2Sign, {r, to_value(job_.k), d, factor});
        return {!is_zero(r) && !is_zero(out.x) && !is_zero(out.y), to_number(r), to_number(out.x)};
    }

    EcResult ecdsa_verify() {
        if (!is_on_curve(job_.p)) {
            return {};
        }
        const Value w = invert(to_value(job_.s), context_.parameters.order);
        const Outputs u = unit_.call(Routine::EcdsaScalars, {to_value(job_.e), to_value(job_.r), w});
        return verdict(to_number(u.x), to_number(u.y), {});
    }

    EcResult sm2_verify() {
        if (!is_on_curve(job_.p)) {
            return {};
        }
        return verdict(job_.s, to_number(add_scalars(to_value(job_.r), to_value(job_.s))), to_value(job_.e));
    }

    EcResult multiply() {
        const bool is_generator = job_.p == context_.curve.generator;
        const bool adds = job_.op == EcOp::MultiplyAdd;
        if ((!is_generator && !is_on_curve(job_.p)) || (adds && !is_on_curve(job_.q))) {
            return {};
        }
        Jacobian q = unit_.multiply({{job_.k, is_generator ? generator_table() : table_of(job_.p)}});
        if (adds) {
            q = unit_.add(q, to_jacobian(job_.q));
        }
        if (is_zero(q.z)) {
            return {};
        }
        const Outputs xy = affine(Routine::AffineXy, q);
        return point_result({to_number(xy.x), to_number(xy.y)});
    }

    EcResult decompress() {
        const Value square =
            unit_.call(Routine::CurveSide, {to_value(job_.p.x), to_value(context_.curve.b)}).x;
        const Value root = unit_.power(square, context_.root_exponent);
        const Value other_root = unit_.call(Routine::CheckRoot, {root, square}).x;
        const bool root_fits = to_number(root).bit(0) == job_.p.y.bit(0);
        return point_result({job_.p.x, to_number(root_fits ? root : other_root)});
    }

    /// The x of k·G, and the inverse of `scalar` modulo the order.
    std::pair<Value, Value> nonce_point_while_inverting(const Value& scalar) {
        unit_.start_inversion(scalar, context_.parameters.order);
        const Jacobian point = unit_.multiply({{job_.k, generator_table()}});
        const Value inverse = unit_.inverse();
        return {affine(Routine::AffineX, point).x, inverse};
    }

    /// Whether r = offset + the x of u1·G + u2·p, modulo the order.
    EcResult verdict(const U256& u1, const U256& u2, const Value& offset) {
        const Jacobian point = unit_.multiply({{u1, generator_table()}, {u2, table_of(job_.p)}});
        return {!is_zero(point.z) &&
                add_scalars(affine(Routine::AffineX, point).x, offset) == to_value(job_.r)};
    }

    Table generator_table() {
        return tables_ == TablesBuilt::All ? unit_.build_table(context_.curve.generator)
                                           : context_.generator_table;
    }

    Table table_of(const Point& point) {
        if (multiples_ != nullptr) {
            const Table table = unit_.build_table(point, *multiples_);
            multiples_->assign(table.begin() + 1, table.end());
            return table;
        }
        return tables_ == TablesBuilt::None ? Syscomp(firmware_, context_.parameters).build_table(point)
                                            : unit_.build_table(point);
    }

    bool is_on_curve(const Point& point) {
        unit_.call(Routine::CheckPoint,
                   {to_value(point.x), to_value(point.y), {}, to_value(context_.curve.b)});
        return !unit_.has_failed();
    }

    Outputs affine(Routine routine, const Jacobian& point) {
        return unit_.call(routine, {point.x, point.y, invert(point.z, context_.parameters.field)});
    }

    Value invert(const Value& value, const Modulus& modulus) {
        unit_.start_inversion(value, modulus);
        return unit_.inverse();
    }

    Value add_scalars(const Value& a, const Value& b) { return unit_.call(Routine::AddScalars, {a, b}).x; }

    const Firmware& firmware_;
    const CurveContext& context_;
    TablesBuilt tables_;
    const EcJob& job_;
    std::vector<Jacobian>* multiples_;
    Syscomp unit_;
};

}  // namespace

CurveContext::CurveContext(const Firmware& firmware, CurveId id)
    : curve(curve_of(id)),
      parameters(curve),
      root_exponent(curve.mod_p.add(curve.p >> 2, U256::of(1))),
      generator_table(Syscomp(firmware, parameters).build_table(curve.generator)) {}

JobRun run_job(const Firmware& firmware, const CurveContext& context, TablesBuilt tables, const EcJob& job,
               std::vector<Jacobian>* multiples) {
    if (!operands_in_range(job)) {
        return {{}, {kCallCycles}};
    }
    return Sysctrl(firmware, context, tables, job, multiples).run();
}

}  // namespace obu::huang
