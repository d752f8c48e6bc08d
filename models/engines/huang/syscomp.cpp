#include "models/engines/huang/syscomp.h"

#include <algorithm>

namespace obu::huang {

Syscomp::Syscomp(const Firmware& firmware, const Parameters& parameters)
    : firmware_(firmware), parameters_(parameters) {
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
        vectors_[i] = &program_of(firmware, static_cast<Routine>(i));
    }
}

Outputs Syscomp::call(Routine routine, std::initializer_list<Value> inputs) {
    const auto index = static_cast<std::size_t>(routine);
    std::copy(inputs.begin(), inputs.end(), &registers_[X1]);
    const ProgramRun run = run_program(firmware_, *vectors_[index], parameters_, registers_);
    has_failed_ = has_failed_ || !run.succeeded;
    cycles_ += run.cycles + kCallCycles;
    tallies_[index].calls += 1;
    tallies_[index].cycles += run.cycles + kCallCycles;
    return {registers_[X3], registers_[Y3], registers_[Z3]};
}

Jacobian Syscomp::add(const Jacobian& p, const Jacobian& q) {
    if (is_zero(p.z)) {
        return q;
    }
    const Jacobian sum = call(Routine::PointAdd, {p.x, p.y, p.z, q.x, q.y, q.z});
    const bool points_are_equal = is_zero(sum.z) && is_zero(sum.x);
    return points_are_equal ? call(Routine::PointDouble, {q.x, q.y, q.z}) : sum;
}

Table Syscomp::build_table(const Point& point, const std::vector<Jacobian>& known) {
    const Jacobian p = to_jacobian(point);
    Table table{p};
    std::copy(known.begin(), known.end(), table.begin() + 1);
    for (std::size_t i = 1 + known.size(); i < table.size(); ++i) {
        table[i] = i == 1 ? call(Routine::PointDouble, {p.x, p.y, p.z}) : add(table[i - 1], p);
    }
    return table;
}

Jacobian Syscomp::multiply(std::initializer_list<Term> terms) {
    Jacobian q;
    for (unsigned position = 256; position > 0;) {
        position -= kWindowBits;
        if (!is_zero(q.z)) {
            q = call(Routine::PointDoubleX4, {q.x, q.y, q.z});
        }
        for (const Term& term : terms) {
            const auto digit = (term.scalar.limbs[position / 64] >> (position % 64)) % (1U << kWindowBits);
            if (digit != 0) {
                q = add(q, term.table[digit - 1]);
            }
        }
    }
    return q;
}

Value Syscomp::power(const Value& base, const U256& exponent) {
    Value result = base;
    for (unsigned bit = exponent.bit_length() - 1; bit-- > 0;) {
        result = call(exponent.bit(bit) ? Routine::SquareMultiply : Routine::Square, {result, base}).x;
    }
    return result;
}

void Syscomp::start_inversion(const Value& value, const Modulus& modulus) {
    const Inverse result = invert(value, modulus);
    inverse_ = result.value;
    inverse_ready_at_ = cycles_ + result.cycles;
}

Value Syscomp::inverse() {
    cycles_ = std::max(cycles_, inverse_ready_at_);
    return inverse_;
}

}  // namespace obu::huang
