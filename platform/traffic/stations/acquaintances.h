#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "obusim/station.h"
#include "platform/traffic/mobility/seat_finder.h"

namespace obu {

/// Which vehicle holds whose certificate, and what ETSI TS 103 097 therefore has it put into its next CAM:
/// its own certificate after a CAM from an unknown signer or a request, and a request for each signer that it
/// knows by digest alone. Unlike the OBU, these vehicles verify in no time and forget nobody.
class Acquaintances {
public:
    /// Time and memory grow with its square. Vehicles in later seats answer requests, and hear nothing else.
    static constexpr std::size_t kMostListeners = 4096;
    static constexpr std::size_t kMostRequests = 8;

    struct Duties {
        bool show_certificate = false;
        /// Null if there are none.
        std::shared_ptr<const Signers> requests;
    };

    /// `scene` must outlive it. Nobody is heard from farther than `horizon_m`.
    Acquaintances(Scene& scene, double horizon_m);

    /// To be called after each update of the world.
    void note_moves() { finder_.forget(); }
    /// A new vehicle has taken the seat. Those that are there at time zero have long heard each other.
    void seat(Seat seat, std::uint64_t transmitter);
    /// Takes each frame that was on the air.
    void hear(const Transmission& frame);
    /// For the vehicle's next CAM.
    Duties take(Seat seat);

private:
    using Word = std::uint64_t;
    static constexpr std::size_t kWordBits = SeatFinder::kSeatsInGroup;

    struct Speaker {
        std::optional<Seat> seat;
        bool was_there_at_start = false;
        /// As in Transmission, of its last CAM.
        std::uint64_t signer = 0;
        /// Null before its first CAM.
        std::shared_ptr<Pseudonym> pseudonym;
        /// A bit for each seat whose vehicle holds its certificate.
        std::vector<Word> known_to;
    };
    struct Listener {
        std::optional<std::uint64_t> transmitter;
        bool show_certificate = false;
        /// The transmitters whose certificates it lacks, and under which signer.
        std::vector<std::pair<std::uint64_t, std::uint64_t>> wanted;
    };

    void change_signer(Speaker& speaker, const Transmission& frame);
    /// Those within the horizon that lack its certificate go to the front of `strangers_`. Returns how many.
    std::size_t list_strangers(const Speaker& speaker, Place from);
    void introduce(Speaker& speaker, const Transmission& frame, Seat seat, bool is_in_the_past);
    bool hears(Seat seat, const Transmission& frame);

    Scene& scene_;
    const World& world_;
    SeatFinder finder_{world_};
    double horizon_m_;
    /// While a frame is being heard.
    SimTime now_{};
    /// By transmitter.
    std::unordered_map<std::uint64_t, Speaker> speakers_;
    std::unordered_map<const Pseudonym*, Seat> holders_;
    std::vector<Listener> listeners_;
    /// A bit for each seat with an equipped vehicle.
    std::vector<Word> listening_;
    std::vector<Hearer> strangers_;
};

}  // namespace obu
