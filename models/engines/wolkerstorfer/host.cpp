#include "models/engines/wolkerstorfer/host.h"

#include "models/lib/crypto/signature_math.h"

namespace obu::wolkerstorfer {
namespace {

constexpr U256 kOne = U256::of(1);
/// It makes no difference to a product's value.
constexpr unsigned kSoftwareDigitBits = 32;

using OperandBytes = std::array<std::uint8_t, kPaddedBits / 8>;

}  // namespace

Host::Host(unsigned digit_bits) : card_(digit_bits) {
    write(A, curve_.a);
    write(B, curve_.b);
    write(One, kOne);
    set_up_cycles_ = card_.cycles();
    work_ = {};
}

void Host::command(std::uint8_t byte) {
    ++work_.link_accesses;
    card_.command(byte);
}

void Host::write(Register address, const U256& value) {
    OperandBytes bytes;
    value.to_bytes(bytes.data(), bytes.size());
    for (const std::uint8_t byte : bytes) {
        ++work_.link_accesses;
        card_.shift(byte);
    }
    command(static_cast<std::uint8_t>(kWrite) | address);
}

U256 Host::read(Register address) {
    command(static_cast<std::uint8_t>(kRead) | address);
    OperandBytes bytes;
    for (std::uint8_t& byte : bytes) {
        ++work_.link_accesses;
        byte = card_.shift(0);
    }
    return U256::from_bytes(bytes);
}

Point Host::compute(Command operation, const Point& p) {
    write(Px, p.x);
    write(Py, p.y);
    command(operation);
    // The host polls while the card works. Only the read that finds it done adds time.
    ++work_.link_accesses;
    return {read(X), read(Y)};
}

Point Host::multiply(const U256& k, const Point& p) {
    // The cofactor is 2. The one point of that order doubles to infinity, which the microprogram cannot add
    // to.
    if (p.x.is_zero()) {
        return k.bit(0) ? p : Point{};
    }
    write(K, k);
    return compute(kMult, p);
}

Point Host::multiply_add(const U256& k, const Point& p, const Point& q) {
    const Point product = multiply(k, p);
    if (product.is_infinity() || q.is_infinity()) {
        return product.is_infinity() ? q : product;
    }
    if (product.x == q.x) {
        return product.y == q.y ? multiply(U256::of(2), q) : Point{};
    }
    if (p.x.is_zero()) {
        // The card has not made this product, so does not hold it.
        write(X, product.x);
        write(Y, product.y);
    }
    return compute(kAdd, q);
}

U256 Host::times(const U256& a, const U256& b) {
    ++work_.multiplications;
    return wolkerstorfer::multiply(a, b, kSoftwareDigitBits).value;
}

U256 Host::squared(const U256& a) {
    ++work_.multiplications;
    return square(a);
}

U256 Host::inverse(const U256& a) {
    ++work_.inversions;
    U256 power = a;
    U256 product = kOne;
    for (unsigned i = 1; i < kFieldBits; ++i) {
        power = square(power);
        product = wolkerstorfer::multiply(product, power, kSoftwareDigitBits).value;
    }
    return product;
}

bool Host::accepts(const Point& p) {
    return times(p.y, p.y ^ p.x) == (times(squared(p.x), p.x ^ curve_.a) ^ curve_.b);
}

EcResult Host::sign(const EcJob& job) {
    // 1/k, d·r, and their product.
    ++work_.inversions;
    work_.multiplications += 2;
    return signature_from(job, multiply(job.k, curve_.generator).x);
}

EcResult Host::verify(const EcJob& job) {
    // 1/s, and its products with e and r.
    ++work_.inversions;
    work_.multiplications += 2;
    const auto [u1, u2] = verification_scalars(job);
    const Point sum = multiply_add(u2, job.p, u1.is_zero() ? Point{} : multiply(u1, curve_.generator));
    return sum.is_infinity() ? EcResult{} : verdict_from(job, sum.x);
}

/// SEC 1, 2.3.4: y = x·z, where z² + z = x + a + b/x².
EcResult Host::decompress(const Point& compressed) {
    const U256& x = compressed.x;
    if (x.is_zero()) {
        U256 root = curve_.b;
        for (unsigned i = 1; i < kFieldBits; ++i) {
            root = squared(root);
        }
        return point_result({x, root});
    }
    const U256 beta = x ^ curve_.a ^ times(curve_.b, inverse(squared(x)));
    U256 half_trace = beta;
    for (unsigned i = 0; i < kFieldBits / 2; ++i) {
        half_trace = squared(squared(half_trace)) ^ beta;
    }
    if ((squared(half_trace) ^ half_trace) != beta) {
        return {};
    }
    return point_result(
        {x, times(x, half_trace.bit(0) == compressed.y.bit(0) ? half_trace : half_trace ^ kOne)});
}

EcResult Host::run(const EcJob& job) {
    if (!operands_in_range(job)) {
        return {};
    }
    switch (job.op) {
        case EcOp::Sign:
            return sign(job);
        case EcOp::Verify:
            return accepts(job.p) ? verify(job) : EcResult{};
        case EcOp::Multiply:
            return accepts(job.p) ? point_result(multiply(job.k, job.p)) : EcResult{};
        case EcOp::MultiplyAdd:
            return accepts(job.p) && accepts(job.q) ? point_result(multiply_add(job.k, job.p, job.q))
                                                    : EcResult{};
        case EcOp::Decompress:
            return decompress(job.p);
        case EcOp::Sm2Sign:
        case EcOp::Sm2Verify:
            break;
    }
    return {};
}

}  // namespace obu::wolkerstorfer
