#pragma once

#include <vector>

#include "obusim/scheme.h"

namespace obu {

/// What ECDSA is on any curve. A key is x and y, a packed key x and a byte for the compression bit, and a
/// signature r and s; each number is big-endian and as long as the curve's.
class Ecdsa : public Scheme {
public:
    struct Params {
        std::string_view curve;
        unsigned bits;
        HashFunction hash;
        std::uint8_t alternative;
        std::uint8_t hash_id;
    };

    explicit Ecdsa(const Params& params);

    void encode_key(ByteSpan key, Bytes& out) const final;
    void encode_signature(ByteSpan signature, Bytes& out) const final;
    std::optional<Decoded> decode_key(ByteSpan bytes) const final;
    std::optional<Decoded> decode_signature(ByteSpan bytes) const final;
    Blob stand_in_key() const final;

protected:
    std::size_t number_bytes() const { return facts().secret_bytes(); }

private:
    bool is_standard() const { return facts().packed_key_bytes > 0; }
    /// A private curve stands in the places of NIST P-256, so its numbers are padded.
    std::size_t sent_bytes() const;
    void write_number(ByteSpan number, Bytes& out) const;
    void read_number(ByteSpan sent, std::uint8_t* out) const;
};

/// Those of CurveId, in its order, and then the 384-bit ones.
std::vector<const Scheme*> ecdsa_on_every_curve();

bool is_ecdsa(const Scheme& scheme);

/// On NIST P-384 and brainpoolP384r1, which are wider than the engines' numbers.
std::vector<const Scheme*> wide_ecdsa();

SchemeType ecdsa_type();

}  // namespace obu
