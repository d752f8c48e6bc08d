#include "models/units/prng/nonce_source.h"

#include "models/lib/crypto/drbg.h"
#include "models/tlm/record.h"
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

    Nonce draw(const Job& job, Cycles asked_at) override {
        const SchemeFacts& facts = job.scheme->facts();
        auto& [lfsr, bits, cycle] = facts.secret_bits <= short_.bits ? short_ : long_;
        lfsr.jump(asked_at - cycle);
        for (cycle = asked_at;;) {
            Bytes drawn;
            while (drawn.size() < facts.secret_bytes()) {
                // A nonce that is wider than the register waits for a wholly new content.
                if (!drawn.empty()) {
                    lfsr.jump(bits);
                    cycle += bits;
                }
                drawn.resize(drawn.size() + bits / 8);
                lfsr.content().to_bytes(&drawn[drawn.size() - bits / 8], bits / 8);
            }
            lfsr.step();
            ++cycle;
            if (const Blob nonce = leading_bits(drawn, facts.secret_bits); job.scheme->is_secret(nonce)) {
                return {nonce, cycle - asked_at};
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

Bytes entropy(std::uint64_t seed) {
    Bytes bytes;
    for (const std::uint64_t word : random_bits(seed, "drbg").limbs) {
        append(bytes, bytes_of(word));
    }
    return bytes;
}

// Both HMAC generators have a hash core of their own, since their state must not cross a bus.

class DrbgNonces : public NonceSource {
public:
    explicit DrbgNonces(std::uint64_t seed) : drbg_(kSha256, entropy(seed)) {}

    Nonce draw(const Job& job, Cycles /*cycle*/) override {
        const Cycles before = drbg_.cycles();
        Blob nonce = drbg_.generate_secret(*job.scheme);
        return {std::move(nonce), drbg_.cycles() - before};
    }

private:
    HmacDrbg drbg_;
};

class Rfc6979Nonces : public NonceSource {
public:
    Nonce draw(const Job& job, Cycles /*cycle*/) override {
        HmacDrbg generator(job.scheme->facts().hash, job.scheme->nonce_seed(job.private_key, job.digest));
        Blob nonce = generator.generate_secret(*job.scheme);
        return {std::move(nonce), generator.cycles()};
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
