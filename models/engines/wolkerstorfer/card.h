#pragma once

#include <array>

#include "models/engines/wolkerstorfer/binary_field.h"
#include "models/engines/wolkerstorfer/microprogram.h"
#include "obusim/time.h"

namespace obu::wolkerstorfer {

/// The top bits of a command byte. Read and Write take a register's address in the low four.
enum Command : std::uint8_t {
    kRead = 0x00,   ///< C = the register
    kWrite = 0x20,  ///< the register = C
    kMult = 0x40,   ///< (X, Y) = K·(Px, Py), for any K of up to 191 bits but zero
    kAdd = 0x60,    ///< (X, Y) = (X, Y) + (Px, Py), for points that differ in x
    /// Asks for an interrupt at the end of Mult or Add, and changes nothing else.
    kInterrupt = 0x80,
};

/// The processor on the card, as the host sees it: a command port and a data port.
class Card {
public:
    explicit Card(unsigned digit_bits) : digit_bits_(digit_bits) {}

    /// Returns when the card is no longer busy.
    void command(std::uint8_t byte);
    /// An access to the data port shifts C up by a byte. Returns the byte that left at the top.
    std::uint8_t shift(std::uint8_t in);
    /// One word of the microprogram.
    void execute(MicroWord word);

    Cycles cycles() const { return cycles_; }

private:
    void multiply_point();
    void convert_to_affine();
    void call(const Routine& routine);

    unsigned digit_bits_;
    std::array<U256, kRegisterCount> registers_{};
    U256 c_;
    Cycles cycles_ = 0;
};

}  // namespace obu::wolkerstorfer
