#pragma once

#include <cstdint>
#include <string>

namespace obu::rv32 {

// clang-format off
enum class Op : std::uint8_t {
    /// What zeroed memory holds: the instruction at this place has not been looked at yet.
    Undecoded,
    Illegal, Lui, Auipc, Jal, Jalr,
    Beq, Bne, Blt, Bge, Bltu, Bgeu,
    Lb, Lh, Lw, Lbu, Lhu, Sb, Sh, Sw,
    Addi, Slti, Sltiu, Xori, Ori, Andi, Slli, Srli, Srai,
    Add, Sub, Sll, Slt, Sltu, Xor, Srl, Sra, Or, And,
    Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu,
    Fence, FenceI, Ecall, Ebreak, Mret, Wfi,
    Csrrw, Csrrs, Csrrc, Csrrwi, Csrrsi, Csrrci,
};
// clang-format on

inline constexpr unsigned kRegisters = 32;
inline constexpr std::uint8_t kReturnAddress = 1;
inline constexpr std::uint8_t kStackPointer = 2;
/// Stands for x0 as a destination, so that no write needs a test.
inline constexpr std::uint8_t kNoRegister = kRegisters;

/// A compressed instruction is held as the one that it stands for.
struct Instruction {
    Op op;
    std::uint8_t rd;
    std::uint8_t rs1;
    std::uint8_t rs2;
    /// Sign-extended. For a CSR instruction the CSR's number, and for an illegal one its bits.
    std::uint32_t immediate;
    std::uint8_t bytes;

    bool is_branch() const { return op >= Op::Beq && op <= Op::Bgeu; }
    bool is_jump() const { return op == Op::Jal || op == Op::Jalr; }
    bool is_load() const { return op >= Op::Lb && op <= Op::Lhu; }
    bool is_store() const { return op >= Op::Sb && op <= Op::Sw; }
    /// Of a load or store.
    unsigned access_bytes() const {
        return op == Op::Lw || op == Op::Sw ? 4 : op == Op::Lh || op == Op::Lhu || op == Op::Sh ? 2 : 1;
    }
};

constexpr bool is_compressed(std::uint32_t bits) {
    return (bits & 3) != 3;
}

/// Takes the lowest `width` bits.
constexpr std::uint32_t sign_extended(std::uint32_t value, unsigned width) {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(value << (32 - width)) >> (32 - width));
}

/// Of a compressed instruction, the upper half is ignored.
Instruction decode(std::uint32_t bits);

/// "sp".
const char* register_name(unsigned number);
std::string disassemble(const Instruction& instruction, std::uint32_t address);

}  // namespace obu::rv32
