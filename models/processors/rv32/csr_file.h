#pragma once

#include <cstdint>
#include <optional>

namespace obu::rv32 {

// Bits of mip and mie.
inline constexpr std::uint32_t kSoftwareInterrupt = 1U << 3;
inline constexpr std::uint32_t kTimerInterrupt = 1U << 7;
inline constexpr std::uint32_t kExternalInterrupt = 1U << 11;

enum Csr : std::uint16_t {
    Mstatus = 0x300,
    Misa = 0x301,
    Mie = 0x304,
    Mtvec = 0x305,
    Mcountinhibit = 0x320,
    Mscratch = 0x340,
    Mepc = 0x341,
    Mcause = 0x342,
    Mtval = 0x343,
    Mip = 0x344,
    Mcycle = 0xB00,
    Minstret = 0xB02,
    Mcycleh = 0xB80,
    Minstreth = 0xB82,
};

/// What the counters follow, from the start of the run.
struct Progress {
    std::uint64_t cycles = 0;
    std::uint64_t instructions = 0;
};

/// The control and status registers of a hart that has only machine mode.
class CsrFile {
public:
    /// The counters start from 0 at `start`.
    explicit CsrFile(Progress start = {});

    /// Nothing if there is no such register.
    std::optional<std::uint32_t> read(unsigned number, Progress now, std::uint32_t requests) const;
    /// Of one that can be read. A counter has the value at `now`. False if it is read-only.
    bool write(unsigned number, std::uint32_t value, Progress now);
    static bool is_counter(unsigned number) { return number >> 8 == 0xB || number >> 8 == 0xC; }

    bool are_interrupts_on() const { return are_interrupts_on_; }
    std::uint32_t enabled_requests() const { return mie_; }
    bool has_handler() const { return mtvec_.has_value(); }
    std::uint32_t handler(std::uint32_t cause) const;
    void enter_trap(std::uint32_t cause, std::uint32_t pc, std::uint32_t value);
    /// Returns mepc.
    std::uint32_t leave_trap();

    /// Apart from the counters.
    bool operator==(const CsrFile& other) const;

private:
    struct Counter {
        /// Added to what it follows; while it is inhibited, its value.
        std::uint64_t offset = 0;
        bool is_inhibited = false;

        std::uint64_t value(std::uint64_t now) const { return is_inhibited ? offset : offset + now; }
        void set(std::uint64_t value, bool inhibits, std::uint64_t now);
        void set_half(bool is_upper, std::uint32_t half, std::uint64_t now);
    };

    bool are_interrupts_on_ = false;
    bool were_interrupts_on_ = true;
    std::uint32_t mie_ = 0;
    std::optional<std::uint32_t> mtvec_;
    std::uint32_t mscratch_ = 0;
    std::uint32_t mepc_ = 0;
    std::uint32_t mcause_ = 0;
    std::uint32_t mtval_ = 0;
    Counter cycles_;
    Counter instructions_;
};

inline constexpr std::uint32_t kInterruptCause = 1U << 31;

}  // namespace obu::rv32
