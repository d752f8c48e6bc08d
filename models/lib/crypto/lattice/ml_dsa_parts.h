#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "models/lib/crypto/lattice/ring.h"
#include "models/lib/crypto/lattice/shake.h"

// The samplers, roundings and encodings of FIPS 204, a polynomial at a time, under the standard's names.

namespace obu::lattice::ml_dsa {

inline constexpr std::uint32_t kQ = 8'380'417;
inline constexpr std::size_t kN = 256;
/// The low bits of t that the public key leaves out.
inline constexpr unsigned kDroppedBits = 13;
inline constexpr unsigned kT1Bits = 10;
/// Of ξ, ρ, K and rnd.
inline constexpr std::size_t kSeedBytes = 32;
/// Of ρ′, ρ″, tr and μ.
inline constexpr std::size_t kHashBytes = 64;
inline constexpr std::size_t kMaxContextBytes = 255;

constexpr std::size_t packed_bytes(unsigned bits) {
    return kN * bits / 8;
}

struct Params {
    std::string_view name;
    unsigned k;
    unsigned l;
    unsigned eta;
    unsigned tau;
    /// γ1 is 2^(z_bits − 1).
    unsigned z_bits;
    std::uint32_t gamma2;
    unsigned w1_bits;
    unsigned omega;
    std::size_t challenge_bytes;

    constexpr std::uint32_t gamma1() const { return 1U << (z_bits - 1); }
    constexpr std::uint32_t beta() const { return tau * eta; }
    constexpr std::size_t key_bytes() const { return kSeedBytes + k * packed_bytes(kT1Bits); }
    constexpr std::size_t signature_bytes() const {
        return challenge_bytes + l * packed_bytes(z_bits) + omega + k;
    }

    // The parts of a key or a signature of the right length.
    static ByteSpan rho_in(ByteSpan key) { return key.subspan(0, kSeedBytes); }
    static ByteSpan t1_in(ByteSpan key, unsigned row) {
        return key.subspan(kSeedBytes + row * packed_bytes(kT1Bits), packed_bytes(kT1Bits));
    }
    ByteSpan challenge_in(ByteSpan signature) const { return signature.subspan(0, challenge_bytes); }
    ByteSpan z_in(ByteSpan signature, unsigned column) const {
        return signature.subspan(challenge_bytes + column * packed_bytes(z_bits), packed_bytes(z_bits));
    }
    ByteSpan hints_in(ByteSpan signature) const { return signature.subspan(signature_bytes() - omega - k); }
};

inline constexpr std::array<Params, 3> kLevels{{{"ml-dsa-44", 4, 4, 2, 39, 18, (kQ - 1) / 88, 6, 80, 32},
                                                {"ml-dsa-65", 6, 5, 4, 49, 20, (kQ - 1) / 32, 4, 55, 48},
                                                {"ml-dsa-87", 8, 7, 2, 60, 20, (kQ - 1) / 32, 4, 75, 64}}};

const Ring& ring();

/// ρ, ρ′ and K follow one another in its output.
Shake seed_stream(const Params& params, ByteSpan seed);
/// What stands before the message in pure ML-DSA: a zero, the context's length and the context.
Bytes message_prefix(ByteSpan context);

// A sampler takes from its stream what it needs, and no more.
Shake matrix_stream(ByteSpan rho, unsigned row, unsigned column);
Poly rej_ntt_poly(Shake& stream);
/// For s1 and s2 under ρ′, and for y under ρ″.
Shake numbered_stream(ByteSpan seed, unsigned number, std::size_t expected_bytes);
Poly rej_bounded_poly(const Params& params, Shake& stream);
Poly mask_poly(const Params& params, Shake& stream);
Shake challenge_stream(ByteSpan challenge);
Poly sample_in_ball(const Params& params, Shake& stream);

/// Appends t1, packed, and returns t0.
Poly power2round(const Poly& t, Bytes& key);
/// t1 · 2^13.
Poly unpack_t1(ByteSpan bytes);
void pack_z(const Params& params, const Poly& z, Bytes& out);
Poly unpack_z(const Params& params, ByteSpan bytes);
void pack_w1(const Params& params, const Poly& w1, Bytes& out);

Poly high_bits(const Params& params, Poly r);
Poly low_bits(const Params& params, Poly r);

/// The places, rising, of the coefficients whose high bits a verifier must correct.
using Hints = Bytes;
/// Where the high bits of `approximate` are not those in `w1`.
Hints make_hints(const Params& params, const Poly& approximate, const Poly& w1);
Poly use_hints(const Params& params, const Poly& approximate, const Hints& hints);
/// False if there are more than ω.
bool pack_hints(const Params& params, const std::vector<Hints>& rows, Bytes& out);
/// Nothing for any bytes but those that pack_hints() writes.
std::optional<std::vector<Hints>> unpack_hints(const Params& params, ByteSpan bytes);

}  // namespace obu::lattice::ml_dsa
