#include <algorithm>
#include <cstring>

#include "models/lib/crypto/fingerprint.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "models/lib/crypto/signature_math.h"
#include "obusim/ec_job.h"

namespace obu {
namespace {

// The stand-in group is the integers modulo the order, under addition. An element is written as a point:
// itself as x, and as y a hash of it. On all our curves the order is less than the field's size.

U256 hash_to_scalar(const Curve& curve, std::initializer_list<U256> numbers) {
    RandomStream random(fingerprint(numbers), "");
    return random_below(random, curve.order);
}

Point point_of(const Curve& curve, const U256& element) {
    if (element.is_zero()) {
        return {};
    }
    return element == curve.generator.x ? curve.generator : Point{element, hash_to_scalar(curve, {element})};
}

U256 element_of(const Curve& curve, const Point& point) {
    const U256 x = curve.mod_n.reduce(point.x);
    return point == point_of(curve, x) ? x : curve.mod_n.negate(x);
}

U256 tag(const Curve& curve, const U256& e, const Point& key, const U256& s) {
    return hash_to_scalar(curve, {e, key.x, key.y, s});
}

// A stand-in lattice key is random bytes that follow from the seed. A signature is a salt, and then random
// bytes that follow from salt, digest and key.

Blob drawn_from(std::uint64_t seed, ByteSpan start, std::size_t size) {
    Blob drawn(size);
    std::uint8_t* const end = drawn.data() + size;
    RandomStream random(seed, "");
    for (std::uint8_t* next = std::copy(start.begin(), start.end(), drawn.data()); next < end;) {
        const std::uint64_t word = random.next();
        const std::size_t count = std::min<std::size_t>(sizeof word, end - next);
        std::memcpy(next, &word, count);
        next += count;
    }
    return drawn;
}

JobResult lattice_tag(const Job& job) {
    constexpr std::size_t kTagSaltBytes = 8;
    const SchemeFacts& facts = job.scheme->facts();
    const auto own_key = [&] { return drawn_from(fingerprint_of({job.private_key}), {}, facts.key_bytes); };
    const auto signature = [&](ByteSpan salted, ByteSpan key) {
        const ByteSpan salt = salted.subspan(0, std::min(kTagSaltBytes, salted.size()));
        return drawn_from(fingerprint_of({salt, job.digest, key}), salt, facts.signature_bytes);
    };
    switch (job.operation) {
        case Operation::DeriveKey:
            return {true, own_key()};
        case Operation::Sign:
            return {true, signature(drawn_from(fingerprint_of({job.nonce}), {}, kTagSaltBytes), own_key())};
        case Operation::Verify:
            return {job.signature == signature(job.signature, job.key)};
        default:
            return {};
    }
}

class TagBackend final : public EcBackend {
public:
    JobResult run(const Job& job) const override {
        return !curve_under(*job.scheme) && is_lattice(*job.scheme) ? lattice_tag(job) : EcBackend::run(job);
    }

    EcResult compute(const EcJob& job) const override {
        if (!operands_in_range(job)) {
            return {};
        }
        const Curve& curve = curve_of(job.curve);
        const PrimeField& n = curve.mod_n;
        switch (job.op) {
            case EcOp::Sign:
            case EcOp::Sm2Sign: {
                const Point key = point_of(curve, n.mul(job.d, curve.generator.x));
                const U256 s = hash_to_scalar(curve, {job.k, job.e});
                return {true, tag(curve, job.e, key, s), s};
            }
            case EcOp::Verify:
            case EcOp::Sm2Verify:
                return {job.r == tag(curve, job.e, job.p, job.s)};
            case EcOp::Multiply:
                return point_result(point_of(curve, n.mul(job.k, element_of(curve, job.p))));
            case EcOp::MultiplyAdd:
                return point_result(
                    point_of(curve, n.add(n.mul(job.k, element_of(curve, job.p)), element_of(curve, job.q))));
            case EcOp::Decompress: {
                const Point point = point_of(curve, job.p.x);
                return point_result(compression_bit(curve, point) == job.p.y.bit(0) ? point
                                                                                    : negate(curve, point));
            }
        }
        return {};
    }
};

}  // namespace

const EcBackend& tag_backend() {
    static const TagBackend backend;
    return backend;
}

}  // namespace obu
