#include "models/processors/picoblaze/instruction.h"

#include <array>

namespace obu {
namespace {

using Kind = Instruction::Kind;

/// By the word's top six bits.
constexpr std::array<Kind, 64> kKinds{
    // clang-format off
    Kind::Load, Kind::Load, Kind::And, Kind::And, Kind::Or, Kind::Or, Kind::Xor, Kind::Xor,
    Kind::Input, Kind::Input, Kind::Fetch, Kind::Fetch, Kind::Test, Kind::Test, Kind::TestCarry, Kind::TestCarry,
    Kind::Add, Kind::Add, Kind::AddCarry, Kind::AddCarry, Kind::ShiftLeft, Kind::Undefined, Kind::Star, Kind::Star,
    Kind::Subtract, Kind::Subtract, Kind::SubtractCarry, Kind::SubtractCarry,
    Kind::Compare, Kind::Compare, Kind::CompareCarry, Kind::CompareCarry,
    Kind::Call, Kind::LoadAndReturn, Kind::Jump, Kind::Undefined,
    Kind::CallIndirect, Kind::Return, Kind::JumpIndirect, Kind::Undefined,
    Kind::SetInterruptEnable, Kind::ReturnFromInterrupt, Kind::Undefined, Kind::OutputConstant,
    Kind::Output, Kind::Output, Kind::Store, Kind::Store,
    Kind::Call, Kind::Return, Kind::Jump, Kind::Undefined, Kind::Call, Kind::Return, Kind::Jump, Kind::SelectBank,
    Kind::Call, Kind::Return, Kind::Jump, Kind::Undefined, Kind::Call, Kind::Return, Kind::Jump, Kind::Undefined,
    // clang-format on
};

/// Z, NZ, C, NC.
constexpr std::array<std::uint8_t, 4> kConditions{0b1010, 0b0101, 0b1100, 0b0011};

/// By the low three bits of a shift.
constexpr std::array<std::uint8_t, 8> kFills{Instruction::kFillCarry, Instruction::kFillCarry, 7, 7, 0, 0,
                                             Instruction::kFillZero,  Instruction::kFillOne};

}  // namespace

Instruction decode(std::uint32_t word) {
    const unsigned opcode = (word >> 12) & 0x3F;
    Instruction result;
    result.kind = kKinds[opcode];
    result.x = (word >> 8) & 0xF;
    switch (result.kind) {
        case Kind::Jump:
        case Kind::Call:
        case Kind::Return:
            result.address = word & 0xFFF;
            if (opcode >= 0x30) {
                result.condition = kConditions[(opcode >> 2) & 3];
            }
            break;
        case Kind::ShiftLeft:
            result.constant = kFills[word & 7];
            if ((word & 0x80) != 0) {
                result.kind = Kind::HardwareBuild;
            } else if ((word & 8) != 0) {
                result.kind = Kind::ShiftRight;
            }
            break;
        case Kind::OutputConstant:
            result.x = word & 0xF;
            result.constant = (word >> 4) & 0xFF;
            break;
        case Kind::ReturnFromInterrupt:
        case Kind::SetInterruptEnable:
        case Kind::SelectBank:
            result.constant = word & 1;
            break;
        default:
            if ((opcode & 1) != 0) {
                result.constant = word & 0xFF;
            } else {
                result.y = (word >> 4) & 0xF;
                result.y_mask = 0xFF;
            }
    }
    return result;
}

}  // namespace obu
