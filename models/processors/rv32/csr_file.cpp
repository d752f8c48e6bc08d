#include "models/processors/rv32/csr_file.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace obu::rv32 {
namespace {

constexpr std::uint32_t kStatusMie = 1U << 3;
constexpr std::uint32_t kStatusMpie = 1U << 7;
constexpr std::uint32_t kStatusFromMachineMode = 3U << 11;
constexpr std::uint32_t kRv32Imc = 1U << 30 | 1U << ('I' - 'A') | 1U << ('M' - 'A') | 1U << ('C' - 'A');
constexpr std::uint32_t kInhibitsCycles = 1;
constexpr std::uint32_t kInhibitsInstructions = 4;
constexpr unsigned kUpperHalf = 0x80;
/// From mcycle to its read-only shadow, cycle.
constexpr unsigned kToShadow = 0x100;

/// What Ibex's small configuration has, but ties to zero.
bool is_tied_to_zero(unsigned number) {
    constexpr std::array<std::pair<unsigned, unsigned>, 9> kRanges{{
        {0x306, 0x306},  // mcounteren
        {0x30A, 0x30A},  // menvcfg
        {0x310, 0x310},  // mstatush
        {0x31A, 0x31A},  // menvcfgh
        {0x323, 0x33F},  // mhpmevent
        {0x3A0, 0x3BF},  // memory protection
        {0xB03, 0xB1F},  // mhpmcounter
        {0xB83, 0xB9F},  // their upper halves
        {0xF11, 0xF15},  // identification, and mhartid
    }};
    return std::any_of(kRanges.begin(), kRanges.end(), [number](const auto& range) {
        return number >= range.first && number <= range.second;
    });
}

}  // namespace

void CsrFile::Counter::set(std::uint64_t value, bool inhibits, std::uint64_t now) {
    is_inhibited = inhibits;
    offset = inhibits ? value : value - now;
}

void CsrFile::Counter::set_half(bool is_upper, std::uint32_t half, std::uint64_t now) {
    const unsigned shift = is_upper ? 32 : 0;
    set((value(now) & ~(std::uint64_t{UINT32_MAX} << shift)) | std::uint64_t{half} << shift, is_inhibited,
        now);
}

CsrFile::CsrFile(Progress start) {
    cycles_.set(0, false, start.cycles);
    instructions_.set(0, false, start.instructions);
}

std::optional<std::uint32_t> CsrFile::read(unsigned number, Progress now, std::uint32_t requests) const {
    const auto half = [number](std::uint64_t count) {
        return static_cast<std::uint32_t>((number & kUpperHalf) != 0 ? count >> 32 : count);
    };
    switch (number) {
        case Mstatus:
            return kStatusFromMachineMode | (are_interrupts_on_ ? kStatusMie : 0) |
                   (were_interrupts_on_ ? kStatusMpie : 0);
        case Misa:
            return kRv32Imc;
        case Mie:
            return mie_;
        case Mtvec:
            return mtvec_.value_or(0);
        case Mcountinhibit:
            return (cycles_.is_inhibited ? kInhibitsCycles : 0) |
                   (instructions_.is_inhibited ? kInhibitsInstructions : 0);
        case Mscratch:
            return mscratch_;
        case Mepc:
            return mepc_;
        case Mcause:
            return mcause_;
        case Mtval:
            return mtval_;
        case Mip:
            return requests;
        case Mcycle:
        case Mcycleh:
        case Mcycle + kToShadow:
        case Mcycleh + kToShadow:
            return half(cycles_.value(now.cycles));
        case Minstret:
        case Minstreth:
        case Minstret + kToShadow:
        case Minstreth + kToShadow:
            return half(instructions_.value(now.instructions));
        default:
            return is_tied_to_zero(number) ? std::optional(0U) : std::nullopt;
    }
}

bool CsrFile::write(unsigned number, std::uint32_t value, Progress now) {
    switch (number) {
        case Mstatus:
            are_interrupts_on_ = (value & kStatusMie) != 0;
            were_interrupts_on_ = (value & kStatusMpie) != 0;
            break;
        case Mie:
            mie_ = value & (kSoftwareInterrupt | kTimerInterrupt | kExternalInterrupt);
            break;
        case Mtvec:
            mtvec_ = value & ~2U;
            break;
        case Mcountinhibit:
            cycles_.set(cycles_.value(now.cycles), (value & kInhibitsCycles) != 0, now.cycles);
            instructions_.set(instructions_.value(now.instructions), (value & kInhibitsInstructions) != 0,
                              now.instructions);
            break;
        case Mscratch:
            mscratch_ = value;
            break;
        case Mepc:
            mepc_ = value & ~1U;
            break;
        case Mcause:
            mcause_ = value;
            break;
        case Mtval:
            mtval_ = value;
            break;
        case Mcycle:
        case Mcycleh:
            cycles_.set_half(number == Mcycleh, value, now.cycles);
            break;
        case Minstret:
        case Minstreth:
            instructions_.set_half(number == Minstreth, value, now.instructions);
            break;
        default:
            break;
    }
    return number >> 10 != 3;
}

std::uint32_t CsrFile::handler(std::uint32_t cause) const {
    const std::uint32_t vector = mtvec_.value_or(0);
    const bool is_vectored = (vector & 1) != 0 && (cause & kInterruptCause) != 0;
    return (vector & ~3U) + (is_vectored ? 4 * (cause & ~kInterruptCause) : 0);
}

void CsrFile::enter_trap(std::uint32_t cause, std::uint32_t pc, std::uint32_t value) {
    were_interrupts_on_ = std::exchange(are_interrupts_on_, false);
    mepc_ = pc;
    mcause_ = cause;
    mtval_ = value;
}

std::uint32_t CsrFile::leave_trap() {
    are_interrupts_on_ = std::exchange(were_interrupts_on_, true);
    return mepc_;
}

bool CsrFile::operator==(const CsrFile& other) const {
    const auto fields = [](const CsrFile& file) {
        return std::tie(file.are_interrupts_on_, file.were_interrupts_on_, file.mie_, file.mtvec_,
                        file.mscratch_, file.mepc_, file.mcause_, file.mtval_);
    };
    return fields(*this) == fields(other);
}

}  // namespace obu::rv32
