#pragma once

#include <vector>

#include "obusim/curve.h"

namespace obu {

/// Multiples of one point of a prime curve, so many that any other takes additions alone: one for each window
/// of the scalar. Its time depends on the data.
class MultiplesTable {
public:
    /// `point` must lie on the curve, whose order must be prime.
    MultiplesTable(const Curve& curve, const Point& point, unsigned window_bits);

    /// Whether the x of u1·P + u2·Q is r modulo the order, for the tables of P and Q.
    static bool sum_has_x(const MultiplesTable& p, const U256& u1, const MultiplesTable& q, const U256& u2,
                          const U256& r);

private:
    struct Sum;

    void add_multiple(const U256& k, Sum& sum) const;

    const Curve& curve_;
    unsigned window_bits_;
    /// For each window, 1 to 2^(window_bits - 1) times its weight: affine, and in Montgomery's form.
    std::vector<Point> points_;
};

}  // namespace obu
