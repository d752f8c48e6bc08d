#include "models/lib/crypto/lattice/ml_dsa_parts.h"

#include <algorithm>
#include <functional>

namespace obu::lattice::ml_dsa {
namespace {

std::array<std::uint8_t, 2> two_bytes(unsigned first, unsigned second) {
    return {static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(second)};
}

/// Least significant bit first.
void pack(const Poly& values, unsigned bits, Bytes& out) {
    std::uint64_t pending = 0;
    unsigned held = 0;
    for (const std::uint64_t value : values) {
        pending |= value << held;
        for (held += bits; held >= 8; held -= 8, pending >>= 8) {
            out.push_back(static_cast<std::uint8_t>(pending));
        }
    }
}

Poly unpack(ByteSpan bytes, unsigned bits) {
    Poly values(kN);
    const std::uint8_t* next = bytes.begin();
    std::uint64_t pending = 0;
    unsigned held = 0;
    for (std::uint32_t& value : values) {
        for (; held < bits; held += 8) {
            pending |= std::uint64_t{*next++} << held;
        }
        value = static_cast<std::uint32_t>(pending) & ((1U << bits) - 1);
        pending >>= bits;
        held -= bits;
    }
    return values;
}

struct Decomposed {
    std::uint32_t high;
    std::int32_t low;
};

Decomposed decompose(std::uint32_t r, std::uint32_t gamma2) {
    const std::uint32_t high = (r + gamma2 - 1) / (2 * gamma2);
    const auto low = static_cast<std::int32_t>(r - high * 2 * gamma2);
    return high * 2 * gamma2 == kQ - 1 ? Decomposed{0, low - 1} : Decomposed{high, low};
}

}  // namespace

const Ring& ring() {
    static const Ring instance(kQ, 8, 1753);
    return instance;
}

Shake seed_stream(const Params& params, ByteSpan seed) {
    return {Rate::Shake256, {seed, two_bytes(params.k, params.l)}, 2 * kSeedBytes + kHashBytes};
}

Bytes message_prefix(ByteSpan context) {
    return ByteSpan(Blob(two_bytes(0, static_cast<unsigned>(context.size())), context)).copy();
}

Shake matrix_stream(ByteSpan rho, unsigned row, unsigned column) {
    return {Rate::Shake128, {rho, two_bytes(column, row)}, 3 * kN};
}

Poly rej_ntt_poly(Shake& stream) {
    Poly poly(kN);
    for (std::size_t filled = 0; filled < kN;) {
        const ByteSpan bytes = stream.squeeze(3);
        poly[filled] = bytes[0] | bytes[1] << 8 | (bytes[2] & 0x7F) << 16;
        filled += poly[filled] < kQ ? 1 : 0;
    }
    return poly;
}

Shake numbered_stream(ByteSpan seed, unsigned number, std::size_t expected_bytes) {
    return {Rate::Shake256, {seed, two_bytes(number, number >> 8)}, expected_bytes};
}

Poly rej_bounded_poly(const Params& params, Shake& stream) {
    const unsigned values = 2 * params.eta + 1, limit = 16 / values * values;
    Poly poly;
    poly.reserve(kN);
    while (poly.size() < kN) {
        const unsigned byte = stream.squeeze(1)[0];
        for (const unsigned half : {byte & 0xF, byte >> 4}) {
            if (half < limit && poly.size() < kN) {
                poly.push_back((kQ + params.eta - half % values) % kQ);
            }
        }
    }
    return poly;
}

Poly mask_poly(const Params& params, Shake& stream) {
    return unpack_z(params, stream.squeeze(packed_bytes(params.z_bits)));
}

Shake challenge_stream(ByteSpan challenge) {
    return {Rate::Shake256, {challenge}, 1};
}

Poly sample_in_ball(const Params& params, Shake& stream) {
    const Bytes signs = stream.squeeze(8).copy();
    Poly c(kN);
    for (std::size_t count = 0, i = kN - params.tau; i < kN; ++i, ++count) {
        std::size_t j = kN;
        while (j > i) {
            j = stream.squeeze(1)[0];
        }
        c[i] = c[j];
        c[j] = (signs[count / 8] >> count % 8 & 1) != 0 ? kQ - 1 : 1;
    }
    return c;
}

Poly power2round(const Poly& t, Bytes& key) {
    Poly t1(kN), t0(kN);
    for (std::size_t i = 0; i < kN; ++i) {
        t1[i] = (t[i] + (1U << (kDroppedBits - 1)) - 1) >> kDroppedBits;
        t0[i] = (kQ + t[i] - (t1[i] << kDroppedBits)) % kQ;
    }
    pack(t1, kT1Bits, key);
    return t0;
}

Poly unpack_t1(ByteSpan bytes) {
    Poly t1 = unpack(bytes, kT1Bits);
    for (std::uint32_t& value : t1) {
        value <<= kDroppedBits;
    }
    return t1;
}

void pack_z(const Params& params, const Poly& z, Bytes& out) {
    pack(ring().subtract(Poly(kN, params.gamma1()), z), params.z_bits, out);
}

Poly unpack_z(const Params& params, ByteSpan bytes) {
    return ring().subtract(Poly(kN, params.gamma1()), unpack(bytes, params.z_bits));
}

void pack_w1(const Params& params, const Poly& w1, Bytes& out) {
    pack(w1, params.w1_bits, out);
}

Poly high_bits(const Params& params, Poly r) {
    for (std::uint32_t& value : r) {
        value = decompose(value, params.gamma2).high;
    }
    return r;
}

Poly low_bits(const Params& params, Poly r) {
    const Ring& numbers = ring();
    for (std::uint32_t& value : r) {
        value = numbers.residue(decompose(value, params.gamma2).low);
    }
    return r;
}

Hints make_hints(const Params& params, const Poly& approximate, const Poly& w1) {
    Hints hints;
    for (std::size_t i = 0; i < kN; ++i) {
        if (decompose(approximate[i], params.gamma2).high != w1[i]) {
            hints.push_back(static_cast<std::uint8_t>(i));
        }
    }
    return hints;
}

Poly use_hints(const Params& params, const Poly& approximate, const Hints& hints) {
    const std::uint32_t values = (kQ - 1) / (2 * params.gamma2);
    Poly w1 = high_bits(params, approximate);
    for (const std::uint8_t i : hints) {
        w1[i] = (w1[i] + (decompose(approximate[i], params.gamma2).low > 0 ? 1 : values - 1)) % values;
    }
    return w1;
}

bool pack_hints(const Params& params, const std::vector<Hints>& rows, Bytes& out) {
    Bytes places, ends;
    for (const Hints& row : rows) {
        append(places, row);
        ends.push_back(static_cast<std::uint8_t>(places.size()));
    }
    const bool fit = places.size() <= params.omega;
    places.resize(params.omega);
    append(out, places);
    append(out, ends);
    return fit;
}

std::optional<std::vector<Hints>> unpack_hints(const Params& params, ByteSpan bytes) {
    std::vector<Hints> rows;
    std::size_t start = 0;
    for (const std::size_t end : bytes.subspan(params.omega)) {
        if (end < start || end > params.omega) {
            return std::nullopt;
        }
        const Hints& row = rows.emplace_back(bytes.begin() + start, bytes.begin() + end);
        if (std::adjacent_find(row.begin(), row.end(), std::greater_equal<>()) != row.end()) {
            return std::nullopt;
        }
        start = end;
    }
    const bool rest_is_zero = std::all_of(bytes.begin() + start, bytes.begin() + params.omega,
                                          [](std::uint8_t byte) { return byte == 0; });
    return rest_is_zero ? std::optional(rows) : std::nullopt;
}

}  // namespace obu::lattice::ml_dsa
