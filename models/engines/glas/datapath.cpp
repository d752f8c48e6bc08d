#include "models/engines/glas/datapath.h"

#include <algorithm>

#include "models/engines/glas/divider.h"
#include "models/engines/support/square_root.h"
#include "models/lib/crypto/signature_math.h"

namespace obu::glas {

Cycles division_cycles(Divider divider, const PrimeField& field, unsigned passes) {
    if (divider == Divider::DataDependent) {
        return std::max(1U, passes);
    }
    return divider == Divider::FixedAverage ? field.bits() * 3 / 2 : field.bits() * 2;
}

Datapath::Registers Datapath::load(const Point& p, const Point& q) const {
    Registers registers{p.x, p.y, q.x, q.y};
    registers[A] = curve_.a;
    registers[B] = curve_.b;
    return registers;
}

Task Datapath::compute(const Schedule& schedule, const PrimeField& field, Registers& registers) const {
    Task task{&schedule, 0};
    for (const Step& step : schedule) {
        const U256& left = registers[step.left];
        const U256& right = registers[step.right];
        U256& result = registers[step.result];
        switch (step.unit) {
            case Unit::Add:
                result = field.add(left, right);
                break;
            case Unit::Sub:
                result = field.sub(left, right);
                break;
            case Unit::Mul:
                result = field.mul(left, right);
                break;
            case Unit::Div: {
                const Quotient quotient = binary_divide(field, left, right);
                result = quotient.value;
                task.division = division_cycles(divider_, field, quotient.passes);
                break;
            }
        }
    }
    return task;
}

Datapath::Registers Datapath::perform(const Schedule& schedule, const PrimeField& field,
                                      Registers registers) {
    cycles_ += duration(field.bits(), {compute(schedule, field, registers)});
    return registers;
}

Point Datapath::add(const Point& p, const Point& q) {
    if (p.is_infinity() || q.is_infinity()) {
        return p.is_infinity() ? q : p;
    }
    if (p.x == q.x) {
        return p.y == q.y ? twice(p) : Point{};
    }
    const Registers sum = perform(point_addition(), curve_.mod_p, load(p, q));
    return {sum[X3], sum[Y3]};
}

Point Datapath::twice(const Point& p) {
    if (p.y.is_zero()) {
        return {};
    }
    const Registers doubled = perform(point_doubling(), curve_.mod_p, load(p));
    return {doubled[X3], doubled[Y3]};
}

std::pair<Point, Point> Datapath::ladder_step(const Point& p, const Point& q) {
    if (p.x == q.x) {
        return {Point{}, twice(q)};
    }
    const PrimeField& field = curve_.mod_p;
    Registers sum = load(p, q);
    Registers doubled = load(q);
    cycles_ += duration(field.bits(),
                        {compute(point_addition(), field, sum), compute(point_doubling(), field, doubled)});
    return {{sum[X3], sum[Y3]}, {doubled[X3], doubled[Y3]}};
}

Point Datapath::multiply(const U256& k, const Point& p) {
    Point low = p;
    Point high = twice(p);
    for (unsigned i = k.bit_length() - 1; i-- > 0;) {
        if (k.bit(i)) {
            std::tie(low, high) = ladder_step(low, high);
        } else {
            std::tie(high, low) = ladder_step(high, low);
        }
    }
    return low;
}

Point Datapath::double_multiply(const U256& u1, const U256& u2, const Point& q) {
    const std::array<Point, 4> addends{Point{}, curve_.generator, q, add(curve_.generator, q)};
    Point sum;
    for (unsigned i = curve_.order_bits; i-- > 0;) {
        sum = add(twice(sum), addends[(u1.bit(i) ? 1 : 0) + (u2.bit(i) ? 2 : 0)]);
    }
    return sum;
}

bool Datapath::accepts(const Point& p) {
    return p == curve_.generator || perform(curve_check(), curve_.mod_p, load(p))[T1].is_zero();
}

EcResult Datapath::sign(const EcJob& job) {
    const PrimeField& n = curve_.mod_n;
    const U256 r = n.reduce(multiply(job.k, curve_.generator).x);
    Registers operands{r, job.k};
    operands[A] = job.d;
    operands[B] = n.reduce(job.e);
    const U256 s = perform(signature_equation(), n, operands)[T1];
    return r.is_zero() || s.is_zero() ? EcResult{} : EcResult{true, r, s};
}

EcResult Datapath::verify(const EcJob& job) {
    const PrimeField& n = curve_.mod_n;
    Registers operands{n.reduce(job.e), job.r};
    operands[A] = U256::of(1);
    operands[B] = job.s;
    const Registers scalars = perform(verification_equations(), n, operands);
    const Point sum = double_multiply(scalars[T2], scalars[T3], job.p);
    return {!sum.is_infinity() && n.reduce(sum.x) == job.r};
}

EcResult Datapath::decompress(const Point& compressed) {
    const PrimeField& field = curve_.mod_p;
    const auto mul = [&](const U256& a, const U256& b) {
        cycles_ += field.bits();
        return field.mul(a, b);
    };
    const U256 square = perform(curve_polynomial(), field, load(compressed))[T1];
    const U256 root = square_root(curve_, square, mul);
    // The subtractor negates the root while the multiplier checks it.
    const U256 y = root.bit(0) == compressed.y.bit(0) ? root : field.negate(root);
    return mul(root, root) == square ? point_result({compressed.x, y}) : EcResult{};
}

EcResult Datapath::run(const EcJob& job) {
    if (operands_in_range(job)) {
        switch (job.op) {
            case EcOp::Sign:
                return sign(job);
            case EcOp::Verify:
                return accepts(job.p) ? verify(job) : EcResult{};
            case EcOp::Multiply:
                return accepts(job.p) ? point_result(multiply(job.k, job.p)) : EcResult{};
            case EcOp::MultiplyAdd:
                return accepts(job.p) && accepts(job.q) ? point_result(add(multiply(job.k, job.p), job.q))
                                                        : EcResult{};
            case EcOp::Decompress:
                return decompress(job.p);
            case EcOp::Sm2Sign:
            case EcOp::Sm2Verify:
                break;
        }
    }
    cycles_ += kRefusalCycles;
    return {};
}

}  // namespace obu::glas
