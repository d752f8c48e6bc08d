#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace obu::vliegen {

/// Of the instruction memory and of the work memory: an address has nine bits.
inline constexpr std::size_t kMemoryWords = 512;

/// The paper has 17 instructions but does not list them. M is the work memory, K the scalar register and
/// N the loop counter.
enum class Opcode : std::uint8_t {
    Nop,
    Mm,    ///< M[d] = M[a]·M[b] / R
    Add,   ///< M[d] = M[a] + M[b]
    Sub,   ///< M[d] = M[a] - M[b]
    Mov,   ///< M[d] = M[a]
    Ldp,   ///< the modulus = M[a]
    Ldpi,  ///< -1/modulus = M[a]
    Ldk,   ///< K = M[a]
    Shk,   ///< K <<= 1
    Setn,  ///< N = a
    Djnz,  ///< N -= 1; to d unless N = 0
    Jmp,   ///< to d
    Jk1,   ///< to d if K's top bit is set
    Jz,    ///< to d if M[a] is 0 or the modulus
    In,    ///< M[d] = the host's next operand
    Out,   ///< M[a] goes to the host
    Halt,
};

/// The fields of a 32-bit word: 5 + 3 x 9 bits.
struct Instruction {
    Opcode opcode = Opcode::Nop;
    std::uint16_t d = 0;
    std::uint16_t a = 0;
    std::uint16_t b = 0;
};

struct Microcode {
    std::vector<Instruction> instructions;
    std::map<std::string, std::uint16_t, std::less<>> labels;

    /// Throws std::logic_error if there is no such label.
    std::uint16_t address_of(std::string_view label) const;
};

/// For the project's own microcode: a mistake in it is a std::logic_error.
Microcode assemble(std::string_view text);

const Microcode& builtin_microcode();

}  // namespace obu::vliegen
