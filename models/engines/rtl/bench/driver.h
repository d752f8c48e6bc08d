#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/engines/rtl/bench/buses.h"

namespace obu::rtl {

using Operands = std::map<Operand, U256>;
/// `Ok` is 1 or 0.
using Readings = std::map<Result, mpz_class>;

/// Carries out a description's steps on one instance of its core, which is reset once and then keeps its
/// state from job to job.
class Driver {
public:
    /// Throws InputError if a step does not fit the core's ports.
    Driver(const Description& description, const std::filesystem::path& library, const Sources& sources);

    Device& device() { return device_; }
    /// The first reset, and the setup if the curve is another than before. Throws CoreFault, as run() does.
    void make_ready(CurveId curve);
    Readings run(const Procedure& procedure, const Operands& operands);
    /// The last poll of the last run, if it held at the first look.
    const Step* hasty_poll() const { return hasty_poll_; }

private:
    using Probe = std::function<bool()>;

    /// Those of a register's words, in rising order.
    std::vector<std::uint64_t> addresses(const Place& place, unsigned value_bits) const;
    /// Returns how many bits the place holds.
    unsigned check(const Place& place, unsigned value_bits, bool is_written, const std::string& origin) const;
    void check(const Step& step) const;

    void perform(const Step& step, const Operands& operands, Readings& readings);
    void reset();
    void drive(const Pins& pins, const mpz_class& value);
    void write(const Step& step, const mpz_class& value);
    mpz_class read(const Place& place, unsigned bits);
    Probe probe_for(const Condition& condition);
    Probe probe_for(const std::vector<Condition>& conditions);
    void poll(const Step& step);

    const Description& description_;
    Device device_;
    std::vector<Pins> resets_;
    std::unique_ptr<Bus> bus_;
    std::optional<CurveId> curve_;
    /// What no clock edge has seen yet, if the cycle is still `driven_in_`.
    std::vector<Pins> driven_;
    Cycles driven_in_ = 0;
    const Step* hasty_poll_ = nullptr;
};

}  // namespace obu::rtl
