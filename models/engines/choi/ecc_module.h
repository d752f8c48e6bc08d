#pragma once

#include <array>

#include "models/engines/choi/arithmetic.h"
#include "models/engines/choi/routines.h"

namespace obu::choi {

/// What is wired in for one curve.
struct CurveLogic {
    explicit CurveLogic(const Curve& for_curve)
        : curve(for_curve),
          mod_p(curve, Arithmetic::Modulus::Prime),
          mod_n(curve, Arithmetic::Modulus::Order) {}

    const Curve& curve;
    Arithmetic mod_p;
    Arithmetic mod_n;
};

struct Activity {
    Cycles cycles = 0;
    unsigned inversions = 0;
    /// The inversions' share of `cycles`: the only one that depends on the data.
    Cycles inversion_cycles = 0;
};

/// The ECC module: registers, control logic and arithmetic. One submodule works at a time.
class EccModule {
public:
    explicit EccModule(const CurveLogic& logic);

    U256& operator[](Register name) { return registers_[name]; }

    void run(const Step& step, const Arithmetic& arithmetic);
    /// (X0, Y0) = K·(X1, Y1), for a point on the curve and K in [1, n).
    void multiply_point();
    /// (X0, Y0) = (X0, Y0) + (X1, Y1). Returns false if that is infinity.
    bool add_points();

    const Activity& activity() const { return activity_; }

private:
    void run(const Routine& routine);

    const CurveLogic& logic_;
    std::array<U256, kRegisterCount> registers_{};
    Activity activity_;
};

}  // namespace obu::choi
