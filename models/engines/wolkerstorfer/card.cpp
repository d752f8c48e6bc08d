#include "models/engines/wolkerstorfer/card.h"

#include <stdexcept>

namespace obu::wolkerstorfer {

void Card::command(std::uint8_t byte) {
    ++cycles_;
    U256& addressed = registers_[byte % kRegisterCount];
    switch (byte & kAdd) {
        case kRead:
            c_ = addressed;
            break;
        case kWrite:
            addressed = c_;
            break;
        case kMult:
            multiply_point();
            convert_to_affine();
            break;
        default:
            call(microprogram().lift_point);
            call(microprogram().addition);
            convert_to_affine();
            break;
    }
}

std::uint8_t Card::shift(std::uint8_t in) {
    ++cycles_;
    const auto [low, middle, high, unused] = c_.limbs;
    c_ = {{low << 8 | in, middle << 8 | low >> 56, high << 8 | middle >> 56, 0}};
    return static_cast<std::uint8_t>(high >> 56);
}

void Card::multiply_point() {
    const U256 k = registers_[K];
    const unsigned length = k.bit_length();
    if (length == 0 || length > kFieldBits) {
        throw std::invalid_argument("the card takes a scalar of 1 to 191 bits");
    }
    // The scalar's leading zeros are shifted out, one a cycle.
    cycles_ += kFieldBits - length;
    const Microprogram& rom = microprogram();
    call(rom.copy_point);
    for (unsigned i = length - 1; i-- > 0;) {
        call(rom.doubling);
        if (k.bit(i)) {
            call(rom.addition);
        }
    }
}

void Card::convert_to_affine() {
    const Microprogram& rom = microprogram();
    call(rom.inversion_start);
    for (unsigned i = 1; i < kFieldBits; ++i) {
        call(rom.inversion_step);
    }
    call(rom.to_affine);
}

void Card::call(const Routine& routine) {
    // The state machine takes a cycle to load the program counter.
    ++cycles_;
    for (const MicroWord word : routine) {
        execute(word);
    }
}

void Card::execute(MicroWord word) {
    ++cycles_;
    U256& r = registers_[word.address];
    switch (word.operation) {
        case Operation::Load:
            c_ = r;
            break;
        case Operation::Store:
            r = c_;
            break;
        case Operation::Add:
            c_ = c_ ^ r;
            break;
        case Operation::Square:
            c_ = square(c_);
            break;
        case Operation::Multiply: {
            // The word's own cycle copies C to the multiplier's register.
            const Product product = multiply(c_, r, digit_bits_);
            c_ = product.value;
            cycles_ += product.digits;
            break;
        }
    }
}

}  // namespace obu::wolkerstorfer
