#pragma once

#include <gmpxx.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/curve.h"
#include "obusim/time.h"

// The small language in which a description says how to drive a core.

namespace obu::rtl {

enum class Operand : std::uint8_t { Digest, E, D, K, R, S, U1, U2, Qx, Qy, Ax, Ay, Parity };
inline constexpr std::array<std::string_view, 13> kOperandNames{
    "digest", "e", "d", "k", "r", "s", "u1", "u2", "qx", "qy", "ax", "ay", "parity"};

enum class Result : std::uint8_t { Ok, X, Y, Z, R, S };
inline constexpr std::array<std::string_view, 6> kResultNames{"ok", "x", "y", "z", "r", "s"};

inline constexpr std::size_t kMaxSteps = 10'000;
/// Of a number in a description, and of a place.
inline constexpr unsigned kMaxBits = 4096;

struct Slice {
    unsigned low = 0;
    unsigned bits = 0;
};

/// One word on the bus, or several. What it leaves open, the bus or the value decides.
struct Register {
    std::uint64_t address = 0;
    std::optional<unsigned> words;
    std::optional<bool> is_high_first;
    std::optional<std::uint64_t> address_step;
};

/// A register, or else a port of the top module.
struct Place {
    std::string name;
    std::optional<Register> on_bus;
    std::optional<Slice> slice;
};

/// Some bits of an operand, or else a number.
struct Value {
    std::optional<Operand> operand;
    mpz_class number;
    Slice slice;
};

struct Condition {
    Place place;
    bool wants_equal = true;
    mpz_class number;
};

struct Step {
    enum class Kind : std::uint8_t { Write, Pulse, Poll, Wait, Read, Reset };

    Kind kind = Kind::Wait;
    /// For messages: `core.toml:12: "pulse start"`.
    std::string origin;
    Place place;
    Value value;
    /// Of a poll, or of reading `ok`. One that holds is enough.
    std::vector<Condition> conditions;
    Result result = Result::Ok;
    Slice result_slice;
    bool reverses_bytes = false;
    Cycles cycles = 0;
};

/// What the names in a list of steps can mean.
struct Vocabulary {
    const Curve& curve;
    const std::map<std::string, mpz_class>& constants;
    const std::map<std::string, Register>& registers;
    std::vector<Operand> operands;
    std::vector<Result> results;
};

/// Appends the steps of one line, with any loop unrolled. Throws InputError, which begins with `where`.
void parse_steps(std::string_view line, const std::string& where, const Vocabulary& words,
                 std::vector<Step>& steps);

/// Decimal, or after 0x or 0b, with any underscores.
std::optional<mpz_class> parse_number(std::string_view text);
/// The name of an operand or of a curve's parameter.
bool is_reserved(std::string_view name);

mpz_class to_integer(const U256& number);
/// 1 for zero.
unsigned bit_length(const mpz_class& number);

}  // namespace obu::rtl
