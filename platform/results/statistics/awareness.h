#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/lib/base/id_map.h"
#include "platform/results/results_params.h"
#include "platform/results/scoreboard/message.h"
#include "platform/results/statistics/figure.h"
#include "platform/results/statistics/histogram.h"

namespace obu {

/// What the car knows of those around it, overall or within one band of distance.
struct AwarenessFigures {
    /// Honest messages, but for those in flight whose deadline has not passed.
    std::uint64_t due = 0;
    std::uint64_t on_time = 0;
    /// Honest beacons that were decided.
    std::uint64_t beacons = 0;
    std::uint64_t unknown_signer = 0;

    /// Summed over the neighbours.
    TimeSum in_range{};
    TimeSum unheard{};
    double age_integral_ms2 = 0;
    SimTime max_age{};

    /// A contact that ends unheard is among the samples, with its whole length.
    Histogram first_verified;
    std::uint64_t never_heard = 0;

    Figure within_deadline() const { return ratio(on_time, due); }
    Figure cryptographic_loss() const { return ratio(unknown_signer, beacons); }
    Figure heard_share() const { return ratio((in_range - unheard).count(), in_range.count()); }
    Figure mean_age_ms() const { return ratio(age_integral_ms2, in_milliseconds(in_range)); }
    Figure max_age_ms() const;
};

/// One stay in range of a vehicle that the car failed to hear for a time.
struct PoorContact {
    std::string vehicle;
    SimTime first_contact{};
    SimTime in_range{};
    SimTime unheard{};
    SimTime max_age{};
    double nearest_unheard_m = 0;
    std::uint64_t verified_beacons = 0;
};

/// Sets what reached the IPM against who was truly there. It takes events in order of time. Ages are
/// integrated exactly between events, not sampled.
class Awareness {
public:
    static constexpr std::size_t kMaxBands = 100;
    static constexpr std::size_t kWorstHeard = 10;

    Awareness(const AwarenessParams& params, SimTime warmup, const Source& source);

    void count_neighbours(SimTime time, const Census& census);
    void hear_frame(SimTime time, const GroundTruth& truth);
    /// Takes each received message as it leaves the books at `now`.
    void add(const Message& message, SimTime now);
    void close(SimTime end);

    const AwarenessParams& params() const { return params_; }
    const AwarenessFigures& overall() const { return overall_; }
    /// Band n starts at n * band_m. Band kMaxBands - 1 has no upper end.
    const std::vector<AwarenessFigures>& bands() const { return bands_; }
    /// The longest unheard first, and of equals the nearest.
    const std::vector<PoorContact>& worst_heard() const { return worst_; }

private:
    struct Contact {
        VehicleIndex vehicle = 0;
        /// 0 while only its frames have shown the vehicle, which may be out of range.
        std::uint64_t last_census = 0;
        /// It is out of range, but has a fresh beacon, and so is known from the moment that it enters.
        bool is_from_afar = false;
        double distance_m = 0;
        double first_distance_m = 0;
        SimTime accounted_until{};
        /// When its newest verified beacon reached the radio.
        std::optional<SimTime> newest;
        std::optional<SimTime> first_verified;
        PoorContact record;
    };

    Contact& contact_with(VehicleIndex vehicle, SimTime time, double distance_m);
    void account(Contact& contact, SimTime now);
    void end_contact(Contact& contact, SimTime now);
    void rank(VehicleIndex vehicle, PoorContact record);
    template <typename Update>
    void update(std::optional<double> distance_m, const Update& change);

    AwarenessParams params_;
    SimTime warmup_;
    const Source& source_;
    /// In the order in which they began.
    std::vector<Contact> contacts_;
    /// By vehicle, in contacts_.
    IdMap<std::uint32_t> places_;
    std::uint64_t censuses_ = 0;
    AwarenessFigures overall_;
    std::vector<AwarenessFigures> bands_;
    std::vector<PoorContact> worst_;
};

}  // namespace obu
