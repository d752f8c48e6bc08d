#include "obusim/curve.h"

#include <openssl/obj_mac.h>

#include <algorithm>

#include "models/lib/crypto/openssl_handles.h"

namespace obu {
namespace {

using namespace openssl;

using Context = Handle<BN_CTX, BN_CTX_free>;

Number number_of(const U256& value = {}) {
    return Number(assign(nullptr, value));
}

Curve load_curve(CurveId id) {
    const EC_GROUP* group = group_of(id);
    const Number p = number_of(), a = number_of(), b = number_of(), x = number_of(), y = number_of();
    require(EC_GROUP_get_curve(group, p.get(), a.get(), b.get(), nullptr) == 1);
    require(EC_POINT_get_affine_coordinates(group, EC_GROUP_get0_generator(group), x.get(), y.get(),
                                            nullptr) == 1);
    const U256 order = value_of(EC_GROUP_get0_order(group));
    return {id,
            name_of(id),
            EC_GROUP_get_field_type(group) == NID_X9_62_characteristic_two_field,
            value_of(p.get()),
            value_of(a.get()),
            value_of(b.get()),
            {value_of(x.get()), value_of(y.get())},
            order,
            static_cast<unsigned>(BN_get_word(EC_GROUP_get0_cofactor(group))),
            static_cast<unsigned>(EC_GROUP_get_degree(group)),
            order.bit_length(),
            PrimeField(value_of(p.get())),
            PrimeField(order)};
}

/// Loaded at first use, since a system's OpenSSL may lack the rarer curves.
template <CurveId Id>
const Curve& loaded_curve() {
    static const Curve curve = load_curve(Id);
    return curve;
}

template <auto Operation>
U256 in_binary_field(const Curve& curve, const U256& a, const U256& b) {
    const Context context(required(BN_CTX_new()));
    const Number result = number_of();
    require(Operation(result.get(), number_of(a).get(), number_of(b).get(), number_of(curve.p).get(),
                      context.get()) == 1);
    return value_of(result.get());
}

}  // namespace

const Curve& curve_of(CurveId id) {
    constexpr std::array<const Curve& (*)(), kCurveNames.size()> kCurves{
        loaded_curve<CurveId::P256>,      loaded_curve<CurveId::P224>, loaded_curve<CurveId::BrainpoolP256r1>,
        loaded_curve<CurveId::Secp256k1>, loaded_curve<CurveId::Sm2>,  loaded_curve<CurveId::C2tnb191v1>};
    return kCurves.at(static_cast<std::size_t>(id))();
}

U256 digest_to_number(const Curve& curve, ByteSpan digest) {
    const auto bytes = static_cast<unsigned>(std::min(digest.size(), curve.order_bytes()));
    const U256 leading = U256::from_bytes(digest.subspan(0, bytes));
    return 8 * bytes > curve.order_bits ? leading >> (8 * bytes - curve.order_bits) : leading;
}

bool is_on_curve(const Curve& curve, const Point& point) {
    const auto& [x, y] = point;
    if (!curve.is_field_element(x) || !curve.is_field_element(y)) {
        return false;
    }
    if (curve.is_binary) {
        constexpr auto mul = in_binary_field<BN_GF2m_mod_mul>;
        return mul(curve, y, y ^ x) == (mul(curve, mul(curve, x, x), x ^ curve.a) ^ curve.b);
    }
    const PrimeField& f = curve.mod_p;
    return f.mul(y, y) == f.add(f.mul(f.add(f.mul(x, x), curve.a), x), curve.b);
}

Point negate(const Curve& curve, const Point& point) {
    return {point.x, curve.is_binary ? point.x ^ point.y : curve.mod_p.negate(point.y)};
}

bool compression_bit(const Curve& curve, const Point& point) {
    if (!curve.is_binary) {
        return point.y.bit(0);
    }
    return !point.x.is_zero() && in_binary_field<BN_GF2m_mod_div>(curve, point.y, point.x).bit(0);
}

}  // namespace obu
