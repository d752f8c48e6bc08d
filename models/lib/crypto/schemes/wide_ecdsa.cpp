// ECDSA on 384-bit curves, on OpenSSL's numbers.

#include <openssl/err.h>
#include <openssl/obj_mac.h>

#include <mutex>

#include "models/lib/crypto/openssl_handles.h"
#include "models/lib/crypto/schemes/ecdsa.h"

namespace obu {
namespace {

using namespace openssl;

constexpr std::size_t kWideBytes = 48;

/// The arithmetic of one job.
class WideJob {
public:
    explicit WideJob(const EC_GROUP* group) : group_(group), order_(EC_GROUP_get0_order(group)) {}

    bool is_scalar(const Number& value) const {
        return BN_is_zero(value.get()) == 0 && BN_cmp(value.get(), order_) < 0;
    }

    static Number number(ByteSpan bytes = {}) {
        return Number(required(BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr)));
    }

    Number reduced(const Number& value) { return modular<BN_mod_add>(value, number()); }

    static Blob bytes_of(const Number& first, const Number& second) {
        Blob blob(2 * kWideBytes);
        require(BN_bn2binpad(first.get(), blob.data(), kWideBytes) > 0 &&
                BN_bn2binpad(second.get(), blob.data() + kWideBytes, kWideBytes) > 0);
        return blob;
    }

    JobResult sign(const Job& job) {
        const Number d = number(job.private_key), k = number(job.nonce);
        if (!is_scalar(d) || !is_scalar(k) || !multiply(k, nullptr, {})) {
            return {};
        }
        const Number r = reduced(x_);
        const Number s = modular<BN_mod_mul>(
            inverse(k), modular<BN_mod_add>(number(job.digest), modular<BN_mod_mul>(r, d)));
        return is_scalar(r) && is_scalar(s) ? JobResult{true, bytes_of(r, s)} : JobResult{};
    }

    JobResult verify(const Job& job) {
        const ByteSpan signature = job.signature;
        const Number r = reduced(number(signature.subspan(0, kWideBytes))),
                     s = number(signature.subspan(kWideBytes));
        const CurvePoint key = point(POINT_CONVERSION_UNCOMPRESSED, job.key);
        if (!key || !is_scalar(r) || !is_scalar(s)) {
            return {};
        }
        const Number w = inverse(s);
        return {multiply(modular<BN_mod_mul>(number(job.digest), w), key.get(), modular<BN_mod_mul>(r, w)) &&
                BN_cmp(reduced(x_).get(), r.get()) == 0};
    }

    JobResult unpack(ByteSpan packed) {
        const CurvePoint key =
            point(POINT_CONVERSION_COMPRESSED | (packed[kWideBytes] & 1), packed.subspan(0, kWideBytes));
        return key && take_coordinates(key) ? JobResult{true, bytes_of(x_, y_)} : JobResult{};
    }

    JobResult derive(ByteSpan private_key) {
        const Number d = number(private_key);
        return is_scalar(d) && multiply(d, nullptr, {}) ? JobResult{true, bytes_of(x_, y_)} : JobResult{};
    }

private:
    using CurvePoint = Handle<EC_POINT, EC_POINT_free>;

    template <auto Function>
    Number modular(const Number& a, const Number& b) {
        Number result = number();
        require(Function(result.get(), a.get(), b.get(), order_, context_.get()) == 1);
        return result;
    }

    Number inverse(const Number& value) {
        return Number(required(BN_mod_inverse(nullptr, value.get(), order_, context_.get())));
    }

    /// From SEC 1's form. Null if it is not on the curve.
    CurvePoint point(int form, ByteSpan coordinates) {
        const Blob encoded(std::array{static_cast<std::uint8_t>(form)}, coordinates);
        CurvePoint result(required(EC_POINT_new(group_)));
        if (EC_POINT_oct2point(group_, result.get(), encoded.data(), encoded.size(), context_.get()) != 1) {
            ERR_clear_error();
            result.reset();
        }
        return result;
    }

    /// u1·G + u2·q into x_ and y_. False for infinity.
    bool multiply(const Number& u1, const EC_POINT* q, const Number& u2) {
        const CurvePoint sum(required(EC_POINT_new(group_)));
        require(EC_POINT_mul(group_, sum.get(), u1.get(), q, u2.get(), context_.get()) == 1);
        return take_coordinates(sum);
    }

    bool take_coordinates(const CurvePoint& from) {
        return EC_POINT_is_at_infinity(group_, from.get()) == 0 &&
               EC_POINT_get_affine_coordinates(group_, from.get(), x_.get(), y_.get(), context_.get()) == 1;
    }

    const EC_GROUP* group_;
    const BIGNUM* order_;
    Handle<BN_CTX, BN_CTX_free> context_{required(BN_CTX_new())};
    Number x_ = number();
    Number y_ = number();
};

class WideEcdsa final : public Ecdsa {
public:
    WideEcdsa(std::string_view curve, int nid, std::uint8_t alternative)
        : Ecdsa({curve, 8 * kWideBytes, kSha384, alternative, 1}), nid_(nid) {}

    JobResult compute(const Job& job) const override {
        WideJob arithmetic(group());
        switch (job.operation) {
            case Operation::Sign:
                return arithmetic.sign(job);
            case Operation::Verify:
                return arithmetic.verify(job);
            case Operation::UnpackKey:
                return arithmetic.unpack(job.key);
            case Operation::DeriveKey:
                return arithmetic.derive(job.private_key);
            default:
                return {};
        }
    }

    bool is_secret(ByteSpan bits) const override { return WideJob(group()).is_scalar(WideJob::number(bits)); }

    Blob nonce_seed(ByteSpan private_key, ByteSpan digest) const override {
        return WideJob::bytes_of(WideJob::number(private_key),
                                 WideJob(group()).reduced(WideJob::number(digest)));
    }

private:
    const EC_GROUP* group() const {
        std::call_once(loaded_, [this] { group_.reset(required(EC_GROUP_new_by_curve_name(nid_))); });
        return group_.get();
    }

    int nid_;
    mutable std::once_flag loaded_;
    mutable Handle<EC_GROUP, EC_GROUP_free> group_;
};

}  // namespace

std::vector<const Scheme*> wide_ecdsa() {
    static const WideEcdsa nist("p384", NID_secp384r1, 3);
    static const WideEcdsa brainpool("brainpoolp384r1", NID_brainpoolP384r1, 2);
    return {&nist, &brainpool};
}

}  // namespace obu
