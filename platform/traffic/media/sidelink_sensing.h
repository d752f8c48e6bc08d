#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <vector>

#include "obusim/medium.h"
#include "obusim/random.h"
#include "platform/traffic/media/propagation.h"

namespace obu {

/// Milliseconds since the start of the run.
using Subframe = std::int64_t;

/// Adjacent subchannels in one subframe.
struct Resource {
    Subframe subframe = 0;
    unsigned first = 0;
    unsigned width = 0;
};

/// One sender's use of the same subchannels in every period, as others can sense it.
struct Reservation {
    std::uint64_t sender = 0;
    Place place;
    /// Of the latest packet.
    Resource latest;
    std::uint64_t shadowing = 0;
    /// That packet announced another, one period later.
    bool continues = false;
    /// Bit n: there was a packet n periods before the latest.
    std::uint64_t used = 0;
};

/// The choice of a resource in C-V2X mode 4 (3GPP TS 36.213, 14.1.1.6), from what a sender has sensed in its
/// own place over the last second. That is worked out when it chooses, so listening costs nothing.
class SidelinkSensing {
public:
    static constexpr Subframe kWindow = 1000;
    static constexpr Subframe kShortestPeriod = 20;
    static constexpr Subframe kLongestPeriod = 100;
    /// By subframes from the first that may be chosen.
    using Booked = std::bitset<kLongestPeriod>;

    /// `propagation` must outlive it.
    SidelinkSensing(const Propagation& propagation, unsigned subchannels, Subframe period);

    /// The caller keeps it up to date. It is forgotten once the caller has let go and it has left the window.
    std::shared_ptr<Reservation> add(std::uint64_t sender);
    void forget_old(Subframe now);

    /// One of this width in the period that starts at `earliest`. A subframe of it must be unbooked.
    Resource choose(const Transmitter& sender, const Plane& plane, Subframe earliest, unsigned width,
                    const Booked& booked, RandomStream& random);

private:
    struct Sensed {
        double energy = 0;
        /// Of the strongest packet that reserved it.
        double reserved_mw = 0;
    };
    struct Candidate {
        Resource resource;
        Sensed sensed;
        std::uint64_t lot;
    };

    /// Fills `sensed_`. Returns the subframes in which the sender could not listen, since it sent.
    Booked sense(const Transmitter& sender, const Plane& plane, Subframe earliest);
    void list_candidates(Subframe earliest, unsigned width, const Booked& barred, RandomStream& random);
    void exclude_reserved(std::size_t wanted);

    const Propagation& propagation_;
    unsigned subchannels_;
    Subframe period_;
    std::vector<std::shared_ptr<Reservation>> reservations_;
    /// By subframe and then subchannel.
    std::vector<Sensed> sensed_;
    std::vector<Candidate> candidates_;
};

}  // namespace obu
