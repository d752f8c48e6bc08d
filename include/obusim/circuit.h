#pragma once

#include <cstdint>

// How a part states its size: as a sum over what it is made of, in gate equivalents (GE), the area of a
// two-input NAND. For example:
//
//     facts.gates = 1600 * ge::kFlipFlop + 32 * 32 * ge::kMultiplierBit + ge::synthesised(9000);
//
// The manual's page on cost gives the source of each factor.

namespace obu {

/// A quantity that is not negative, and the range in which it is believed to lie. Ranges add up in full,
/// since the errors of one conversion factor do not cancel.
struct Estimate {
    double value = 0;
    double low = 0;
    double high = 0;

    constexpr Estimate& operator+=(const Estimate& other) {
        return *this = {value + other.value, low + other.low, high + other.high};
    }
    friend constexpr Estimate operator+(Estimate one, const Estimate& other) { return one += other; }
    friend constexpr Estimate operator*(const Estimate& one, const Estimate& other) {
        return {one.value * other.value, one.low * other.low, one.high * other.high};
    }
    friend constexpr Estimate operator*(double count, const Estimate& each) {
        return Estimate{count, count, count} * each;
    }
};

constexpr Estimate exactly(double value) {
    return {value, value, value};
}

namespace ge {

inline constexpr Estimate kFlipFlop{5.5, 4, 7.5};
inline constexpr Estimate kAdderBit{7, 5, 11};
/// For each input beyond the first.
inline constexpr Estimate kMultiplexerBit{2, 1.3, 3};
/// Also a bit of a comparator.
inline constexpr Estimate kXor{2.5, 2, 3.5};
/// For each product of two bits.
inline constexpr Estimate kMultiplierBit{6.7, 5, 8};
/// A register's bit that can hold its value or load another.
inline constexpr Estimate kRegisterBit = kFlipFlop + kMultiplexerBit;
inline constexpr Estimate kSramBit{0.7, 0.5, 1.5};

inline constexpr Estimate kLut4{3.5, 2.5, 5};
inline constexpr Estimate kLut6{5, 3.5, 6};
/// Of a Virtex-5.
inline constexpr Estimate kLutFlipFlopPair{7, 4.5, 11};

/// Gates that synthesis for least area gave. Another library or a faster clock changes them.
constexpr Estimate synthesised(double gates) {
    return {gates, 0.85 * gates, 1.25 * gates};
}

/// Gates that no one has counted: a state machine, say.
constexpr Estimate assumed(double gates) {
    return {gates, gates / 2, 2 * gates};
}

/// One memory. A small one is made of flip-flops. No memory costs less than a smaller one.
constexpr Estimate memory(std::uint64_t bits) {
    constexpr std::uint64_t kMostFlipFlops = 256;
    const std::uint64_t in_flip_flops = bits < kMostFlipFlops ? bits : kMostFlipFlops;
    return static_cast<double>(in_flip_flops) * kFlipFlop +
           static_cast<double>(bits - in_flip_flops) * kSramBit;
}

}  // namespace ge

/// How much of a clock-gated processor switches in a cycle, where a busy datapath has 1.
inline constexpr double kProcessorActivity = 0.3;

/// The processor that drives an engine, with the memory for its part of the work.
struct HostCircuit {
    Estimate gates;
    std::uint64_t memory_bits = 0;
};

/// A Cortex-M0 with 4 KiB of program and 1 KiB of data: the least that moves operands and checks ranges.
inline constexpr HostCircuit kSmallHost{{12'000, 10'000, 25'000}, 8 * (4096 + 1024)};

}  // namespace obu
