#pragma once

#include <cstdint>
#include <systemc>

#include "obusim/curve.h"
#include "obusim/time.h"

// Point-to-point wires between the blocks of the security module.

namespace obu {

/// A unit's line to the DNA controller.
class DoneWire : public virtual sc_core::sc_interface {
public:
    /// The job that the unit has just taken will be done at `time`.
    virtual void done_at(unsigned unit, SimTime time) = 0;
};

/// From the key container to the engines: the only way out for a private key.
class PrivateKeyWire : public virtual sc_core::sc_interface {
public:
    /// Zero for a number that names no key.
    virtual U256 private_key(std::uint32_t number) const = 0;
};

/// From the PRNG to the engines. Whoever knows a nonce knows the key, so it crosses no bus either.
class NonceWire : public virtual sc_core::sc_interface {
public:
    struct Draw {
        U256 k;
        SimTime ready;
    };
    virtual Draw draw(CurveId curve, const U256& e, const U256& d, SimTime time) = 0;
};

}  // namespace obu
