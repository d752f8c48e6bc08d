#include "models/processors/rv32/instruction.h"

#include <array>

namespace obu::rv32 {
namespace {

using OpsByFunction = std::array<Op, 8>;
constexpr Op kNone = Op::Illegal;

/// An instruction's bits, read as the specification's tables name them.
struct Encoding {
    std::uint32_t bits;

    std::uint32_t operator()(unsigned high, unsigned low) const {
        return bits >> low & ((2U << (high - low)) - 1);
    }
    std::uint32_t operator[](unsigned bit) const { return bits >> bit & 1; }
};

Instruction make(Op op, unsigned rd, unsigned rs1, unsigned rs2, std::uint32_t immediate) {
    return {op, static_cast<std::uint8_t>(rd == 0 ? kNoRegister : rd), static_cast<std::uint8_t>(rs1),
            static_cast<std::uint8_t>(rs2), immediate};
}

Op immediate_op(Encoding e) {
    constexpr OpsByFunction kOps{Op::Addi, Op::Slli, Op::Slti, Op::Sltiu,
                                 Op::Xori, Op::Srli, Op::Ori,  Op::Andi};
    const Op op = kOps[e(14, 12)];
    if ((op != Op::Slli && op != Op::Srli) || e(31, 25) == 0) {
        return op;
    }
    return op == Op::Srli && e(31, 25) == 0x20 ? Op::Srai : kNone;
}

Op register_op(Encoding e) {
    constexpr OpsByFunction kPlain{Op::Add, Op::Sll, Op::Slt, Op::Sltu, Op::Xor, Op::Srl, Op::Or, Op::And};
    constexpr OpsByFunction kOther{Op::Sub, kNone, kNone, kNone, kNone, Op::Sra, kNone, kNone};
    constexpr OpsByFunction kProducts{Op::Mul, Op::Mulh, Op::Mulhsu, Op::Mulhu,
                                      Op::Div, Op::Divu, Op::Rem,    Op::Remu};
    switch (e(31, 25)) {
        case 0x00:
            return kPlain[e(14, 12)];
        case 0x20:
            return kOther[e(14, 12)];
        case 0x01:
            return kProducts[e(14, 12)];
        default:
            return kNone;
    }
}

Op system_op(Encoding e) {
    constexpr OpsByFunction kOps{kNone, Op::Csrrw,  Op::Csrrs,  Op::Csrrc,
                                 kNone, Op::Csrrwi, Op::Csrrsi, Op::Csrrci};
    switch (e.bits) {
        case 0x0000'0073:
            return Op::Ecall;
        case 0x0010'0073:
            return Op::Ebreak;
        case 0x3020'0073:
            return Op::Mret;
        case 0x1050'0073:
            return Op::Wfi;
        default:
            return kOps[e(14, 12)];
    }
}

Instruction decode_full(Encoding e) {
    constexpr OpsByFunction kBranches{Op::Beq, Op::Bne, kNone, kNone, Op::Blt, Op::Bge, Op::Bltu, Op::Bgeu};
    constexpr OpsByFunction kLoads{Op::Lb, Op::Lh, Op::Lw, kNone, Op::Lbu, Op::Lhu, kNone, kNone};
    constexpr OpsByFunction kStores{Op::Sb, Op::Sh, Op::Sw, kNone, kNone, kNone, kNone, kNone};
    const unsigned rd = e(11, 7);
    const unsigned rs1 = e(19, 15);
    const unsigned rs2 = e(24, 20);
    const unsigned function = e(14, 12);
    const std::uint32_t immediate = sign_extended(e(31, 20), 12);
    switch (e(6, 0)) {
        case 0x37:
            return make(Op::Lui, rd, 0, 0, e(31, 12) << 12);
        case 0x17:
            return make(Op::Auipc, rd, 0, 0, e(31, 12) << 12);
        case 0x6F:
            return make(Op::Jal, rd, 0, 0,
                        sign_extended(e[31] << 20 | e(19, 12) << 12 | e[20] << 11 | e(30, 21) << 1, 21));
        case 0x67:
            return make(function == 0 ? Op::Jalr : kNone, rd, rs1, 0, immediate);
        case 0x63:
            return make(kBranches[function], 0, rs1, rs2,
                        sign_extended(e[31] << 12 | e[7] << 11 | e(30, 25) << 5 | e(11, 8) << 1, 13));
        case 0x03:
            return make(kLoads[function], rd, rs1, 0, immediate);
        case 0x23:
            return make(kStores[function], 0, rs1, rs2, sign_extended(e(31, 25) << 5 | e(11, 7), 12));
        case 0x13:
            return make(immediate_op(e), rd, rs1, 0, function == 1 || function == 5 ? rs2 : immediate);
        case 0x33:
            return make(register_op(e), rd, rs1, rs2, 0);
        case 0x0F:
            return make(function == 0 ? Op::Fence : function == 1 ? Op::FenceI : kNone, 0, 0, 0, 0);
        case 0x73:
            return make(system_op(e), rd, rs1, 0, e(31, 20));
        default:
            return make(kNone, 0, 0, 0, 0);
    }
}

Instruction decode_compressed_arithmetic(Encoding e) {
    constexpr std::array kOps{Op::Sub, Op::Xor, Op::Or, Op::And};
    const unsigned rd = 8 + e(9, 7);
    switch (e(11, 10)) {
        case 0:
        case 1:
            return make(e[12] != 0 ? kNone : e[10] != 0 ? Op::Srai : Op::Srli, rd, rd, 0, e(6, 2));
        case 2:
            return make(Op::Andi, rd, rd, 0, sign_extended(e[12] << 5 | e(6, 2), 6));
        default:
            return make(e[12] != 0 ? kNone : kOps[e(6, 5)], rd, rd, 8 + e(4, 2), 0);
    }
}

Instruction decode_compressed_moves(Encoding e) {
    const unsigned rd = e(11, 7);
    if (const unsigned rs2 = e(6, 2); rs2 != 0) {
        return make(Op::Add, rd, e[12] != 0 ? rd : 0, rs2, 0);
    }
    if (rd != 0) {
        return make(Op::Jalr, e[12] != 0 ? kReturnAddress : 0, rd, 0, 0);
    }
    return make(e[12] != 0 ? Op::Ebreak : kNone, 0, 0, 0, 0);
}

Instruction decode_compressed(Encoding e) {
    const unsigned rd = e(11, 7);
    const unsigned upper = 8 + e(9, 7);
    const unsigned lower = 8 + e(4, 2);
    const std::uint32_t small = sign_extended(e[12] << 5 | e(6, 2), 6);
    const std::uint32_t word_offset = e[5] << 6 | e(12, 10) << 3 | e[6] << 2;
    // In octal: the quadrant, and the function.
    switch (e(1, 0) << 3 | e(15, 13)) {
        case 000: {
            const std::uint32_t offset = e(10, 7) << 6 | e(12, 11) << 4 | e[5] << 3 | e[6] << 2;
            return make(offset != 0 ? Op::Addi : kNone, lower, kStackPointer, 0, offset);
        }
        case 002:
            return make(Op::Lw, lower, upper, 0, word_offset);
        case 006:
            return make(Op::Sw, 0, upper, lower, word_offset);
        case 010:
            return make(Op::Addi, rd, rd, 0, small);
        case 011:
        case 015:
            return make(Op::Jal, e[15] == 0 ? kReturnAddress : 0, 0, 0,
                        sign_extended(e[12] << 11 | e[8] << 10 | e(10, 9) << 8 | e[6] << 7 | e[7] << 6 |
                                          e[2] << 5 | e[11] << 4 | e(5, 3) << 1,
                                      12));
        case 012:
            return make(Op::Addi, rd, 0, 0, small);
        case 013:
            if (rd != kStackPointer) {
                return make(small != 0 ? Op::Lui : kNone, rd, 0, 0, small << 12);
            }
            return make(small != 0 ? Op::Addi : kNone, rd, rd, 0,
                        sign_extended(e[12] << 9 | e(4, 3) << 7 | e[5] << 6 | e[2] << 5 | e[6] << 4, 10));
        case 014:
            return decode_compressed_arithmetic(e);
        case 016:
        case 017:
            return make(
                e[13] == 0 ? Op::Beq : Op::Bne, 0, upper, 0,
                sign_extended(e[12] << 8 | e(6, 5) << 6 | e[2] << 5 | e(11, 10) << 3 | e(4, 3) << 1, 9));
        case 020:
            return make(e[12] == 0 ? Op::Slli : kNone, rd, rd, 0, e(6, 2));
        case 022:
            return make(rd != 0 ? Op::Lw : kNone, rd, kStackPointer, 0,
                        e(3, 2) << 6 | e[12] << 5 | e(6, 4) << 2);
        case 024:
            return decode_compressed_moves(e);
        case 026:
            return make(Op::Sw, 0, kStackPointer, e(6, 2), e(8, 7) << 6 | e(12, 9) << 2);
        default:
            return make(kNone, 0, 0, 0, 0);
    }
}

}  // namespace

Instruction decode(std::uint32_t bits) {
    const Encoding encoding{is_compressed(bits) ? bits & 0xFFFF : bits};
    Instruction instruction = is_compressed(bits) ? decode_compressed(encoding) : decode_full(encoding);
    instruction.bytes = is_compressed(bits) ? 2 : 4;
    if (instruction.op == Op::Illegal) {
        instruction.immediate = encoding.bits;
    }
    return instruction;
}

}  // namespace obu::rv32
