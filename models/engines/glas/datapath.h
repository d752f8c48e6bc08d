#pragma once

#include <array>
#include <utility>

#include "models/engines/glas/schedule.h"
#include "obusim/ec_job.h"

namespace obu::glas {

/// How long a division takes: as the binary divider needs, or 1.5 or 2 cycles for each bit of the modulus.
enum class Divider { DataDependent, FixedAverage, FixedWorstCase };

Cycles division_cycles(Divider divider, const PrimeField& field, unsigned passes);

/// The comparators refuse an operand out of range at once.
inline constexpr Cycles kRefusalCycles = 1;

/// The ECDSA unit's two state machines over its ALU. Every call adds to cycles().
class Datapath {
public:
    Datapath(const Curve& curve, Divider divider) : curve_(curve), divider_(divider) {}

    EcResult run(const EcJob& job);

    Point add(const Point& p, const Point& q);
    Point twice(const Point& p);
    /// (p + q, 2·q), with both schedules on the ALU at once. The points differ and are finite.
    std::pair<Point, Point> ladder_step(const Point& p, const Point& q);
    /// k·p by the Montgomery ladder.
    Point multiply(const U256& k, const Point& p);
    /// u1·G + u2·q by Shamir's trick.
    Point double_multiply(const U256& u1, const U256& u2, const Point& q);

    Cycles cycles() const { return cycles_; }

private:
    using Registers = std::array<U256, kRegisterCount>;

    Registers load(const Point& p, const Point& q = {}) const;
    /// The values alone.
    Task compute(const Schedule& schedule, const PrimeField& field, Registers& registers) const;
    /// The values and the time, with the ALU to itself.
    Registers perform(const Schedule& schedule, const PrimeField& field, Registers registers);

    bool accepts(const Point& p);
    EcResult sign(const EcJob& job);
    EcResult verify(const EcJob& job);
    EcResult decompress(const Point& compressed);

    const Curve& curve_;
    Divider divider_;
    Cycles cycles_ = 0;
};

}  // namespace obu::glas
