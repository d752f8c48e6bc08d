#include "models/lib/crypto/lattice/falcon.h"

namespace obu::lattice::falcon {
namespace {

constexpr std::uint8_t kCompressedHeader = 0x39;
constexpr std::uint8_t kConstantTimeHeader = 0x59;
constexpr std::uint32_t kLargestMagnitude = 2047;

/// Most significant bit first. Past the end it gives zeros.
class BitReader {
public:
    explicit BitReader(ByteSpan bytes) : bytes_(bytes) {}

    std::uint32_t take(unsigned bits) {
        for (; held_ < bits; held_ += 8, ++used_) {
            pending_ = pending_ << 8 | (used_ < bytes_.size() ? bytes_[used_] : 0);
        }
        held_ -= bits;
        return pending_ >> held_ & ((1U << bits) - 1);
    }

    /// With the byte that is partly read.
    std::size_t used_bytes() const { return used_; }

    bool take_zeros_to_the_end() {
        bool all_zero = take(held_) == 0;
        while (used_ < bytes_.size()) {
            all_zero = take(8) == 0 && all_zero;
        }
        return all_zero;
    }

private:
    ByteSpan bytes_;
    std::size_t used_ = 0;
    std::uint32_t pending_ = 0;
    unsigned held_ = 0;
};

/// A sign, seven low bits, and the rest of the magnitude in unary.
std::optional<std::uint32_t> compressed_coefficient(BitReader& bits) {
    const bool is_negative = bits.take(1) != 0;
    std::uint32_t magnitude = bits.take(7);
    while (magnitude <= kLargestMagnitude && bits.take(1) == 0) {
        magnitude += 128;
    }
    if (magnitude > kLargestMagnitude || (is_negative && magnitude == 0)) {
        return std::nullopt;
    }
    return is_negative ? kQ - magnitude : magnitude;
}

/// Two's complement, without −2048.
std::optional<std::uint32_t> fixed_coefficient(BitReader& bits) {
    const std::uint32_t value = bits.take(12);
    if (value == kLargestMagnitude + 1) {
        return std::nullopt;
    }
    return value > kLargestMagnitude ? kQ + value - 4096 : value;
}

}  // namespace

const Ring& ring() {
    static const Ring instance(kQ, 9, 49);
    return instance;
}

bool is_signature_length(std::size_t bytes, Encoding encoding) {
    const auto length_at = [](std::size_t bits_each) { return 1 + kSaltBytes + kN * bits_each / 8; };
    if (encoding == Encoding::Compressed) {
        return bytes >= length_at(9) && bytes <= length_at(9 + kLargestMagnitude / 128);
    }
    return bytes == (encoding == Encoding::Padded ? kPaddedSignatureBytes : length_at(12));
}

std::optional<Poly> unpack_key(ByteSpan key) {
    if (key.size() != kKeyBytes || key[0] != kKeyHeader) {
        return std::nullopt;
    }
    BitReader bits(key.subspan(1));
    Poly h(kN);
    for (std::uint32_t& value : h) {
        value = bits.take(14);
        if (value >= kQ) {
            return std::nullopt;
        }
    }
    return h;
}

std::optional<Poly> unpack_signature(ByteSpan signature, Encoding encoding) {
    const bool is_fixed = encoding == Encoding::ConstantTime;
    if (!is_signature_length(signature.size(), encoding) ||
        signature[0] != (is_fixed ? kConstantTimeHeader : kCompressedHeader)) {
        return std::nullopt;
    }
    const ByteSpan body = signature.subspan(1 + kSaltBytes);
    BitReader bits(body);
    Poly s2(kN);
    for (std::uint32_t& value : s2) {
        const auto coefficient = is_fixed ? fixed_coefficient(bits) : compressed_coefficient(bits);
        if (!coefficient) {
            return std::nullopt;
        }
        value = *coefficient;
    }
    const bool fits =
        bits.used_bytes() == body.size() || (encoding == Encoding::Padded && bits.used_bytes() < body.size());
    return fits && bits.take_zeros_to_the_end() ? std::optional(s2) : std::nullopt;
}

Shake point_stream(ByteSpan signature, ByteSpan message) {
    // One word in sixteen is skipped.
    return {Rate::Shake256, {signature.subspan(1, kSaltBytes), message}, 2 * kN + kN / 4};
}

Poly hash_to_point(Shake& stream) {
    Poly c(kN);
    for (std::size_t filled = 0; filled < kN;) {
        const ByteSpan bytes = stream.squeeze(2);
        const std::uint32_t word = bytes[0] << 8 | bytes[1];
        c[filled] = word % kQ;
        filled += word < 5 * kQ ? 1 : 0;
    }
    return c;
}

std::uint64_t squared_norm(const Poly& poly) {
    const Ring& numbers = ring();
    std::uint64_t sum = 0;
    for (const std::uint32_t value : poly) {
        sum += static_cast<std::uint64_t>(numbers.centred(value) * numbers.centred(value));
    }
    return sum;
}

bool verify(ByteSpan key, ByteSpan message, ByteSpan signature, Encoding encoding) {
    const auto h = unpack_key(key);
    const auto s2 = unpack_signature(signature, encoding);
    if (!h || !s2) {
        return false;
    }
    const Ring& r = ring();
    Shake stream = point_stream(signature, message);
    const Poly s1 =
        r.subtract(hash_to_point(stream), r.inverse(r.multiply(r.transform(*s2), r.transform(*h))));
    return squared_norm(s1) + squared_norm(*s2) <= kLargestSquaredNorm;
}

}  // namespace obu::lattice::falcon
