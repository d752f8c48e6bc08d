#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace obu::wolkerstorfer {

inline constexpr std::size_t kRegisterCount = 16;
inline constexpr std::size_t kRomWords = 128;
inline constexpr std::size_t kRomWordBits = 10;

/// The curve's a and b, the constant 1, the affine point P, the scalar, the point Q in López-Dahab
/// coordinates (x = X/Z, y = Y/Z²), and two temporaries.
enum Register : std::uint8_t { A, B, One, Px, Py, K, X, Y, Z, T1, T2 };

/// With C the accumulator and r the addressed register.
enum class Operation : std::uint8_t {
    Load,      ///< C = r
    Store,     ///< r = C: hold, with the write bit set
    Add,       ///< C = C + r
    Square,    ///< C = C²
    Multiply,  ///< C = C·r
};

struct MicroWord {
    Operation operation;
    Register address = A;
};

using Routine = std::vector<MicroWord>;

struct Microprogram {
    /// Q = P.
    Routine copy_point;
    /// Z = 1, which makes Q of the affine point in X and Y.
    Routine lift_point;
    /// Q = 2·Q.
    Routine doubling;
    /// Q = Q + P, for Q other than P and -P.
    Routine addition;
    /// T1 = 1.
    Routine inversion_start;
    /// Z = Z² and T1 = T1·Z. After 190 of these, T1 and C hold the inverse of the first Z.
    Routine inversion_step;
    /// X and Y become affine, with 1/Z in T1 and C.
    Routine to_affine;
};

const Microprogram& microprogram();

}  // namespace obu::wolkerstorfer
