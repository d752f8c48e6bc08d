#include <utility>

#include "models/engines/lattice/datapath.h"
#include "models/engines/lattice/programs.h"

namespace obu::lattice {
namespace {

using namespace ml_dsa;

/// Steps follow one another as in the two published cores.
class MlDsaProgram {
public:
    MlDsaProgram(const Design& design, const Params& params, const Task& task)
        : path_(design, ml_dsa::ring()), params_(params), task_(task) {}

    TaskRun run() {
        const Job& job = task_.job;
        const bool has_seed = job.private_key.size() == kSeedBytes;
        const bool has_context = task_.context.size() <= kMaxContextBytes;
        if (job.operation == Operation::DeriveKey && has_seed) {
            run_.result = {true, Blob(derive_key().public_key)};
        } else if (job.operation == Operation::Sign && has_seed && has_context &&
                   job.nonce.size() == kSeedBytes) {
            run_.result = {true, Blob(sign(derive_key()))};
        } else if (job.operation == Operation::Verify && has_context &&
                   job.key.size() == params_.key_bytes() &&
                   job.signature.size() == params_.signature_bytes()) {
            run_.result.ok = verify(job.key, job.signature);
        }
        run_.cycles = path_.cycles();
        run_.coefficients_held = path_.polynomials() * kN;
        run_.coefficients_moved = path_.coefficients_moved();
        return std::move(run_);
    }

private:
    using Place = Datapath::Place;
    using Places = Datapath::Places;
    using Hash = Datapath::Hash;

    struct Key {
        Bytes public_key;
        Bytes k;
        Hash tr;
        /// Transformed.
        Places s1;
        Places s2;
        Places t0;
    };

    struct Workspace {
        Places y;
        Places transformed_y;
        Places w;
    };

    Hash hash(std::initializer_list<ByteSpan> parts, Cycles ready) {
        return path_.hash({{Rate::Shake256, parts, kHashBytes}, ready}, kHashBytes);
    }

    Hash mu_under(const Hash& tr) {
        return hash({tr.bytes, message_prefix(task_.context), task_.job.digest}, tr.ready);
    }

    void begin_matrix(Hash rho) {
        rho_ = std::move(rho);
        matrix_ = path_.allocate(path_.design().stores_matrix ? params_.k * params_.l : 0);
        for (unsigned entry = 0; entry < matrix_.size(); ++entry) {
            path_.sample(matrix_[entry], entry_stream(entry / params_.l, entry % params_.l), rej_ntt_poly);
        }
    }

    Datapath::Stream entry_stream(unsigned row, unsigned column) const {
        return {matrix_stream(rho_.bytes, row, column), rho_.ready};
    }

    void multiply_row(Place to, unsigned row, const Places& vector) {
        for (unsigned column = 0; column < params_.l; ++column) {
            if (matrix_.empty()) {
                path_.multiply(to, entry_stream(row, column), rej_ntt_poly, vector[column], column > 0);
            } else {
                path_.multiply(to, matrix_[row * params_.l + column], vector[column], column > 0);
            }
        }
    }

    void sample_challenge(Place c, const Hash& challenge) {
        // Each swap reads in one cycle and writes in the next.
        path_.sample(
            c, {challenge_stream(challenge.bytes), challenge.ready},
            [this](Shake& stream) { return sample_in_ball(params_, stream); }, Cycles{2} * params_.tau);
    }

    Hash commit(const Hash& mu, const Places& w, const std::vector<Poly>& w1) {
        Bytes packed;
        for (const Poly& row : w1) {
            pack_w1(params_, row, packed);
        }
        return path_.scan_into_hash(w, {{Rate::Shake256, {mu.bytes, packed}, kHashBytes}, mu.ready},
                                    params_.challenge_bytes);
    }

    void transform_all(const Places& places) {
        for (const Place place : places) {
            path_.transform(place, place);
        }
    }

    bool is_below(Place place, std::uint32_t bound) {
        path_.scan({place});
        return ml_dsa::ring().norm(path_[place]) < bound;
    }

    Key derive_key() {
        const Hash seeds =
            path_.hash({seed_stream(params_, task_.job.private_key)}, 2 * kSeedBytes + kHashBytes);
        const ByteSpan parts = seeds.bytes;
        Key key{parts.subspan(0, kSeedBytes).copy(),
                parts.subspan(kSeedBytes + kHashBytes).copy(),
                {},
                path_.allocate(params_.l),
                path_.allocate(params_.k),
                path_.allocate(params_.k)};
        for (unsigned number = 0; number < params_.l + params_.k; ++number) {
            path_.sample(number < params_.l ? key.s1[number] : key.s2[number - params_.l],
                         {numbered_stream(parts.subspan(kSeedBytes, kHashBytes), number, kN), seeds.ready},
                         [this](Shake& stream) { return rej_bounded_poly(params_, stream); });
        }
        begin_matrix({key.public_key, seeds.ready});
        transform_all(key.s1);
        for (unsigned row = 0; row < params_.k; ++row) {
            const Place t = key.t0[row];
            multiply_row(t, row, key.s1);
            path_.inverse(t, t);
            path_.add(t, t, key.s2[row]);
            path_.rewrite(t, power2round(path_[t], key.public_key), kN * kT1Bits);
        }
        key.tr = hash({key.public_key}, path_.cycles());
        return key;
    }

    Bytes sign(const Key& key) {
        const Hash mu = mu_under(key.tr);
        const Hash mask_seed = hash({key.k, task_.job.nonce, mu.bytes}, mu.ready);
        transform_all(key.s2);
        transform_all(key.t0);
        const Workspace space{path_.allocate(params_.l), path_.allocate(params_.l),
                              path_.allocate(params_.k)};
        for (;;) {
            path_.wait_for_all();
            const Cycles start = path_.cycles();
            Bytes signature;
            const bool passed = attempt(key, space, mu, mask_seed.bytes, signature);
            ++run_.attempts;
            run_.attempt_cycles = path_.cycles() - start;
            if (passed) {
                return signature;
            }
        }
    }

    /// It runs to its end, so that its time does not tell which test failed.
    bool attempt(const Key& key, const Workspace& space, const Hash& mu, ByteSpan mask_seed,
                 Bytes& signature) {
        const auto& [y, transformed_y, w] = space;
        for (unsigned column = 0; column < params_.l; ++column) {
            path_.sample(y[column],
                         {numbered_stream(mask_seed, run_.attempts * params_.l + column,
                                          packed_bytes(params_.z_bits))},
                         [this](Shake& stream) { return mask_poly(params_, stream); });
            path_.transform(transformed_y[column], y[column]);
        }
        std::vector<Poly> w1;
        for (unsigned row = 0; row < params_.k; ++row) {
            multiply_row(w[row], row, transformed_y);
            path_.inverse(w[row], w[row]);
            w1.push_back(high_bits(params_, path_[w[row]]));
        }
        const Hash challenge = commit(mu, w, w1);
        signature = challenge.bytes;

        // The transform of y has served, and leaves its places to these.
        const Place c = transformed_y[0], product = transformed_y[1], ct0 = transformed_y[2];
        sample_challenge(c, challenge);
        path_.transform(c, c);
        const auto multiply_by_c = [&](Place to, Place secret) {
            path_.multiply(to, c, secret);
            path_.inverse(to, to);
        };
        bool passed = true;
        for (unsigned column = 0; column < params_.l; ++column) {
            const Place z = y[column];
            multiply_by_c(product, key.s1[column]);
            path_.add(z, y[column], product);
            passed &= is_below(z, params_.gamma1() - params_.beta());
            path_.scan({z}, kN * params_.z_bits);
            pack_z(params_, path_[z], signature);
        }
        std::vector<Hints> hints;
        for (unsigned row = 0; row < params_.k; ++row) {
            multiply_by_c(ct0, key.t0[row]);
            passed &= is_below(ct0, params_.gamma2);
            multiply_by_c(product, key.s2[row]);
            path_.subtract(product, w[row], product);
            path_.scan({product});
            passed &=
                ml_dsa::ring().norm(low_bits(params_, path_[product])) < params_.gamma2 - params_.beta();
            path_.add(w[row], product, ct0);
            path_.scan({w[row]});
            hints.push_back(make_hints(params_, path_[w[row]], w1[row]));
        }
        return pack_hints(params_, hints, signature) && passed;
    }

    bool verify(ByteSpan key, ByteSpan signature) {
        const Places z = path_.allocate(params_.l), w = path_.allocate(params_.k);
        const Place c = path_.allocate(1)[0], az = path_.allocate(1)[0];
        const Hash challenge{params_.challenge_in(signature).copy()};
        sample_challenge(c, challenge);
        const Hash mu = mu_under(hash({key}, 0));
        begin_matrix({Params::rho_in(key).copy()});

        for (unsigned column = 0; column < params_.l; ++column) {
            path_.load(z[column], unpack_z(params_, params_.z_in(signature, column)), kN * params_.z_bits);
        }
        bool passed = true;
        for (const Place part : z) {
            passed &= is_below(part, params_.gamma1() - params_.beta());
        }
        for (unsigned row = 0; row < params_.k; ++row) {
            path_.load(w[row], unpack_t1(Params::t1_in(key, row)), kN * kT1Bits);
            // The row's hints, into a bit for each coefficient.
            path_.scan({});
        }
        const auto hints = unpack_hints(params_, params_.hints_in(signature));

        transform_all(z);
        transform_all(w);
        path_.transform(c, c);
        std::vector<Poly> w1;
        for (unsigned row = 0; row < params_.k; ++row) {
            multiply_row(az, row, z);
            path_.multiply(w[row], c, w[row]);
            path_.subtract(w[row], az, w[row]);
            path_.inverse(w[row], w[row]);
            w1.push_back(use_hints(params_, path_[w[row]], hints ? (*hints)[row] : Hints()));
        }
        return commit(mu, w, w1).bytes == challenge.bytes && hints && passed;
    }

    Datapath path_;
    const Params& params_;
    const Task& task_;
    Hash rho_;
    /// Empty unless the design stores it.
    Places matrix_;
    TaskRun run_;
};

}  // namespace

TaskRun run_ml_dsa(const Design& design, const Params& params, const Task& task) {
    return MlDsaProgram(design, params, task).run();
}

}  // namespace obu::lattice
