#include "models/lib/crypto/lattice/ml_dsa.h"

namespace obu::lattice::ml_dsa {
namespace {

std::vector<Poly> expand_matrix(const Params& params, ByteSpan rho) {
    std::vector<Poly> matrix;
    for (unsigned entry = 0; entry < params.k * params.l; ++entry) {
        Shake stream = matrix_stream(rho, entry / params.l, entry % params.l);
        matrix.push_back(rej_ntt_poly(stream));
    }
    return matrix;
}

Poly row_times(const std::vector<Poly>& matrix, unsigned row, const std::vector<Poly>& vector) {
    Poly sum(kN);
    for (std::size_t column = 0; column < vector.size(); ++column) {
        sum = ring().add(ring().multiply(matrix[row * vector.size() + column], vector[column]), sum);
    }
    return sum;
}

Poly transformed_challenge(const Params& params, ByteSpan challenge) {
    Shake stream = challenge_stream(challenge);
    return ring().transform(sample_in_ball(params, stream));
}

Bytes mu_of(ByteSpan key, ByteSpan message, ByteSpan context) {
    return shake256({shake256({key}, kHashBytes), message_prefix(context), message}, kHashBytes);
}

}  // namespace

SigningKey::SigningKey(const Params& params, ByteSpan seed) : params_(params) {
    Shake seeds = seed_stream(params, seed);
    public_key_ = seeds.squeeze(kSeedBytes).copy();
    const Bytes secret_seed = seeds.squeeze(kHashBytes).copy();
    k_ = seeds.squeeze(kSeedBytes).copy();
    matrix_ = expand_matrix(params, public_key_);

    for (unsigned number = 0; number < params.l + params.k; ++number) {
        Shake stream = numbered_stream(secret_seed, number, kN);
        (number < params.l ? s1_ : s2_).push_back(ring().transform(rej_bounded_poly(params, stream)));
    }
    for (unsigned row = 0; row < params.k; ++row) {
        const Poly t = ring().inverse(ring().add(row_times(matrix_, row, s1_), s2_[row]));
        t0_.push_back(ring().transform(power2round(t, public_key_)));
    }
}

Bytes SigningKey::sign(ByteSpan message, ByteSpan context, ByteSpan random) const {
    const Bytes mu = mu_of(public_key_, message, context);
    const Bytes mask_seed = shake256({k_, random, mu}, kHashBytes);
    for (unsigned kappa = 0;; kappa += params_.l) {
        if (auto signature = attempt(mu, mask_seed, kappa)) {
            return std::move(*signature);
        }
    }
}

std::optional<Bytes> SigningKey::attempt(ByteSpan mu, ByteSpan mask_seed, unsigned kappa) const {
    const Ring& r = ring();
    std::vector<Poly> y, transformed_y, w, w1;
    for (unsigned column = 0; column < params_.l; ++column) {
        Shake stream = numbered_stream(mask_seed, kappa + column, packed_bytes(params_.z_bits));
        transformed_y.push_back(r.transform(y.emplace_back(mask_poly(params_, stream))));
    }
    Bytes commitment;
    for (unsigned row = 0; row < params_.k; ++row) {
        w.push_back(r.inverse(row_times(matrix_, row, transformed_y)));
        pack_w1(params_, w1.emplace_back(high_bits(params_, w[row])), commitment);
    }
    Bytes signature = shake256({mu, commitment}, params_.challenge_bytes);
    const Poly c = transformed_challenge(params_, signature);
    const auto c_times = [&](const Poly& secret) { return r.inverse(r.multiply(c, secret)); };

    // The test that fails most often comes first.
    for (unsigned row = 0; row < params_.k; ++row) {
        w[row] = r.subtract(w[row], c_times(s2_[row]));
        if (r.norm(low_bits(params_, w[row])) >= params_.gamma2 - params_.beta()) {
            return std::nullopt;
        }
    }
    for (unsigned column = 0; column < params_.l; ++column) {
        const Poly z = r.add(c_times(s1_[column]), y[column]);
        if (r.norm(z) >= params_.gamma1() - params_.beta()) {
            return std::nullopt;
        }
        pack_z(params_, z, signature);
    }
    std::vector<Hints> hints;
    for (unsigned row = 0; row < params_.k; ++row) {
        const Poly ct0 = c_times(t0_[row]);
        if (r.norm(ct0) >= params_.gamma2) {
            return std::nullopt;
        }
        hints.push_back(make_hints(params_, r.add(ct0, w[row]), w1[row]));
    }
    return pack_hints(params_, hints, signature) ? std::optional(signature) : std::nullopt;
}

bool verify(const Params& params, ByteSpan key, ByteSpan message, ByteSpan context, ByteSpan signature) {
    if (key.size() != params.key_bytes() || signature.size() != params.signature_bytes() ||
        context.size() > kMaxContextBytes) {
        return false;
    }
    const auto hints = unpack_hints(params, params.hints_in(signature));
    if (!hints) {
        return false;
    }
    const Ring& r = ring();
    std::vector<Poly> z;
    for (unsigned column = 0; column < params.l; ++column) {
        const Poly part = unpack_z(params, params.z_in(signature, column));
        if (r.norm(part) >= params.gamma1() - params.beta()) {
            return false;
        }
        z.push_back(r.transform(part));
    }
    const Bytes challenge = params.challenge_in(signature).copy();
    const Poly c = transformed_challenge(params, challenge);
    const std::vector<Poly> matrix = expand_matrix(params, Params::rho_in(key));
    Bytes commitment;
    for (unsigned row = 0; row < params.k; ++row) {
        const Poly ct1 = r.multiply(r.transform(unpack_t1(Params::t1_in(key, row))), c);
        const Poly w = r.inverse(r.subtract(row_times(matrix, row, z), ct1));
        pack_w1(params, use_hints(params, w, (*hints)[row]), commitment);
    }
    return shake256({mu_of(key, message, context), commitment}, challenge.size()) == challenge;
}

}  // namespace obu::lattice::ml_dsa
