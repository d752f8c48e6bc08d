#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "obusim/number.h"
#include "obusim/prime_field.h"

namespace obu {

enum class CurveId : std::uint8_t { P256, P224, BrainpoolP256r1, Secp256k1, Sm2, C2tnb191v1 };
inline constexpr std::array<std::string_view, 6> kCurveNames{"p256",      "p224", "brainpoolp256r1",
                                                             "secp256k1", "sm2",  "c2tnb191v1"};

constexpr std::string_view name_of(CurveId id) {
    return kCurveNames[static_cast<std::size_t>(id)];
}

/// An affine point. (0, 0) lies on none of the curves and stands for infinity.
struct Point {
    U256 x;
    U256 y;

    bool is_infinity() const { return x.is_zero() && y.is_zero(); }
    friend bool operator==(const Point& a, const Point& b) { return a.x == b.x && a.y == b.y; }
};

struct Curve {
    CurveId id;
    std::string_view name;
    bool is_binary;
    /// The prime, or the reduction polynomial.
    U256 p;
    U256 a;
    U256 b;
    Point generator;
    U256 order;
    unsigned cofactor;
    unsigned field_bits;
    unsigned order_bits;
    /// Arithmetic modulo p. It means nothing on a binary curve.
    PrimeField mod_p;
    /// Arithmetic modulo the order.
    PrimeField mod_n;

    std::size_t field_bytes() const { return (field_bits + 7) / 8; }
    std::size_t order_bytes() const { return (order_bits + 7) / 8; }
    bool is_field_element(const U256& value) const {
        return is_binary ? value.bit_length() <= field_bits : value < p;
    }
    /// In [1, order).
    bool is_scalar(const U256& value) const { return !value.is_zero() && value < order; }
};

const Curve& curve_of(CurveId id);

/// A digest's leading bits, as many as the order has; not yet reduced.
U256 digest_to_number(const Curve& curve, ByteSpan digest);

/// False for infinity, and for coordinates that are not field elements.
bool is_on_curve(const Curve& curve, const Point& point);

Point negate(const Curve& curve, const Point& point);

/// What tells a point from its negative (SEC 1, 2.3.3): the low bit of y, or on a binary curve of y/x.
bool compression_bit(const Curve& curve, const Point& point);

}  // namespace obu
