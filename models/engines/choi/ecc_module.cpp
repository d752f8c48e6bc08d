#include "models/engines/choi/ecc_module.h"

namespace obu::choi {

EccModule::EccModule(const CurveLogic& logic) : logic_(logic) {
    registers_[A] = logic.mod_p.montgomery_form(logic.curve.a);
    registers_[B] = logic.mod_p.montgomery_form(logic.curve.b);
    registers_[One] = U256::of(1);
    registers_[RSquared] = logic.mod_p.r_squared();
}

void EccModule::run(const Step& step, const Arithmetic& arithmetic) {
    const U256& left = registers_[step.left];
    const U256& right = registers_[step.right];
    TimedValue result;
    switch (step.op) {
        case Op::Add:
            result = arithmetic.add(left, right);
            break;
        case Op::Sub:
            result = arithmetic.subtract(left, right);
            break;
        case Op::Mul:
            result = arithmetic.multiply(left, right);
            break;
        case Op::Invert:
            result = arithmetic.invert(left);
            ++activity_.inversions;
            activity_.inversion_cycles += result.cycles;
            break;
        case Op::Copy:
            result.value = left;
            break;
    }
    registers_[step.result] = result.value;
    activity_.cycles += result.cycles;
}

void EccModule::run(const Routine& routine) {
    for (const Step& step : routine) {
        run(step, logic_.mod_p);
    }
}

void EccModule::multiply_point() {
    const U256& k = registers_[K];
    run(multiplication_start());
    // The order is prime and k is below it, so no step meets infinity or two points with one x.
    for (unsigned i = k.bit_length() - 1; i-- > 0;) {
        run(point_doubling());
        if (k.bit(i)) {
            run(point_addition());
        }
    }
    run(point_finish());
}

bool EccModule::add_points() {
    const bool same_x = registers_[X0] == registers_[X1];
    if (same_x && registers_[Y0] != registers_[Y1]) {
        return false;
    }
    run(addition_start());
    run(same_x ? point_doubling() : point_addition());
    run(point_finish());
    return true;
}

}  // namespace obu::choi
