#include "models/lib/wire/older/older_format.h"
#include "obusim/ec_job.h"

namespace obu::older {
namespace {

enum Algorithm : std::uint8_t { kEcdsaP256, kEciesP256 };
enum PointType : std::uint8_t { kXAlone = 0, kEvenY = 2, kOddY = 3, kWholePoint = 4 };

constexpr std::size_t kNumberBytes = 32;

}  // namespace

std::uint64_t read_number(OerReader& in) {
    const std::uint8_t first = in.byte();
    unsigned further = 0;
    while (further < 8 && (first & 0x80 >> further) != 0) {
        ++further;
    }
    in.require(further < 8);
    return in.failed() ? 0 : std::uint64_t{first & 0x7FU >> further} << 8 * further | in.number(further);
}

ByteSpan read_vector(OerReader& in) {
    return in.bytes(read_number(in));
}

WireSignature read_signature(OerReader& in) {
    if (in.byte() != kEcdsaP256) {
        read_vector(in);
        return {};
    }
    const std::uint8_t* start = in.position();
    const std::uint8_t type = in.byte();
    in.require(type == kXAlone || (type >= kEvenY && type <= kWholePoint));
    const ByteSpan r = in.bytes(kNumberBytes);
    in.skip(type == kWholePoint ? kNumberBytes : 0);
    const ByteSpan s = in.bytes(kNumberBytes);
    return in.failed() ? WireSignature{}
                       : WireSignature{&ecdsa_on(CurveId::P256), Blob(r, s),
                                       type == kXAlone ? ByteSpan() : in.since(start)};
}

WireKey read_key(OerReader& in) {
    const std::uint8_t algorithm = in.byte();
    if (algorithm > kEciesP256) {
        read_vector(in);
        return {};
    }
    in.skip(algorithm == kEciesP256 ? 1 : 0);  // the symmetric algorithm
    const std::uint8_t type = in.byte();
    in.require(type >= kEvenY && type <= kWholePoint);
    const bool is_packed = type != kWholePoint;
    const ByteSpan x = in.bytes(kNumberBytes);
    const std::array<std::uint8_t, 1> parity{static_cast<std::uint8_t>(type & 1)};
    const ByteSpan y = is_packed ? ByteSpan(parity) : in.bytes(kNumberBytes);
    return in.failed() || algorithm != kEcdsaP256 ? WireKey{}
                                                  : WireKey{&ecdsa_on(CurveId::P256), Blob(x, y), is_packed};
}

GeoPosition read_position(OerReader& in) {
    return {static_cast<std::int32_t>(in.number(4)), static_cast<std::int32_t>(in.number(4))};
}

Bytes canonical(const Certificate& certificate) {
    const ByteSpan received = certificate.signature.noncanonical;
    if (received.empty()) {
        return certificate.encoded.copy();
    }
    Bytes bytes(certificate.encoded.begin(), received.begin());
    bytes.push_back(kXAlone);
    append(bytes, certificate.signature.value);
    return bytes;
}

}  // namespace obu::older
