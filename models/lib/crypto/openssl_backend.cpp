#include <openssl/err.h>

#include "models/lib/crypto/openssl_handles.h"
#include "models/lib/crypto/signature_math.h"
#include "obusim/ec_job.h"

namespace obu {
namespace {

using namespace openssl;

/// One thread's objects for one curve, kept from job to job.
class Workspace {
public:
    explicit Workspace(CurveId id) : curve_(curve_of(id)), group_(group_of(id)) {}

    EcResult compute(const EcJob& job) {
        switch (job.op) {
            case EcOp::Sign:
            case EcOp::Sm2Sign:
                multiply_generator(job.k);
                return signature_from(job, result_x());
            case EcOp::Verify:
            case EcOp::Sm2Verify:
                return verify(job);
            case EcOp::Multiply:
                return multiply(job.k, job.p) ? result_point() : EcResult{};
            case EcOp::MultiplyAdd:
                return multiply(job.k, job.p) && add(job.q) ? result_point() : EcResult{};
            case EcOp::Decompress:
                return decompress(job.p) ? result_point() : EcResult{};
        }
        return {};
    }

private:
    /// For calls that refuse a point off the curve.
    static bool accepted(int status) {
        if (status != 1) {
            ERR_clear_error();
        }
        return status == 1;
    }

    bool load_operand(const Point& point) {
        return accepted(EC_POINT_set_affine_coordinates(group_, operand_.get(), assign(a_.get(), point.x),
                                                        assign(b_.get(), point.y), context_.get()));
    }

    void multiply_generator(const U256& k) {
        require(EC_POINT_mul(group_, result_.get(), assign(a_.get(), k), nullptr, nullptr, context_.get()) ==
                1);
    }

    bool multiply(const U256& k, const Point& point) {
        if (point == curve_.generator) {
            multiply_generator(k);
            return true;
        }
        if (!load_operand(point)) {
            return false;
        }
        require(EC_POINT_mul(group_, result_.get(), nullptr, operand_.get(), assign(a_.get(), k),
                             context_.get()) == 1);
        return true;
    }

    bool add(const Point& point) {
        if (!load_operand(point)) {
            return false;
        }
        require(EC_POINT_add(group_, result_.get(), result_.get(), operand_.get(), context_.get()) == 1);
        return true;
    }

    bool decompress(const Point& point) {
        return accepted(EC_POINT_set_compressed_coordinates(group_, result_.get(), assign(a_.get(), point.x),
                                                            point.y.bit(0) ? 1 : 0, context_.get()));
    }

    EcResult verify(const EcJob& job) {
        if (!load_operand(job.p)) {
            return {};
        }
        const auto [u1, u2] = verification_scalars(job);
        require(EC_POINT_mul(group_, result_.get(), assign(a_.get(), u1), operand_.get(),
                             assign(b_.get(), u2), context_.get()) == 1);
        return result_is_infinity() ? EcResult{} : verdict_from(job, result_x());
    }

    bool result_is_infinity() const { return EC_POINT_is_at_infinity(group_, result_.get()) == 1; }

    U256 result_x() {
        require(EC_POINT_get_affine_coordinates(group_, result_.get(), a_.get(), nullptr, context_.get()) ==
                1);
        return value_of(a_.get());
    }

    EcResult result_point() {
        if (result_is_infinity()) {
            return {};
        }
        require(EC_POINT_get_affine_coordinates(group_, result_.get(), a_.get(), b_.get(), context_.get()) ==
                1);
        return point_result({value_of(a_.get()), value_of(b_.get())});
    }

    const Curve& curve_;
    const EC_GROUP* group_;
    Handle<BN_CTX, BN_CTX_free> context_{required(BN_CTX_new())};
    Number a_{required(BN_new())};
    Number b_{required(BN_new())};
    Handle<EC_POINT, EC_POINT_free> operand_{required(EC_POINT_new(group_))};
    Handle<EC_POINT, EC_POINT_free> result_{required(EC_POINT_new(group_))};
};

class OpensslBackend final : public EcBackend {
public:
    EcResult compute(const EcJob& job) const override {
        if (!operands_in_range(job)) {
            return {};
        }
        thread_local std::array<std::optional<Workspace>, kCurveNames.size()> workspaces;
        auto& workspace = workspaces[static_cast<std::size_t>(job.curve)];
        if (!workspace) {
            workspace.emplace(job.curve);
        }
        return workspace->compute(job);
    }
};

}  // namespace

const EcBackend& openssl_backend() {
    static const OpensslBackend backend;
    return backend;
}

}  // namespace obu
