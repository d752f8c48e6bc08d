#include "models/lib/crypto/schemes/hybrid.h"

#include <fmt/core.h>

#include <algorithm>

#include "obusim/ec_job.h"
#include "obusim/errors.h"

namespace obu {
namespace {

SchemeFacts hybrid_facts(const SchemeFacts& ecdsa, const SchemeFacts& other) {
    if (ecdsa.packed_key_bytes == 0) {
        throw InputError(
            fmt::format("a hybrid needs a curve of IEEE 1609.2, and {} is none; set security.curve "
                        "to p256, brainpoolp256r1, p384 or brainpoolp384r1",
                        ecdsa.name));
    }
    if (other.packed_key_bytes > 0) {
        throw InputError(fmt::format("{} packs its keys, and so cannot be part of a hybrid", other.name));
    }
    const SchemeFacts& wider = other.hash.digest_bytes > ecdsa.hash.digest_bytes ? other : ecdsa;
    SchemeFacts facts;
    facts.name = ecdsa.name + "+" + other.name;
    facts.hash = wider.hash;
    facts.hash_id = wider.hash_id;
    facts.key_bytes = ecdsa.key_bytes + other.key_bytes;
    facts.packed_key_bytes = ecdsa.packed_key_bytes + other.key_bytes;
    facts.signature_bytes = ecdsa.signature_bytes + other.signature_bytes;
    facts.secret_bits = static_cast<unsigned>(8 * (ecdsa.secret_bytes() + other.secret_bytes()));
    facts.alternative = Hybrid::kAlternative;
    // A forger must break both.
    facts.security_bits = other.security_bits == 0 ? 0 : std::max(ecdsa.security_bits, other.security_bits);
    return facts;
}

/// Counted from the end, since ECDSA's key is shorter while it is packed. Empty stays empty.
Blob share_of(Hybrid::Part which, ByteSpan value, std::size_t other_bytes) {
    const std::size_t border = value.size() - std::min(value.size(), other_bytes);
    return Blob(which == Hybrid::kEcdsa ? value.subspan(0, border) : value.subspan(border));
}

std::uint8_t choice_tag_of(const Scheme& scheme) {
    return 0x80 | scheme.facts().alternative;
}

}  // namespace

Hybrid::Hybrid(const Scheme& ecdsa, std::shared_ptr<const Scheme> other)
    : Scheme(hybrid_facts(ecdsa.facts(), other->facts())), ecdsa_(ecdsa), other_(std::move(other)) {}

Blob Hybrid::secret_of(Part which, ByteSpan secret) const {
    return share_of(which, secret, other_->facts().secret_bytes());
}

Blob Hybrid::signature_of(Part which, ByteSpan signature) const {
    return share_of(which, signature, other_->facts().signature_bytes);
}

Job Hybrid::job_for(Part which, const Job& job) const {
    const Scheme& scheme = part(which);
    const std::size_t digest_bytes = std::min(job.digest.size(), scheme.facts().hash.digest_bytes);
    return {&scheme,
            job.operation,
            Digest(ByteSpan(job.digest).subspan(0, digest_bytes)),
            signature_of(which, job.signature),
            share_of(which, job.key, other_->facts().key_bytes),
            {},
            secret_of(which, job.private_key),
            secret_of(which, job.nonce)};
}

Blob Hybrid::output_of(const Job& job, ByteSpan of_ecdsa, ByteSpan of_other) const {
    return needs_both(job.operation) ? Blob(of_ecdsa, of_other) : Blob(of_ecdsa, job_for(kOther, job).key);
}

JobResult Hybrid::run_on(const Backend& backend, const Job& job) const {
    const JobResult first = backend.run(job_for(kEcdsa, job));
    if (!first.ok) {
        return {};
    }
    const JobResult second = needs_both(job.operation) ? backend.run(job_for(kOther, job)) : JobResult{true};
    return second.ok ? JobResult{true, output_of(job, first.output, second.output)} : JobResult{};
}

JobResult Hybrid::compute(const Job& job) const {
    return run_on(openssl_backend(), job);
}

Blob Hybrid::forge_part(Part which, ByteSpan signature) const {
    std::array parts{signature_of(kEcdsa, signature), signature_of(kOther, signature)};
    parts[which] = part(which).forge(parts[which]);
    return Blob(parts[kEcdsa], parts[kOther]);
}

bool Hybrid::is_secret(ByteSpan bits) const {
    return ecdsa_.is_secret(secret_of(kEcdsa, bits)) && other_->is_secret(secret_of(kOther, bits));
}

void Hybrid::encode(Encoder encoder, ByteSpan value, std::size_t other_bytes, Bytes& out) const {
    for (const Part which : {kEcdsa, kOther}) {
        out.push_back(choice_tag_of(part(which)));
        (part(which).*encoder)(share_of(which, value, other_bytes), out);
    }
}

void Hybrid::encode_key(ByteSpan key, Bytes& out) const {
    encode(&Scheme::encode_key, key, other_->facts().key_bytes, out);
}

void Hybrid::encode_signature(ByteSpan signature, Bytes& out) const {
    encode(&Scheme::encode_signature, signature, other_->facts().signature_bytes, out);
}

// Only the canonical form is taken, so that no byte of a hybrid can change unnoticed.
std::optional<Decoded> Hybrid::decode(Decoder decoder, ByteSpan bytes) const {
    Decoded whole;
    for (const Part which : {kEcdsa, kOther}) {
        if (whole.size == bytes.size() || bytes[whole.size] != choice_tag_of(part(which))) {
            return std::nullopt;
        }
        const auto decoded = (part(which).*decoder)(bytes.subspan(whole.size + 1));
        if (!decoded || !decoded->is_canonical) {
            return std::nullopt;
        }
        whole.value = Blob(whole.value, decoded->value);
        whole.size += 1 + decoded->size;
        whole.is_packed |= decoded->is_packed;
    }
    return whole;
}

std::optional<Decoded> Hybrid::decode_key(ByteSpan bytes) const {
    return decode(&Scheme::decode_key, bytes);
}

std::optional<Decoded> Hybrid::decode_signature(ByteSpan bytes) const {
    return decode(&Scheme::decode_signature, bytes);
}

std::vector<const Scheme*> plain_schemes_of(const Scheme& scheme) {
    if (const Hybrid* hybrid = as_hybrid(&scheme)) {
        return {&hybrid->part(Hybrid::kEcdsa), &hybrid->part(Hybrid::kOther)};
    }
    return {&scheme};
}

}  // namespace obu
