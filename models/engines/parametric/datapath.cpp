#include "models/engines/parametric/datapath.h"

#include <algorithm>
#include <tuple>

#include "models/engines/glas/datapath.h"
#include "models/engines/glas/divider.h"
#include "models/engines/parametric/windows.h"
#include "models/engines/support/square_root.h"
#include "models/lib/crypto/signature_math.h"

namespace obu::parametric {

CurveSetup::CurveSetup(const Curve& for_curve, const Design& for_design)
    : curve(for_curve), design(for_design) {
    // On each of the curves, p and n are equally long.
    for (int id = 0; id < kFormulaCount; ++id) {
        schedules.emplace_back(formula(static_cast<FormulaId>(id), coefficient_a(curve)), design,
                               curve.field_bits);
    }
    if (design.window_bits > 1) {
        generator_table = Datapath(*this).odd_multiples(curve.generator);
    }
}

Datapath::Inputs Datapath::load(const Jacobian& p, const Jacobian& q) const {
    return {p.x, p.y, p.z, q.x, q.y, q.z, curve_.a, curve_.b};
}

Datapath::Outputs Datapath::perform(FormulaId id, const PrimeField& field, const Inputs& inputs) {
    const Schedule& schedule = setup_.schedules[id];
    std::array<U256, kMaxValues> values;
    auto* result = std::copy(inputs.begin(), inputs.end(), values.data());
    DivisionTimes divisions{};
    std::size_t division = 0;
    for (const Operation& step : schedule.formula().operations) {
        const U256& left = values[step.left];
        const U256& right = values[step.right];
        switch (step.unit) {
            case Unit::Add:
                *result++ = field.add(left, right);
                break;
            case Unit::Sub:
                *result++ = field.sub(left, right);
                break;
            case Unit::Mul:
                *result++ = field.mul(left, right);
                break;
            case Unit::Div: {
                const glas::Quotient quotient = glas::binary_divide(field, left, right);
                divisions.at(division++) =
                    glas::division_cycles(glas::Divider::DataDependent, field, quotient.passes);
                *result++ = quotient.value;
                break;
            }
        }
    }
    cycles_ += schedule.duration(divisions);
    Outputs outputs;
    const std::vector<ValueId>& names = schedule.formula().outputs;
    std::transform(names.begin(), names.end(), outputs.begin(),
                   [&values](ValueId name) { return values[name]; });
    return outputs;
}

Point Datapath::add(const Point& p, const Point& q) {
    if (p.is_infinity() || q.is_infinity()) {
        return p.is_infinity() ? q : p;
    }
    if (p.x == q.x) {
        return p.y == q.y ? twice(p) : Point{};
    }
    const Outputs sum = perform(AffineAddition, curve_.mod_p, load(p, q));
    return {sum[0], sum[1]};
}

Datapath::Jacobian Datapath::add(const Jacobian& p, const Point& q) {
    if (p.z.is_zero() || q.is_infinity()) {
        return p.z.is_zero() ? Jacobian(q) : p;
    }
    // Only the formula shows whether the points are equal. If they are opposite, it yields infinity.
    const Outputs sum = perform(MixedAddition, curve_.mod_p, load(p, Jacobian(q)));
    return sum[2].is_zero() && sum[3].is_zero() ? twice(p) : Jacobian(sum[0], sum[1], sum[2]);
}

Point Datapath::twice(const Point& p) {
    if (p.is_infinity()) {
        return p;
    }
    const Outputs doubled = perform(AffineDoubling, curve_.mod_p, load(p));
    return {doubled[0], doubled[1]};
}

Datapath::Jacobian Datapath::twice(const Jacobian& p) {
    if (p.z.is_zero()) {
        return p;
    }
    const Outputs doubled = perform(JacobianDoubling, curve_.mod_p, load(p));
    return {doubled[0], doubled[1], doubled[2]};
}

std::pair<Point, Point> Datapath::ladder_step(const Point& p, const Point& q) {
    if (p.x == q.x) {
        return {Point{}, twice(q)};
    }
    const Outputs both = perform(AffineLadderStep, curve_.mod_p, load(p, q));
    return {{both[0], both[1]}, {both[2], both[3]}};
}

std::pair<Datapath::Jacobian, Datapath::Jacobian> Datapath::ladder_step(const Jacobian& p,
                                                                        const Jacobian& q) {
    const Outputs both = perform(JacobianLadderStep, curve_.mod_p, load(p, q));
    return {{both[0], both[1], both[2]}, {both[3], both[4], both[5]}};
}

Point Datapath::to_affine(const Jacobian& p) {
    if (p.z.is_zero()) {
        return {};
    }
    Inputs inputs = load(p);
    inputs[A] = U256::of(1);
    const Outputs affine = perform(ToAffine, curve_.mod_p, inputs);
    return {affine[0], affine[1]};
}

Table Datapath::odd_multiples(const Point& p) {
    Table table{p};
    const Point step = twice(p);
    for (unsigned i = 1; i < setup_.design.table_points(); ++i) {
        table[i] = add(table[i - 1], step);
    }
    return table;
}

template <typename Sum>
Sum Datapath::ladder(const U256& k, const Point& p) {
    Sum low(p);
    Sum high = twice(low);
    for (unsigned i = k.bit_length() - 1; i-- > 0;) {
        if (k.bit(i)) {
            std::tie(low, high) = ladder_step(low, high);
        } else {
            std::tie(high, low) = ladder_step(high, low);
        }
    }
    return low;
}

template <typename Sum>
Sum Datapath::shamir(const U256& u1, const U256& u2, const Point& q) {
    const std::array<Point, 4> addends{Point{}, curve_.generator, q, add(curve_.generator, q)};
    Sum sum;
    for (unsigned i = curve_.order_bits; i-- > 0;) {
        sum = add(twice(sum), addends[(u1.bit(i) ? 1 : 0) + (u2.bit(i) ? 2 : 0)]);
    }
    return sum;
}

template <typename Sum>
Sum Datapath::sliding_windows(const U256& u1, const U256& u2, const Point& q) {
    const Table q_table = q == curve_.generator ? setup_.generator_table : odd_multiples(q);
    std::array<std::array<const Point*, 2>, 256> addends{};
    for_each_window(u1, setup_.design.window_bits, [&](unsigned position, unsigned digit) {
        addends[position][0] = &setup_.generator_table[digit / 2];
    });
    for_each_window(u2, setup_.design.window_bits,
                    [&](unsigned position, unsigned digit) { addends[position][1] = &q_table[digit / 2]; });
    Sum sum;
    for (unsigned i = curve_.order_bits; i-- > 0;) {
        sum = twice(sum);
        for (const Point* addend : addends[i]) {
            if (addend != nullptr) {
                sum = add(sum, *addend);
            }
        }
    }
    return sum;
}

template <typename Sum>
Sum Datapath::combs(const Comb& comb, const U256& u1, const CombTable& g, const U256& u2,
                    const CombTable& q) {
    Sum sum;
    for (unsigned step = comb.block_bits(curve_.order_bits); step-- > 0;) {
        sum = twice(sum);
        for (unsigned block = 0; block < comb.blocks; ++block) {
            for (const auto& [scalar, table] : {std::tie(u1, g), std::tie(u2, q)}) {
                if (const unsigned column = comb.column(scalar, curve_.order_bits, block, step)) {
                    sum = add(sum, table[comb.place(block, column)]);
                }
            }
        }
    }
    return sum;
}

template <typename Sum>
CombTable Datapath::comb_teeth(const Comb& comb, const Point& p) {
    CombTable table(comb.points());
    Sum power(p);
    unsigned doublings = 0;
    for (unsigned tooth = 0; tooth < comb.teeth; ++tooth) {
        for (unsigned block = 0; block < comb.blocks; ++block) {
            // A block that lies wholly past the end of its row is never used.
            const unsigned weight = std::min(comb.weight(curve_.order_bits, tooth, block),
                                             comb.weight(curve_.order_bits, tooth + 1, 0));
            for (; doublings < weight; ++doublings) {
                power = twice(power);
            }
            table[comb.place(block, 1U << tooth)] = doublings == 0 ? p : to_affine(power);
        }
    }
    return table;
}

CombTable Datapath::comb_table(const Comb& comb, const Point& p) {
    CombTable table =
        setup_.design.is_projective ? comb_teeth<Jacobian>(comb, p) : comb_teeth<Point>(comb, p);
    for (unsigned block = 0; block < comb.blocks; ++block) {
        for (unsigned column = 1; column <= comb.block_points(); ++column) {
            if (const unsigned higher = column & (column - 1)) {
                table[comb.place(block, column)] =
                    add(table[comb.place(block, higher)], table[comb.place(block, column - higher)]);
            }
        }
    }
    return table;
}

template <typename Combine>
EcResult Datapath::verify_by(const EcJob& job, Combine combine) {
    if (!accepts(job.p)) {
        return {};
    }
    Inputs inputs{curve_.mod_n.reduce(job.e), job.r};
    inputs[A] = U256::of(1);
    inputs[B] = job.s;
    const Outputs u = perform(VerificationEquations, curve_.mod_n, inputs);
    const Point sum = combine(u[0], u[1]);
    return sum.is_infinity() ? EcResult{} : verdict_from(job, sum.x);
}

EcResult Datapath::verify(const EcJob& job, const Comb& comb, const CombTable& generator_table,
                          CombTable& key_table) {
    if (!operands_in_range(job)) {
        return run(job);
    }
    return verify_by(job, [&](const U256& u1, const U256& u2) {
        if (key_table.empty()) {
            key_table = comb_table(comb, job.p);
        }
        return setup_.design.is_projective
                   ? to_affine(combs<Jacobian>(comb, u1, generator_table, u2, key_table))
                   : combs<Point>(comb, u1, generator_table, u2, key_table);
    });
}

template <typename Sum>
Point Datapath::multiply_add(const U256& k, const Point& p, const Point& q) {
    return to_affine(
        add(setup_.design.window_bits > 1 ? sliding_windows<Sum>({}, k, p) : ladder<Sum>(k, p), q));
}

bool Datapath::accepts(const Point& p) {
    return p == curve_.generator || perform(CurveCheck, curve_.mod_p, load(p))[0].is_zero();
}

EcResult Datapath::finish_signature(const EcJob& job, const U256& x) {
    const PrimeField& n = curve_.mod_n;
    const U256 r = n.reduce(x);
    Inputs inputs{r, job.k};
    inputs[A] = job.d;
    inputs[B] = n.reduce(job.e);
    const U256 s = perform(SignatureEquation, n, inputs)[0];
    return r.is_zero() || s.is_zero() ? EcResult{} : EcResult{true, r, s};
}

EcResult Datapath::decompress(const Point& compressed) {
    const PrimeField& field = curve_.mod_p;
    // Nearly every product of a square root waits for the one before, so one multiplier makes them all.
    const auto mul = [&](const U256& a, const U256& b) {
        cycles_ += setup_.design.multiplication_cycles(field.bits());
        return field.mul(a, b);
    };
    const U256 square = perform(CurvePolynomial, field, load(compressed))[0];
    const U256 root = square_root(curve_, square, mul);
    const U256 y = root.bit(0) == compressed.y.bit(0) ? root : field.negate(root);
    return mul(root, root) == square ? point_result({compressed.x, y}) : EcResult{};
}

template <typename Sum>
EcResult Datapath::run_in(const EcJob& job) {
    switch (job.op) {
        case EcOp::Sign:
            return finish_signature(job, multiply_add<Sum>(job.k, curve_.generator, {}).x);
        case EcOp::Verify:
            return verify_by(job, [&](const U256& u1, const U256& u2) {
                return to_affine(setup_.design.window_bits > 1 ? sliding_windows<Sum>(u1, u2, job.p)
                                                               : shamir<Sum>(u1, u2, job.p));
            });
        case EcOp::Multiply:
            return accepts(job.p) ? point_result(multiply_add<Sum>(job.k, job.p, {})) : EcResult{};
        case EcOp::MultiplyAdd:
            return accepts(job.p) && accepts(job.q) ? point_result(multiply_add<Sum>(job.k, job.p, job.q))
                                                    : EcResult{};
        case EcOp::Decompress:
            return decompress(job.p);
        case EcOp::Sm2Sign:
        case EcOp::Sm2Verify:
            break;
    }
    return {};
}

EcResult Datapath::run(const EcJob& job) {
    if (!operands_in_range(job)) {
        cycles_ += glas::kRefusalCycles;
        return {};
    }
    return setup_.design.is_projective ? run_in<Jacobian>(job) : run_in<Point>(job);
}

}  // namespace obu::parametric
