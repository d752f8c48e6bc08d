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

class TagBackend final : public EcBackend {
public:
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
