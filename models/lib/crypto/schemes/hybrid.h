#pragma once

#include <array>
#include <memory>

#include "obusim/scheme.h"

namespace obu {

/// ECDSA and another scheme, which must both pass. Each key, signature and secret is ECDSA's followed by the
/// other's. The hash is the longer of the two, and each part signs as much of the digest as its own hash has.
class Hybrid final : public Scheme {
public:
    static constexpr std::uint8_t kAlternative = 31;
    enum Part : std::size_t { kEcdsa, kOther };

    /// Throws InputError for a curve that IEEE 1609.2 lacks, or another scheme that packs its keys.
    Hybrid(const Scheme& ecdsa, std::shared_ptr<const Scheme> other);

    const Scheme& part(Part which) const { return which == kEcdsa ? ecdsa_ : *other_; }
    /// Only ECDSA's key is ever packed.
    static bool needs_both(Operation operation) { return operation != Operation::UnpackKey; }

    /// The part's share of each operand that the job has.
    Job job_for(Part which, const Job& job) const;
    /// The job's output, from those of its parts.
    Blob output_of(const Job& job, ByteSpan of_ecdsa, ByteSpan of_other) const;
    JobResult run_on(const Backend& backend, const Job& job) const;

    Blob secret_of(Part which, ByteSpan secret) const;
    Blob signature_of(Part which, ByteSpan signature) const;
    /// Leaves the other part right.
    Blob forge_part(Part which, ByteSpan signature) const;

    JobResult compute(const Job& job) const override;
    void encode_key(ByteSpan key, Bytes& out) const override;
    void encode_signature(ByteSpan signature, Bytes& out) const override;
    std::optional<Decoded> decode_key(ByteSpan bytes) const override;
    std::optional<Decoded> decode_signature(ByteSpan bytes) const override;
    bool is_secret(ByteSpan bits) const override;
    Blob forge(ByteSpan signature) const override { return forge_part(kEcdsa, signature); }
    Blob stand_in_key() const override { return Blob(ecdsa_.stand_in_key(), other_->stand_in_key()); }

private:
    using Encoder = void (Scheme::*)(ByteSpan, Bytes&) const;
    using Decoder = std::optional<Decoded> (Scheme::*)(ByteSpan) const;

    void encode(Encoder encoder, ByteSpan value, std::size_t other_bytes, Bytes& out) const;
    std::optional<Decoded> decode(Decoder decoder, ByteSpan bytes) const;

    const Scheme& ecdsa_;
    std::shared_ptr<const Scheme> other_;
};

/// Null for any other scheme, and for none.
inline const Hybrid* as_hybrid(const Scheme* scheme) {
    const bool may_be = scheme != nullptr && scheme->facts().alternative == Hybrid::kAlternative;
    return may_be ? dynamic_cast<const Hybrid*>(scheme) : nullptr;
}

/// What engines get to see of a scheme: a hybrid's two parts, or the scheme itself.
std::vector<const Scheme*> plain_schemes_of(const Scheme& scheme);

}  // namespace obu
