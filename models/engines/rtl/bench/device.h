#pragma once

#include <gmpxx.h>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/engines/rtl/description/sources.h"
#include "models/engines/rtl/tools/harness.h"

namespace obu::rtl {

/// The core has stopped the simulation, overrun its time or refused an access.
class CoreFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Port {
    std::string name;
    std::uint8_t* data;
    /// The index of its lowest bit, as declared.
    unsigned first_bit;
    unsigned bits;
    bool is_input;
};

/// Some bits of a port.
struct Pins {
    const Port* port = nullptr;
    unsigned low = 0;
    unsigned bits = 0;
};

/// A built core, a clock cycle at a time. Inputs change as the clock falls, and outputs are seen as they are
/// just before it rises.
class Device : private HarnessHost {
public:
    Device(const std::filesystem::path& library, const Sources& sources);

    const std::vector<Port>& ports() const { return ports_; }
    /// Throws InputError, which begins with `where`.
    Pins pins(const std::string& name, const std::string& where, bool must_be_input,
              std::optional<Slice> slice = std::nullopt) const;
    void add_clock(const Pins& clock) { clocks_.push_back(clock.port->data); }

    void set(const Pins& pins, std::uint64_t value);
    void set_wide(const Pins& pins, const mpz_class& value);
    /// At most 64 bits.
    std::uint64_t get(const Pins& pins);
    mpz_class get_wide(const Pins& pins);
    void settle();
    /// A rising edge. Throws CoreFault once the time is up.
    void tick();

    Cycles cycle() const { return cycle_; }
    void allow(Cycles cycles);

    /// From now on every signal goes to a VCD file, but for the cycles from `gap_start` to `gap_end` after
    /// now.
    bool record(const std::filesystem::path& file, Cycles gap_start, Cycles gap_end);
    /// The end of what the core has printed.
    const std::string& printed() const { return printed_; }

private:
    void print(const char* text) override;
    const char* find_file(const char* name) override;
    void evaluate(std::uint8_t clock);

    const Sources& sources_;
    std::string printed_;
    std::string found_file_;
    std::string missing_file_;
    std::unique_ptr<Harness> harness_;
    std::vector<Port> ports_;
    std::vector<std::uint8_t*> clocks_;
    bool is_settled_ = false;
    Cycles cycle_ = 0;
    Cycles allowed_ = 0;
    Cycles deadline_ = 0;
    bool is_recording_ = false;
    Cycles gap_start_ = 0;
    Cycles gap_end_ = 0;
};

}  // namespace obu::rtl
