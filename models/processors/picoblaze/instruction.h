#pragma once

#include <cstdint>

namespace obu {

/// A KCPSM6 word, taken apart once so that the core's loop has nothing left to decode.
struct Instruction {
    enum class Kind : std::uint8_t {
        Load,
        Star,
        And,
        Or,
        Xor,
        Test,
        TestCarry,
        Add,
        AddCarry,
        Subtract,
        SubtractCarry,
        Compare,
        CompareCarry,
        ShiftLeft,
        ShiftRight,
        HardwareBuild,
        Fetch,
        Store,
        Input,
        Output,
        OutputConstant,
        Jump,
        JumpIndirect,
        Call,
        CallIndirect,
        Return,
        LoadAndReturn,
        ReturnFromInterrupt,
        SetInterruptEnable,
        SelectBank,
        Undefined,
        /// Not a word at all: the program has nothing at this address.
        Missing,
        /// Nor this: it follows the last address, and leads back to the first.
        Wrap,
    };

    /// The bit that a shift brings in, as a position in the register's value extended by C, 0 and 1.
    static constexpr std::uint8_t kFillCarry = 8;
    static constexpr std::uint8_t kFillZero = 9;
    static constexpr std::uint8_t kFillOne = 10;

    Kind kind = Kind::Missing;
    /// A register's number; for OUTPUTK, the port.
    std::uint8_t x = 0;
    /// The second operand is `(sY & y_mask) | constant`, which serves both forms without a branch.
    std::uint8_t y = 0;
    std::uint8_t y_mask = 0;
    std::uint8_t constant = 0;
    /// Bit `Z + 2 C` tells whether a jump, call or return is taken with those flags.
    std::uint8_t condition = 0xF;
    std::uint16_t address = 0;

    bool is_conditional() const { return condition != 0xF; }
    bool is_taken(unsigned zero, unsigned carry) const {
        return ((condition >> (zero + 2 * carry)) & 1) != 0;
    }
    std::uint8_t operand(const std::uint8_t* registers) const { return (registers[y] & y_mask) | constant; }
};

Instruction decode(std::uint32_t word);

}  // namespace obu
