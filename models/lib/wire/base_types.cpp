#include "models/lib/wire/base_types.h"

#include <algorithm>

namespace obu::dot2 {
namespace {

/// Their codes rise in steps of two.
constexpr std::array<CurveId, 4> kPrivateCurves{CurveId::P224, CurveId::Secp256k1, CurveId::Sm2,
                                                CurveId::C2tnb191v1};
constexpr std::uint8_t kFirstPrivateCode = 0x70;

/// Each CHOICE by curve starts with the first two; Signature goes on with the others.
enum Alternative : unsigned { kNistP256, kBrainpoolP256, kBrainpoolP384, kNistP384 };
constexpr std::size_t kP384Bytes = 48;

Alternative alternative_of(CurveId curve) {
    return curve == CurveId::BrainpoolP256r1 ? kBrainpoolP256 : kNistP256;
}

/// For one of the first two alternatives.
CurveId curve_in(unsigned alternative, PrivateCurve private_curve) {
    return alternative == kBrainpoolP256 ? CurveId::BrainpoolP256r1 : private_curve.value_or(CurveId::P256);
}

U256 read_number(OerReader& in) {
    return U256::from_bytes(in.bytes(kCoordinateBytes));
}

void write_number(OerWriter& out, const U256& value) {
    std::array<std::uint8_t, kCoordinateBytes> encoded{};
    value.to_bytes(encoded.data(), encoded.size());
    out.bytes(encoded);
}

/// It cannot be checked, but its r enters the id of a CA that a P-384 root has certified.
ByteSpan read_compressed_p384_r(OerReader content) {
    const ByteSpan r = content.bytes(1 + kP384Bytes);
    const unsigned form = OerReader(r).choice();
    return form == kCompressedY0 || form == kCompressedY1 ? r : ByteSpan();
}

}  // namespace

std::uint8_t code_of(CurveId curve) {
    const auto place =
        std::find(kPrivateCurves.begin(), kPrivateCurves.end(), curve) - kPrivateCurves.begin();
    return is_standard(curve) ? 0 : static_cast<std::uint8_t>(kFirstPrivateCode + 2 * place);
}

PrivateCurve curve_of_code(std::uint64_t code) {
    const std::uint64_t place = (code - kFirstPrivateCode) / 2;
    return code % 2 == 0 && place < kPrivateCurves.size() ? PrivateCurve(kPrivateCurves[place])
                                                          : std::nullopt;
}

ReadKey read_point(OerReader& in, CurveId curve) {
    const std::uint8_t* start = in.position();
    const unsigned form = in.choice();
    in.require(form == kUncompressed ||
               (is_standard(curve) && (form == kCompressedY0 || form == kCompressedY1)));
    WirePoint key{curve, {read_number(in), {}}, form != kUncompressed};
    if (key.compressed) {
        key.point.y.limbs[0] = form == kCompressedY1 ? 1 : 0;
        return {key, {}};
    }
    key.point.y = read_number(in);
    return {key, is_standard(curve) ? in.since(start) : ByteSpan()};
}

ReadKey read_key(OerReader& in, PrivateCurve private_curve) {
    const unsigned alternative = in.choice();
    if (alternative <= kBrainpoolP256) {
        return read_point(in, curve_in(alternative, private_curve));
    }
    in.sized_bytes();
    return {};
}

ReadKey read_encryption_key(OerReader& in, PrivateCurve private_curve) {
    const bool is_for_aes_ccm = in.length() == 0;
    ReadKey key = read_key(in, private_curve);
    if (!is_for_aes_ccm) {
        key.point.reset();
    }
    return key;
}

void write_point(OerWriter& out, const WirePoint& point) {
    const PointForm compressed = point.point.y.bit(0) ? kCompressedY1 : kCompressedY0;
    out.choice(is_standard(point.curve) ? compressed : kUncompressed);
    write_number(out, point.point.x);
    if (!is_standard(point.curve)) {
        write_number(out, point.point.y);
    }
}

void write_key(OerWriter& out, const WirePoint& key) {
    out.choice(alternative_of(key.curve));
    write_point(out, key);
}

ReadSignature read_signature(OerReader& in, PrivateCurve private_curve) {
    const unsigned alternative = in.choice();
    if (alternative > kBrainpoolP256) {
        const OerReader content(in.sized_bytes());
        return {std::nullopt, alternative <= kNistP384 ? read_compressed_p384_r(content) : ByteSpan()};
    }
    const CurveId curve = curve_in(alternative, private_curve);
    const std::uint8_t* start = in.position();
    const unsigned form = in.choice();
    in.require(form != kFill && form <= kUncompressed);
    const U256 r = curve_of(curve).mod_n.reduce(read_number(in));
    in.skip(form == kUncompressed ? kCoordinateBytes : 0);
    const ByteSpan r_as_point = form == kXOnly ? ByteSpan() : in.since(start);
    return {WireSignature{curve, r, read_number(in)}, r_as_point};
}

void write_signature(OerWriter& out, const WireSignature& signature) {
    out.choice(alternative_of(signature.curve));
    out.choice(kXOnly);
    write_number(out, signature.r);
    write_number(out, signature.s);
}

}  // namespace obu::dot2
