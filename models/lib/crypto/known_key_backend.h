#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "obusim/ec_job.h"

namespace obu {

/// Verifies faster under a key Q that it has itself computed as d·G. The point u1·G + u2·Q is then
/// (u1 + u2·d)·G, and a multiple of the generator, which has tables, costs a fifth as much. If it has
/// lately signed with that very multiple as the nonce, as it has for a right signature, it knows the x
/// already.
///
/// It learns from the inner backend's results alone and evaluates the whole equation on the job's operands,
/// so compute() always gives what the inner backend would. That must do real arithmetic.
class KnownKeyBackend final : public EcBackend {
public:
    /// Keeps at most `capacity` keys. `inner` must outlive it.
    KnownKeyBackend(const EcBackend& inner, std::size_t capacity)
        : inner_(inner), keys_(capacity), nonces_(capacity / 8 + 1) {}

    EcResult compute(const EcJob& job) const override;

private:
    struct Key {
        CurveId curve{};
        Point point;
        U256 scalar;
    };

    struct Nonce {
        CurveId curve{};
        U256 k;
        /// The x of k·G, modulo the order.
        U256 r;
    };

    Nonce& place_of(const U256& k) const { return nonces_[k.limbs[0] % nonces_.size()]; }
    std::optional<U256> r_of(CurveId curve, const U256& k) const;
    Key& place_of(const Point& point) const { return keys_[point.x.limbs[0] % keys_.size()]; }
    std::optional<U256> scalar_of(CurveId curve, const Point& point) const;
    void learn(const EcJob& job, const Point& result) const;
    EcResult verify(const EcJob& job, const U256& scalar) const;

    const EcBackend& inner_;
    mutable std::mutex mutex_;
    /// A new key takes the place of whichever was there.
    mutable std::vector<Key> keys_;
    mutable std::vector<Nonce> nonces_;
};

}  // namespace obu
