#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace obu::huang {

inline constexpr std::size_t kInstructionWords = 1024;

enum Register : std::uint8_t { T0, X1, Y1, Z1, X2, Y2, Z2, X3, Y3, Z3, T1, T2, T3, T4, T5, T6 };
inline constexpr std::array<std::string_view, 16> kRegisterNames{
    "t0", "x1", "y1", "z1", "x2", "y2", "z2", "x3", "y3", "z3", "t1", "t2", "t3", "t4", "t5", "t6"};

/// Numbered as in the words of the paper's Table V. Its Table II disagrees, and does not compute.
enum class Opcode : std::uint8_t {
    Nop = 0x0,
    MulP = 0x2,     ///< rs1·p mod 2^258
    Cor = 0x3,      ///< (rs1 - rs2) mod 2^258, less p up to twice
    MulHigh = 0x4,  ///< rs1·rs2 >> 254
    MulLow = 0x6,   ///< rs1·rs2 mod 2^258
    MulU = 0x7,     ///< rs1·u >> 258
    Sys = 0x8,
    Branch = 0x9,
    Add = 0xA,
    Sub = 0xB,
};

/// The rd field of a sys instruction. The paper shows only Finish.
enum class SysCall : std::uint8_t { Finish, Fail, SetA, SetHalf, SetZero, SetOrder, SetField };

/// The rd field of a branch. The paper names no condition.
enum class Condition : std::uint8_t { Always, Equal, NotEqual, Less, NotLess };

struct Instruction {
    std::uint8_t rs1 = 0;
    std::uint8_t rs2 = 0;
    Opcode opcode = Opcode::Nop;
    /// The paper's nop is 000a.
    std::uint8_t rd = 0xA;

    static constexpr Instruction decode(std::uint32_t bits) {
        const auto field = [bits](unsigned shift) { return static_cast<std::uint8_t>((bits >> shift) & 15); };
        return {field(12), field(8), static_cast<Opcode>(field(4)), field(0)};
    }
    constexpr std::uint32_t encode() const {
        return std::uint32_t{rs1} << 12 | std::uint32_t{rs2} << 8 | static_cast<std::uint32_t>(opcode) << 4 |
               rd;
    }
    constexpr bool uses_multiplier() const {
        return opcode == Opcode::MulHigh || opcode == Opcode::MulLow || opcode == Opcode::MulU ||
               opcode == Opcode::MulP;
    }
};

/// What issues in one cycle. A branch takes the multiplier's half of the word for its target.
struct Word {
    Instruction multiplier;
    Instruction other;
    std::uint16_t target = 0;

    static constexpr Word decode(std::uint32_t bits) {
        const Instruction lower = Instruction::decode(bits);
        if (lower.opcode == Opcode::Branch) {
            return {{}, lower, static_cast<std::uint16_t>(bits >> 16)};
        }
        return {Instruction::decode(bits >> 16), lower};
    }
    constexpr std::uint32_t encode() const {
        return (is_branch() ? target : multiplier.encode()) << 16 | other.encode();
    }
    constexpr bool is_branch() const { return other.opcode == Opcode::Branch; }
    constexpr bool ends_program() const {
        return other.opcode == Opcode::Sys && other.rd <= static_cast<std::uint8_t>(SysCall::Fail);
    }
};

}  // namespace obu::huang
