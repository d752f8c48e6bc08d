#include "models/engines/choi/firmware.h"

#include "models/engines/support/square_root.h"
#include "models/lib/crypto/signature_math.h"

namespace obu::choi {
namespace {

/// A write to start it, and the read of the status that finds it done.
constexpr unsigned kCommandWords = 2;

class Firmware {
public:
    explicit Firmware(const CurveLogic& logic) : logic_(logic), module_(logic) {}

    FirmwareRun run(const EcJob& job) {
        host_words_ = range_check_words(logic_, job.op);
        const EcResult result = operands_in_range(job) ? dispatch(job) : EcResult{};
        return {result, module_.activity(), host_words_};
    }

private:
    EcResult dispatch(const EcJob& job) {
        switch (job.op) {
            case EcOp::Sign:
                return sign(job);
            case EcOp::Verify:
                return accepts(job.p) ? verify(job) : EcResult{};
            case EcOp::Multiply:
                if (!accepts(job.p)) {
                    return {};
                }
                multiply(job.k, job.p);
                return point_result(read_point());
            case EcOp::MultiplyAdd:
                if (!accepts(job.p) || !accepts(job.q)) {
                    return {};
                }
                multiply(job.k, job.p);
                return add(job.q) ? point_result(read_point()) : EcResult{};
            case EcOp::Decompress:
                return decompress(job.p);
            case EcOp::Sm2Sign:
            case EcOp::Sm2Verify:
                break;
        }
        return {};
    }

    void pass_over_operand() { host_words_ += logic_.mod_p.words(); }

    void write(Register name, const U256& value) {
        pass_over_operand();
        module_[name] = value;
    }

    U256 read(Register name) {
        pass_over_operand();
        return module_[name];
    }

    bool equal(const U256& a, const U256& b) {
        pass_over_operand();
        return a == b;
    }

    void write_point(const Point& point) {
        write(X1, point.x);
        write(Y1, point.y);
    }

    Point read_point() { return {read(X0), read(Y0)}; }

    /// p is less than 2n, so one subtraction will do.
    U256 read_x_modulo_n() {
        pass_over_operand();
        return logic_.curve.mod_n.reduce(read(X0));
    }

    void command(const Step& step, const Arithmetic& arithmetic) {
        host_words_ += kCommandWords;
        module_.run(step, arithmetic);
    }

    void commands(const Routine& routine, const Arithmetic& arithmetic) {
        for (const Step& step : routine) {
            command(step, arithmetic);
        }
    }

    /// Leaves the product in (X0, Y0).
    void multiply(const U256& k, const Point& point) {
        write_point(point);
        write(K, k);
        host_words_ += kCommandWords;
        module_.multiply_point();
    }

    /// Adds to (X0, Y0). Returns false if the sum is infinity.
    bool add(const Point& point) {
        write_point(point);
        host_words_ += kCommandWords;
        return module_.add_points();
    }

    bool accepts(const Point& point) {
        write_point(point);
        commands(curve_polynomial(), logic_.mod_p);
        commands(curve_check(), logic_.mod_p);
        return read(T0).is_zero();
    }

    EcResult sign(const EcJob& job) {
        multiply(job.k, logic_.curve.generator);
        const U256 r = read_x_modulo_n();
        write(T0, r);
        write(T1, job.d);
        write(T2, job.e);
        commands(signature_equation(), logic_.mod_n);
        const U256 s = read(T0);
        return r.is_zero() || s.is_zero() ? EcResult{} : EcResult{true, r, s};
    }

    EcResult verify(const EcJob& job) {
        write(T0, job.e);
        write(T1, job.r);
        write(T2, job.s);
        commands(verification_equations(), logic_.mod_n);
        const U256 u1 = read(T0);
        const U256 u2 = read(T1);
        if (u1.is_zero()) {
            multiply(u2, job.p);
        } else {
            multiply(u1, logic_.curve.generator);
            const Point first = read_point();
            multiply(u2, job.p);
            if (!add(first)) {
                return {};
            }
        }
        return {equal(read_x_modulo_n(), job.r)};
    }

    EcResult decompress(const Point& compressed) {
        const Arithmetic& mod_p = logic_.mod_p;
        // The root's few variables stay in the registers, in Montgomery form, so a product is one command and
        // one conversion ends it all. square_root() deals in plain residues, so here the conversion comes
        // first.
        const auto mul = [&](const U256& a, const U256& b) {
            module_[T1] = mod_p.montgomery_form(a);
            module_[T2] = b;
            command({T1, Op::Mul, T1, T2}, mod_p);
            return module_[T1];
        };
        write(X1, compressed.x);
        commands(curve_polynomial(), mod_p);
        command({T0, Op::Mul, T0, One}, mod_p);
        const U256 root = square_root(logic_.curve, module_[T0], mul);
        mul(root, root);
        command({T0, Op::Sub, T0, T1}, mod_p);
        if (!read(T0).is_zero()) {
            return {};
        }
        module_[Y0] = root;
        command({Y1, Op::Sub, T0, Y0}, mod_p);
        return point_result({compressed.x, read(root.bit(0) == compressed.y.bit(0) ? Y0 : Y1)});
    }

    const CurveLogic& logic_;
    EccModule module_;
    std::uint64_t host_words_ = 0;
};

}  // namespace

std::uint64_t range_check_words(const CurveLogic& logic, EcOp op) {
    const unsigned operands = op == EcOp::Sign          ? 2
                              : op == EcOp::Verify      ? 4
                              : op == EcOp::Multiply    ? 3
                              : op == EcOp::MultiplyAdd ? 5
                                                        : 1;
    return operands * logic.mod_p.words();
}

FirmwareRun run_firmware(const CurveLogic& logic, const EcJob& job) {
    return Firmware(logic).run(job);
}

}  // namespace obu::choi
