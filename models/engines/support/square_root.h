#pragma once

#include <functional>

#include "obusim/curve.h"

namespace obu {

using FieldMultiplier = std::function<U256(const U256&, const U256&)>;

/// A square root modulo a prime curve's p, if `value` has one: the caller squares the result to find out.
/// It takes only multiplications, and the same number for every value. If p is 3 modulo 4 it is the power
/// (p + 1)/4 by square and multiply; otherwise it is Tonelli and Shanks's method, with a stored root of
/// unity.
U256 square_root(const Curve& curve, const U256& value, const FieldMultiplier& mul);

}  // namespace obu
