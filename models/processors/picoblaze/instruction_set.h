#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace obu::psm {

inline constexpr unsigned kAddressSpace = 4096;
inline constexpr std::uint32_t kWordMask = 0x3FFFF;
/// Set in the form of an instruction that takes a constant in place of sY.
inline constexpr std::uint32_t kConstantForm = 0x01000;
inline constexpr std::uint32_t kJump = 0x22000;

enum class Form {
    Arithmetic,    // sX, sY or sX, kk
    Star,          // the same, with sX in the other bank
    Port,          // sX, (sY) or sX, pp
    Scratchpad,    // sX, (sY) or sX, ss
    Register,      // sX
    Branch,        // [condition,] aaa
    Return,        // [condition]
    Indirect,      // (sX, sY)
    LoadReturn,    // sX, kk
    ConstantPort,  // kk, p
    Keyword,       // a word that chooses bit 0
};

struct Instruction {
    std::string_view mnemonic;
    Form form;
    /// With every operand zero and no condition.
    std::uint32_t word;
    /// The word for the condition Z, where a condition is allowed.
    std::uint32_t conditional_word = 0;
    /// For Form::Keyword: the keywords that clear and set bit 0.
    std::array<std::string_view, 2> keywords{};
};

/// Each condition adds kConditionStep to the word of the one before it.
inline constexpr std::array<std::string_view, 4> kConditions{"Z", "NZ", "C", "NC"};
inline constexpr std::uint32_t kConditionStep = 0x04000;

inline constexpr Instruction kInstructions[] = {
    {"LOAD", Form::Arithmetic, 0x00000},
    {"AND", Form::Arithmetic, 0x02000},
    {"OR", Form::Arithmetic, 0x04000},
    {"XOR", Form::Arithmetic, 0x06000},
    {"TEST", Form::Arithmetic, 0x0C000},
    {"TESTCY", Form::Arithmetic, 0x0E000},
    {"ADD", Form::Arithmetic, 0x10000},
    {"ADDCY", Form::Arithmetic, 0x12000},
    {"SUB", Form::Arithmetic, 0x18000},
    {"SUBCY", Form::Arithmetic, 0x1A000},
    {"COMPARE", Form::Arithmetic, 0x1C000},
    {"COMPARECY", Form::Arithmetic, 0x1E000},
    {"STAR", Form::Star, 0x16000},
    {"INPUT", Form::Port, 0x08000},
    {"OUTPUT", Form::Port, 0x2C000},
    {"FETCH", Form::Scratchpad, 0x0A000},
    {"STORE", Form::Scratchpad, 0x2E000},
    {"SLA", Form::Register, 0x14000},
    {"RL", Form::Register, 0x14002},
    {"SLX", Form::Register, 0x14004},
    {"SL0", Form::Register, 0x14006},
    {"SL1", Form::Register, 0x14007},
    {"SRA", Form::Register, 0x14008},
    {"SRX", Form::Register, 0x1400A},
    {"RR", Form::Register, 0x1400C},
    {"SR0", Form::Register, 0x1400E},
    {"SR1", Form::Register, 0x1400F},
    {"HWBUILD", Form::Register, 0x14080},
    {"JUMP", Form::Branch, kJump, 0x32000},
    {"CALL", Form::Branch, 0x20000, 0x30000},
    {"RETURN", Form::Return, 0x25000, 0x31000},
    {"JUMP@", Form::Indirect, 0x26000},
    {"CALL@", Form::Indirect, 0x24000},
    {"LOAD&RETURN", Form::LoadReturn, 0x21000},
    {"OUTPUTK", Form::ConstantPort, 0x2B000},
    {"REGBANK", Form::Keyword, 0x37000, 0, {"A", "B"}},
    {"RETURNI", Form::Keyword, 0x29000, 0, {"DISABLE", "ENABLE"}},
    {"DISABLE", Form::Keyword, 0x28000, 0, {"INTERRUPT", ""}},
    {"ENABLE", Form::Keyword, 0x28000, 0, {"", "INTERRUPT"}},
};

}  // namespace obu::psm
