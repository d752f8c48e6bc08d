#pragma once

#include <cstdint>
#include <systemc>

#include "models/lib/trust/standing.h"
#include "obusim/scheme.h"
#include "obusim/time.h"

// Point-to-point wires between the blocks of the security module.

namespace obu {

/// A unit's line to the DNA controller.
class DoneWire : public virtual sc_core::sc_interface {
public:
    /// The job that the unit has just taken will be done at `time`.
    virtual void done_at(unsigned unit, SimTime time) = 0;
    /// For the observers alone: that job takes an engine this many of its own cycles.
    virtual void note_cycles(unsigned /*unit*/, Cycles /*cycles*/) {}
};

/// From the key container to the engines: the only way out for a private key.
class PrivateKeyWire : public virtual sc_core::sc_interface {
public:
    /// Of a hybrid's key, the part for this scheme. Empty for a number that names no key.
    virtual Blob private_key(std::uint32_t number, const Scheme& scheme) const = 0;
};

/// From the key container to the revocation table, which follows a chain upwards.
class AuthorityWire : public virtual sc_core::sc_interface {
public:
    /// Null if the CA is not known.
    virtual const trust::Authority* authority(HashedId8 id) const = 0;
};

/// From the PRNG to the engines. Whoever knows a nonce knows the key, so it crosses no bus either.
class NonceWire : public virtual sc_core::sc_interface {
public:
    struct Draw {
        Blob nonce;
        SimTime ready;
    };
    /// For a job that has its digest and private key.
    virtual Draw draw(const Job& job, SimTime time) = 0;
};

}  // namespace obu
