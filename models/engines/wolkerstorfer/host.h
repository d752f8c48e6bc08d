#pragma once

#include "models/engines/wolkerstorfer/card.h"
#include "obusim/ec_job.h"

namespace obu::wolkerstorfer {

struct HostWork {
    /// Reads and writes of one of the card's ports.
    std::uint64_t link_accesses = 0;
    /// Products and squares in software, modulo n or in the field.
    std::uint64_t multiplications = 0;
    std::uint64_t inversions = 0;
};

/// The driver, and the software above it. The card multiplies and adds points; the rest is the host's.
class Host {
public:
    /// The curve's constants go to the card here, once, and count for no job.
    explicit Host(unsigned digit_bits);

    EcResult run(const EcJob& job);
    /// k·p for a finite point on the curve, and a k in [1, 2^191) that is no multiple of n.
    Point multiply(const U256& k, const Point& p);

    Cycles card_cycles() const { return card_.cycles() - set_up_cycles_; }
    const HostWork& work() const { return work_; }

private:
    void command(std::uint8_t byte);
    void write(Register address, const U256& value);
    U256 read(Register address);
    /// Starts Mult or Add with P = p, waits, and fetches the result.
    Point compute(Command operation, const Point& p);
    /// k·p + q, where q may be infinity.
    Point multiply_add(const U256& k, const Point& p, const Point& q);

    U256 times(const U256& a, const U256& b);
    U256 squared(const U256& a);
    U256 inverse(const U256& a);
    bool accepts(const Point& p);
    EcResult sign(const EcJob& job);
    EcResult verify(const EcJob& job);
    EcResult decompress(const Point& compressed);

    const Curve& curve_ = curve_of(CurveId::C2tnb191v1);
    Card card_;
    Cycles set_up_cycles_ = 0;
    HostWork work_;
};

}  // namespace obu::wolkerstorfer
