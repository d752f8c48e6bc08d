// ECDSA on the curves of CurveId, whose jobs the engines take as numbers.

#include <algorithm>
#include <array>

#include "models/lib/crypto/schemes/ecdsa.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "obusim/ec_job.h"

namespace obu {
namespace {

Blob blob_of(std::size_t bytes_each, std::initializer_list<U256> numbers) {
    Blob blob(bytes_each * numbers.size());
    std::uint8_t* out = blob.data();
    for (const U256& number : numbers) {
        number.to_bytes(out, bytes_each);
        out += bytes_each;
    }
    return blob;
}

/// A point, a packed point, or r and s.
Point pair_in(ByteSpan bytes, const Curve& curve) {
    return {U256::from_bytes(bytes.subspan(0, curve.field_bytes())),
            U256::from_bytes(bytes.subspan(curve.field_bytes()))};
}

class NarrowEcdsa final : public Ecdsa {
public:
    NarrowEcdsa(CurveId id, unsigned bits, const HashFunction& hash, std::uint8_t alternative,
                std::uint8_t hash_id)
        : Ecdsa({name_of(id), bits, hash, alternative, hash_id}), id_(id) {}

    JobResult compute(const Job& job) const override { return openssl_backend().run(job); }

    bool is_secret(ByteSpan bits) const override { return curve_of(id_).is_scalar(U256::from_bytes(bits)); }

    Blob nonce_seed(ByteSpan private_key, ByteSpan digest) const override {
        const Curve& curve = curve_of(id_);
        return blob_of(number_bytes(),
                       {U256::from_bytes(private_key), curve.mod_n.reduce(digest_to_number(curve, digest))});
    }

    Blob forge(ByteSpan signature) const override {
        const Curve& curve = curve_of(id_);
        const auto [r, s] = pair_in(signature, curve);
        return blob_of(number_bytes(), {r, curve.mod_n.add(s, s)});
    }

    // SEC 4, with the requester's and the issuer's random shares drawn as one.
    Blob implicit_private_key(ByteSpan digest, ByteSpan share, ByteSpan issuer_private_key) const override {
        const Curve& curve = curve_of(id_);
        const U256 own_part = curve.mod_n.mul(digest_to_number(curve, digest), U256::from_bytes(share));
        return blob_of(number_bytes(), {curve.mod_n.add(own_part, U256::from_bytes(issuer_private_key))});
    }

private:
    CurveId id_;
};

/// In the order of CurveId. A curve that the standard lacks takes NIST P-256's alternative, and a private
/// code says so: a new alternative would be neater, but Wireshark 4.0 warns about every frame that has one.
const std::array<NarrowEcdsa, kCurveNames.size()>& narrow_ecdsa() {
    static const std::array<NarrowEcdsa, kCurveNames.size()> schemes{{
        {CurveId::P256, 256, kSha256, 0, 0},
        {CurveId::P224, 224, kSha224, 0, 0x70},
        {CurveId::BrainpoolP256r1, 256, kSha256, 1, 0},
        {CurveId::Secp256k1, 256, kSha256, 0, 0x72},
        {CurveId::Sm2, 256, kSha256, 0, 0x74},
        {CurveId::C2tnb191v1, 191, kSha256, 0, 0x76},
    }};
    return schemes;
}

}  // namespace

const Scheme& ecdsa_on(CurveId curve) {
    return narrow_ecdsa().at(static_cast<std::size_t>(curve));
}

std::optional<CurveId> curve_under(const Scheme& scheme) {
    const auto& all = narrow_ecdsa();
    const auto place =
        std::find_if(all.begin(), all.end(), [&](const Scheme& one) { return &one == &scheme; });
    return place == all.end() ? std::nullopt : std::optional(static_cast<CurveId>(place - all.begin()));
}

EcJob in_numbers(const Job& job) {
    const Curve& curve = curve_of(curve_under(*job.scheme).value());
    EcJob numbers{EcOp::Multiply, curve.id};
    switch (job.operation) {
        case Operation::Sign:
            return {EcOp::Sign, curve.id, digest_to_number(curve, job.digest),
                    U256::from_bytes(job.private_key), U256::from_bytes(job.nonce)};
        case Operation::Verify: {
            // What is sent as r may be a point's x.
            const auto [x, s] = pair_in(job.signature, curve);
            return {EcOp::Verify,
                    curve.id,
                    digest_to_number(curve, job.digest),
                    {},
                    {},
                    curve.mod_n.reduce(x),
                    s,
                    pair_in(job.key, curve)};
        }
        case Operation::UnpackKey:
            numbers.op = EcOp::Decompress;
            break;
        case Operation::ReconstructKey:
            numbers.op = EcOp::MultiplyAdd;
            numbers.k = curve.mod_n.reduce(digest_to_number(curve, job.digest));
            numbers.q = pair_in(job.issuer_key, curve);
            break;
        case Operation::AgreeKey:
        case Operation::DeriveKey:
            numbers.k = U256::from_bytes(job.private_key);
            break;
    }
    numbers.p = job.operation == Operation::DeriveKey ? curve.generator : pair_in(job.key, curve);
    return numbers;
}

JobResult in_bytes(const Job& job, const EcResult& result) {
    const std::size_t bytes = job.scheme->facts().secret_bytes();
    if (!result.ok || job.operation == Operation::Verify) {
        return {result.ok};
    }
    if (job.operation == Operation::AgreeKey) {
        return {true, blob_of(bytes, {result.point.x})};
    }
    return {true, job.operation == Operation::Sign ? blob_of(bytes, {result.r, result.s})
                                                   : blob_of(bytes, {result.point.x, result.point.y})};
}

JobResult EcBackend::run(const Job& job) const {
    if (const Hybrid* hybrid = as_hybrid(job.scheme)) {
        return hybrid->run_on(*this, job);
    }
    return curve_under(*job.scheme) ? in_bytes(job, compute(in_numbers(job))) : job.scheme->compute(job);
}

}  // namespace obu
