#pragma once

#include <memory>
#include <systemc>

#include "models/tlm/clock.h"
#include "models/tlm/resettable.h"
#include "models/tlm/wires.h"
#include "models/units/prng/nonce_source.h"
#include "obusim/probe.h"

namespace obu {

/// Gives the engines their nonces, one at a time. The source counts the cycles that each takes.
class Prng : public sc_core::sc_module, public NonceWire, public Resettable {
public:
    struct Params {
        double clock_mhz;
        NonceKind kind;
        std::uint64_t seed;
    };

    Probe<Activity> activity;

    Prng(const sc_core::sc_module_name& name, const Params& params);

    Draw draw(const Job& job, SimTime time) override;

    /// All of it survives, and a draw under way is spent. Seeded again, it would repeat its nonces, and two
    /// signatures with one nonce give the private key away.
    void reset() override {}

private:
    Clock clock_;
    std::unique_ptr<NonceSource> source_;
    Cycles free_at_ = 0;
};

}  // namespace obu
