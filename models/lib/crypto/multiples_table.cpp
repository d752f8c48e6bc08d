#include "models/lib/crypto/multiples_table.h"

#include <array>

#include "models/lib/crypto/montgomery.h"

namespace obu {
namespace {

/// The point (x / zz, y / zzz), in Montgomery's form, where zz and zzz are the square and the cube of one
/// number. Keeping both saves each addition a product. For infinity they are 0.
struct Projective {
    U256 x;
    U256 y;
    U256 zz;
    U256 zzz;
};

class PointArithmetic {
public:
    explicit PointArithmetic(const Curve& curve)
        : curve_(curve), f_(curve.mod_p), one_(f_.from_plain(U256::of(1))) {}

    const Montgomery& field() const { return f_; }

    Projective twice(const Projective& p) const {
        const auto doubled = [this](const U256& value) { return f_.add(value, value); };
        const U256 xx = f_.mul(p.x, p.x);
        const U256 two_y = doubled(p.y);
        const U256 square = f_.mul(two_y, two_y);
        const U256 cube = f_.mul(square, two_y);
        const U256 s = f_.mul(p.x, square);
        const U256 m = f_.add(f_.add(doubled(xx), xx), f_.mul(f_.from_plain(curve_.a), f_.mul(p.zz, p.zz)));
        const U256 x = f_.sub(f_.mul(m, m), doubled(s));
        return {x, f_.sub(f_.mul(m, f_.sub(s, x)), f_.mul(cube, p.y)), f_.mul(p.zz, square),
                f_.mul(p.zzz, cube)};
    }

    /// `q` is affine and finite.
    Projective add(const Projective& p, const Point& q) const {
        if (p.zz.is_zero()) {
            return {q.x, q.y, one_, one_};
        }
        const U256 dx = f_.sub(f_.mul(q.x, p.zz), p.x);
        const U256 dy = f_.sub(f_.mul(q.y, p.zzz), p.y);
        if (dx.is_zero()) {
            return dy.is_zero() ? twice(p) : Projective{};
        }
        const U256 dx2 = f_.mul(dx, dx);
        const U256 dx3 = f_.mul(dx2, dx);
        const U256 v = f_.mul(p.x, dx2);
        const U256 x = f_.sub(f_.sub(f_.sub(f_.mul(dy, dy), dx3), v), v);
        return {x, f_.sub(f_.mul(dy, f_.sub(v, x)), f_.mul(p.y, dx3)), f_.mul(p.zz, dx2), f_.mul(p.zzz, dx3)};
    }

    /// With one inversion for them all. None may be infinity.
    std::vector<Point> to_affine(const std::vector<Projective>& points) const {
        std::vector<U256> products{one_};
        products.reserve(points.size() + 1);
        for (const Projective& point : points) {
            products.push_back(f_.mul(products.back(), point.zzz));
        }
        std::vector<Point> affine(points.size());
        U256 inverse = f_.invert(products.back());
        for (std::size_t i = points.size(); i-- > 0;) {
            const U256 over_zzz = f_.mul(inverse, products[i]);
            const U256 over_z = f_.mul(over_zzz, points[i].zz);
            affine[i] = {f_.mul(points[i].x, f_.mul(over_z, over_z)), f_.mul(points[i].y, over_zzz)};
            inverse = f_.mul(inverse, points[i].zzz);
        }
        return affine;
    }

private:
    const Curve& curve_;
    Montgomery f_;
    U256 one_;
};

/// One more than the bits fill, where the last signed digit may carry.
unsigned windows_of(const Curve& curve, unsigned window_bits) {
    return curve.order_bits / window_bits + 1;
}

}  // namespace

struct MultiplesTable::Sum {
    PointArithmetic arithmetic;
    Projective value;
};

MultiplesTable::MultiplesTable(const Curve& curve, const Point& point, unsigned window_bits)
    : curve_(curve), window_bits_(window_bits) {
    const PointArithmetic arithmetic(curve);
    const Montgomery& field = arithmetic.field();
    std::vector<Projective> weights{
        arithmetic.add({}, {field.from_plain(point.x), field.from_plain(point.y)})};
    while (weights.size() < windows_of(curve, window_bits)) {
        Projective next = weights.back();
        for (unsigned i = 0; i < window_bits; ++i) {
            next = arithmetic.twice(next);
        }
        weights.push_back(next);
    }
    std::vector<Projective> multiples;
    multiples.reserve(weights.size() << (window_bits - 1));
    for (const Point& weight : arithmetic.to_affine(weights)) {
        Projective multiple{};
        for (unsigned digit = 1; digit <= 1U << (window_bits - 1); ++digit) {
            multiples.push_back(multiple = arithmetic.add(multiple, weight));
        }
    }
    points_ = arithmetic.to_affine(multiples);
}

void MultiplesTable::add_multiple(const U256& k, Sum& sum) const {
    struct Addend {
        const Point* point;
        bool is_negated;
    };
    // All are found first, so that memory can fetch them side by side.
    std::array<Addend, 256 + 1> addends;
    std::size_t count = 0;
    const unsigned half = 1U << (window_bits_ - 1);
    unsigned carry = 0;
    for (unsigned window = 0; window < windows_of(curve_, window_bits_); ++window) {
        const unsigned limb = window * window_bits_ / 64;
        const __uint128_t bits =
            __uint128_t{limb < 3 ? k.limbs[limb + 1] : 0} << 64 | (limb < 4 ? k.limbs[limb] : 0);
        const unsigned digit =
            (static_cast<unsigned>(bits >> (window * window_bits_ % 64)) & (2 * half - 1)) + carry;
        carry = digit > half ? 1 : 0;
        if (const unsigned size = carry != 0 ? 2 * half - digit : digit) {
            addends[count] = {&points_[window * half + size - 1], carry != 0};
            __builtin_prefetch(&addends[count].point->x);
            __builtin_prefetch(&addends[count++].point->y.limbs[3]);
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        const auto [point, is_negated] = addends[i];
        const std::array<U256, 2> signs{point->y, sum.arithmetic.field().sub({}, point->y)};
        sum.value = sum.arithmetic.add(sum.value, {point->x, signs[is_negated ? 1 : 0]});
    }
}

bool MultiplesTable::sum_has_x(const MultiplesTable& p, const U256& u1, const MultiplesTable& q,
                               const U256& u2, const U256& r) {
    const Curve& curve = p.curve_;
    Sum sum{PointArithmetic(curve), {}};
    p.add_multiple(u1, sum);
    q.add_multiple(u2, sum);
    const Montgomery& field = sum.arithmetic.field();
    const U256& zz = sum.value.zz;
    const auto is_x = [&](const U256& x) { return field.mul(field.from_plain(x), zz) == sum.value.x; };
    if (zz.is_zero() || !(r < curve.p)) {
        return false;
    }
    // Where the order is the smaller, x may also be r plus the order.
    return is_x(r) || (curve.order < curve.p && r < curve.mod_p.negate(curve.order) &&
                       is_x(curve.mod_p.add(r, curve.order)));
}

}  // namespace obu
