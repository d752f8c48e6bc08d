#include "models/engines/parametric/formulas.h"

namespace obu::parametric {
namespace {

/// Arithmetic on terms writes its operations into their formula. A statement holds one operation or a chain
/// of them, never two side by side: C++ leaves the order of those open, and schedules would vary by compiler.
struct Term {
    Formula* formula = nullptr;
    ValueId id = 0;
};

Term record(Unit unit, Term left, Term right) {
    auto& operations = left.formula->operations;
    operations.push_back({unit, left.id, right.id});
    return {left.formula, static_cast<ValueId>(kInputCount + operations.size() - 1)};
}

// clang-format off
Term operator+(Term a, Term b) { return record(Unit::Add, a, b); }
Term operator-(Term a, Term b) { return record(Unit::Sub, a, b); }
Term operator*(Term a, Term b) { return record(Unit::Mul, a, b); }
Term operator/(Term a, Term b) { return record(Unit::Div, a, b); }
Term square(Term a) { return a * a; }
Term twice(Term a) { return a + a; }
Term thrice(Term a) { return twice(a) + a; }
// clang-format on

using Terms = std::vector<Term>;

/// x = X/Z², y = Y/Z³.
struct TermPoint {
    Term x, y, z;
};

Terms joined(Terms first, const Terms& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Glas's tables, freed of their order and their registers.
Terms from_glas(const glas::Schedule& steps, const TermPoint& p, const TermPoint& q,
                std::initializer_list<glas::Register> results) {
    std::array<Term, glas::kRegisterCount> registers{p.x, p.y, q.x, q.y};
    registers[glas::A] = {p.x.formula, A};
    registers[glas::B] = {p.x.formula, B};
    for (const glas::Step& step : steps) {
        registers[step.result] = record(step.unit, registers[step.left], registers[step.right]);
    }
    Terms outputs;
    for (const glas::Register name : results) {
        outputs.push_back(registers[name]);
    }
    return outputs;
}

/// 3·X² + a·Z⁴.
Term tangent_numerator(const TermPoint& p, CoefficientA a) {
    if (a == CoefficientA::Zero) {
        return thrice(square(p.x));
    }
    const Term zz = square(p.z);
    if (a == CoefficientA::MinusThree) {
        const Term difference = p.x - zz;
        return thrice(difference * (p.x + zz));
    }
    const Term a_z4 = Term{p.x.formula, A} * square(zz);
    return thrice(square(p.x)) + a_z4;
}

/// 8 products if a is -3, 7 if it is 0, and otherwise 10.
Terms jacobian_doubling(const TermPoint& p, CoefficientA a) {
    const Term m = tangent_numerator(p, a);
    const Term two_y = twice(p.y);
    const Term two_yy = two_y * p.y;
    const Term s = twice(p.x) * two_yy;
    const Term eight_y4 = twice(square(two_yy));
    const Term x = square(m) - s - s;
    const Term y = m * (s - x) - eight_y4;
    return {x, y, two_y * p.z};
}

/// The sum of (u1, s1) and (u2, s2), which share the denominator z. 7 products.
Terms sum_over_one_denominator(Term u1, Term s1, Term u2, Term s2, Term z) {
    const Term h = u2 - u1;
    const Term r = s2 - s1;
    const Term hh = square(h);
    const Term hhh = hh * h;
    const Term v = u1 * hh;
    const Term two_v = twice(v);
    const Term x = square(r) - hhh - two_v;
    const Term s1_hhh = s1 * hhh;
    const Term y = r * (v - x) - s1_hhh;
    return {x, y, z * h, r};
}

/// x·z² and y·z³.
std::pair<Term, Term> scaled(const TermPoint& p, Term z) {
    const Term zz = square(z);
    return {p.x * zz, p.y * z * zz};
}

/// 11 products.
Terms mixed_addition(const TermPoint& p, const TermPoint& q) {
    const auto [u2, s2] = scaled(q, p.z);
    return sum_over_one_denominator(p.x, p.y, u2, s2, p.z);
}

/// 16 products.
Terms jacobian_addition(const TermPoint& p, const TermPoint& q) {
    const auto [u1, s1] = scaled(p, q.z);
    const auto [u2, s2] = scaled(q, p.z);
    Terms sum = sum_over_one_denominator(u1, s1, u2, s2, p.z * q.z);
    sum.pop_back();
    return sum;
}

Terms outputs_of(FormulaId id, CoefficientA a, const TermPoint& p, const TermPoint& q) {
    switch (id) {
        case AffineAddition:
            return from_glas(glas::point_addition(), p, q, {glas::X3, glas::Y3});
        case AffineDoubling:
            return from_glas(glas::point_doubling(), p, q, {glas::X3, glas::Y3});
        case AffineLadderStep: {
            const Terms sum = outputs_of(AffineAddition, a, p, q);
            return joined(sum, outputs_of(AffineDoubling, a, q, q));
        }
        case MixedAddition:
            return mixed_addition(p, q);
        case JacobianDoubling:
            return jacobian_doubling(p, a);
        case JacobianLadderStep: {
            const Terms sum = jacobian_addition(p, q);
            return joined(sum, jacobian_doubling(q, a));
        }
        case ToAffine: {
            const auto [x, y] = scaled(p, Term{p.x.formula, A} / p.z);
            return {x, y};
        }
        case CurvePolynomial:
            return from_glas(glas::curve_polynomial(), p, q, {glas::T1});
        case CurveCheck:
            return from_glas(glas::curve_check(), p, q, {glas::T1});
        case SignatureEquation:
            return from_glas(glas::signature_equation(), p, q, {glas::T1});
        case VerificationEquations:
            return from_glas(glas::verification_equations(), p, q, {glas::T2, glas::T3});
        case kFormulaCount:
            break;
    }
    return {};
}

}  // namespace

CoefficientA coefficient_a(const Curve& curve) {
    return curve.a.is_zero()                            ? CoefficientA::Zero
           : curve.a == curve.mod_p.negate(U256::of(3)) ? CoefficientA::MinusThree
                                                        : CoefficientA::General;
}

Formula formula(FormulaId id, CoefficientA a) {
    Formula graph;
    const TermPoint p{{&graph, X1}, {&graph, Y1}, {&graph, Z1}};
    const TermPoint q{{&graph, X2}, {&graph, Y2}, {&graph, Z2}};
    for (const Term& output : outputs_of(id, a, p, q)) {
        graph.outputs.push_back(output.id);
    }
    return graph;
}

}  // namespace obu::parametric
