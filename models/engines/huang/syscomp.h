#pragma once

#include <initializer_list>
#include <vector>

#include "models/engines/huang/firmware.h"
#include "models/engines/huang/processor.h"

namespace obu::huang {

/// The data matrix loads a program's inputs in one cycle and takes its outputs in another.
inline constexpr Cycles kCallCycles = 2;
inline constexpr unsigned kWindowBits = 4;

/// X3, Y3 and Z3: a Jacobian point, which is infinity if z = 0, or a program's other results.
struct Outputs {
    Value x{};
    Value y{};
    Value z{};
};
using Jacobian = Outputs;

inline Jacobian to_jacobian(const Point& point) {
    return {to_value(point.x), to_value(point.y), {1}};
}

/// P, 2P, ..., 15P.
using Table = std::array<Jacobian, (1U << kWindowBits) - 1>;

struct Term {
    const U256& scalar;
    const Table& table;
};

struct Tally {
    std::uint64_t calls = 0;
    Cycles cycles = 0;
};

/// The paper's Syscomp for one job: it starts programs on the processor, walks the scalars' windows and
/// drives the iteration unit.
class Syscomp {
public:
    Syscomp(const Firmware& firmware, const Parameters& parameters);

    /// The inputs go to X1, Y1, Z1, X2, and so on.
    Outputs call(Routine routine, std::initializer_list<Value> inputs);
    Jacobian add(const Jacobian& p, const Jacobian& q);
    /// `known` is 2P, 3P and so on, as far as they need not be worked out.
    Table build_table(const Point& point, const std::vector<Jacobian>& known = {});
    /// PM for one term, and DPM for two, which share their doublings.
    Jacobian multiply(std::initializer_list<Term> terms);
    Value power(const Value& base, const U256& exponent);

    /// The iteration unit works beside the processor until inverse() waits for it.
    void start_inversion(const Value& value, const Modulus& modulus);
    Value inverse();

    Cycles cycles() const { return cycles_; }
    /// A program has ended with "fail".
    bool has_failed() const { return has_failed_; }
    const Tally& tally(Routine routine) const { return tallies_[static_cast<std::size_t>(routine)]; }

private:
    const Firmware& firmware_;
    const Parameters& parameters_;
    std::array<const Program*, kRoutineNames.size()> vectors_{};
    std::array<Tally, kRoutineNames.size()> tallies_{};
    Registers registers_{};
    Value inverse_{};
    Cycles inverse_ready_at_ = 0;
    Cycles cycles_ = 0;
    bool has_failed_ = false;
};

}  // namespace obu::huang
