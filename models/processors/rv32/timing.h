#pragma once

// The cycles of lowRISC's Ibex in its "small" configuration: two stages, the three-cycle multiplier and no
// adder for branch targets, on memories that answer in the next cycle.

namespace obu::rv32::timing {

inline constexpr unsigned kPlain = 1;
/// The request, and the response.
inline constexpr unsigned kAccess = 2;
/// An access that crosses a word's edge makes a second request.
inline constexpr unsigned kSplitAccess = 1;
inline constexpr unsigned kMultiply = 3;
inline constexpr unsigned kMultiplyHigh = 4;
inline constexpr unsigned kDivide = 37;
inline constexpr unsigned kDivideByZero = 2;
/// The target is fetched in the second cycle.
inline constexpr unsigned kJump = 2;
/// The one adder compares, then makes the target, which is then fetched.
inline constexpr unsigned kTakenBranch = 3;
/// A target that crosses a word's edge needs a second fetch.
inline constexpr unsigned kSplitFetch = 1;
/// Decode, flush and fetch: for an exception, mret, and a write that may enable an interrupt.
inline constexpr unsigned kFlush = 3;
/// The decode stage runs empty, the vector is requested, and it is fetched.
inline constexpr unsigned kInterruptEntry = 3;
/// From wfi to the first clock edge at which a request wakes the core.
inline constexpr unsigned kFallAsleep = 4;
inline constexpr unsigned kWakeUp = 1;

}  // namespace obu::rv32::timing
