#include <fmt/core.h>

#include <array>

#include "models/processors/rv32/instruction.h"

namespace obu::rv32 {
namespace {

// clang-format off
constexpr std::array kMnemonics{  // in the order of Op
    "", "", "lui", "auipc", "jal", "jalr",
    "beq", "bne", "blt", "bge", "bltu", "bgeu",
    "lb", "lh", "lw", "lbu", "lhu", "sb", "sh", "sw",
    "addi", "slti", "sltiu", "xori", "ori", "andi", "slli", "srli", "srai",
    "add", "sub", "sll", "slt", "sltu", "xor", "srl", "sra", "or", "and",
    "mul", "mulh", "mulhsu", "mulhu", "div", "divu", "rem", "remu",
    "fence", "fence.i", "ecall", "ebreak", "mret", "wfi",
    "csrrw", "csrrs", "csrrc", "csrrwi", "csrrsi", "csrrci"};
constexpr std::array<const char*, kRegisters> kRegisterNames{
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
// clang-format on
static_assert(kMnemonics.size() == static_cast<std::size_t>(Op::Csrrci) + 1);

}  // namespace

const char* register_name(unsigned number) {
    return kRegisterNames[number % kRegisters];
}

std::string disassemble(const Instruction& instruction, std::uint32_t address) {
    const Op op = instruction.op;
    const char* name = kMnemonics[static_cast<std::size_t>(op)];
    const char* rd = register_name(instruction.rd);
    const char* rs1 = register_name(instruction.rs1);
    const char* rs2 = register_name(instruction.rs2);
    const std::uint32_t immediate = instruction.immediate;
    const auto number = static_cast<std::int32_t>(immediate);
    if (op <= Op::Illegal) {
        return fmt::format(".{}byte {:#x}", instruction.bytes, immediate);
    }
    if (op <= Op::Auipc) {
        return fmt::format("{} {},{:#x}", name, rd, immediate >> 12);
    }
    if (op == Op::Jal) {
        return fmt::format("{} {},{:#x}", name, rd, address + immediate);
    }
    if (instruction.is_branch()) {
        return fmt::format("{} {},{},{:#x}", name, rs1, rs2, address + immediate);
    }
    if (op <= Op::Sw) {
        return fmt::format("{} {},{}({})", name, instruction.is_store() ? rs2 : rd, number, rs1);
    }
    if (op <= Op::Srai) {
        return fmt::format("{} {},{},{}", name, rd, rs1, number);
    }
    if (op <= Op::Remu) {
        return fmt::format("{} {},{},{}", name, rd, rs1, rs2);
    }
    if (op <= Op::Wfi) {
        return name;
    }
    return fmt::format("{} {},{:#x},{}", name, rd, immediate,
                       op <= Op::Csrrc ? rs1 : std::to_string(instruction.rs1));
}

}  // namespace obu::rv32
