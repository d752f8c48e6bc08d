#include "models/units/prng/nonce_source.h"

#include "models/lib/crypto/drbg.h"
#include "models/tlm/record.h"
#include "models/tlm/unit_windows.h"
#include "models/units/prng/lfsr.h"
#include "obusim/random.h"

namespace obu {
namespace {

U256 random_bits(std::uint64_t seed, std::string_view purpose) {
    RandomStream random(seed, purpose);
    return {{random.next(), random.next(), random.next(), random.next()}};
}

/// The nonce is a register's content at the moment of asking, or a cycle later while it is out of range.
class FreeRunningLfsrs : public NonceSource {
public:
    explicit FreeRunningLfsrs(std::uint64_t seed)
        : long_{Lfsr::of_256_bits(random_bits(seed, "lfsr 256")), 256},
          short_{Lfsr::of_224_bits(random_bits(seed, "lfsr 224")), 224} {}

    Nonce draw(const NonceRequest& request) override {
        const auto& curve = curve_of(request.curve);
        auto& [lfsr, bits, cycle] = curve.order_bits <= short_.bits ? short_ : long_;
        lfsr.jump(request.cycle - cycle);
        for (cycle = request.cycle;;) {
            const U256 k = lfsr.content() >> (bits - curve.order_bits);
            lfsr.step();
            ++cycle;
            if (curve.is_scalar(k)) {
                return {k, cycle - request.cycle};
            }
        }
    }

private:
    struct Register {
        Lfsr lfsr;
        unsigned bits;
        Cycles cycle = 0;
    };

    Register long_;
    Register short_;
};

// Both HMAC generators have a hash core of their own, since their state must not cross a bus.

class DrbgNonces : public NonceSource {
public:
    explicit DrbgNonces(std::uint64_t seed)
        : drbg_(HashAlgorithm::Sha256, bytes_of(random_bits(seed, "drbg"))) {}

    Nonce draw(const NonceRequest& request) override {
        const auto before = drbg_.blocks();
        const U256 k = drbg_.generate_scalar(curve_of(request.curve));
        return {k, kHashBlockCycles * (drbg_.blocks() - before)};
    }

private:
    HmacDrbg drbg_;
};

class Rfc6979Nonces : public NonceSource {
public:
    Nonce draw(const NonceRequest& request) override {
        const auto nonce =
            rfc6979_nonce(curve_of(request.curve), hash_for(request.curve), request.d, request.e);
        return {nonce.k, kHashBlockCycles * nonce.blocks};
    }
};

}  // namespace

std::unique_ptr<NonceSource> make_nonce_source(NonceKind kind, std::uint64_t seed) {
    switch (kind) {
        case NonceKind::HmacDrbg:
            return std::make_unique<DrbgNonces>(seed);
        case NonceKind::Rfc6979:
            return std::make_unique<Rfc6979Nonces>();
        case NonceKind::Lfsr:
            break;
    }
    return std::make_unique<FreeRunningLfsrs>(seed);
}

}  // namespace obu
