#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "obusim/input.h"

namespace obu {

struct FramePlan;
struct FragmentedMessage;
/// A certificate from the senders' authority, with its key.
struct Pseudonym;
using Signers = std::vector<std::shared_ptr<Pseudonym>>;

/// A radio, as it stands when it hands a frame to the medium.
struct Transmitter {
    static constexpr std::uint64_t kObu = 0;

    /// The same for all its frames.
    std::uint64_t id = kObu;
    /// Modulo TrafficParams::channels, the channel that it uses.
    std::uint32_t channel = 0;
    Place place;
    /// From the OBU.
    double distance_m = 0;
};

/// A frame on its way. It is cheap to copy and to keep.
struct Transmission {
    /// When it was handed to the medium.
    SimTime sent{};
    Transmitter from;
    /// Of the secured message, with no link or network header.
    std::size_t bytes = 0;
    /// Tells pseudonyms apart. The OBU's own are numbered from 0.
    std::uint64_t signer = 0;
    bool has_certificate = false;
    GroundTruth truth;
    /// What fixes its bytes. Null for the OBU's own frames, which the OBU makes.
    std::shared_ptr<const FramePlan> plan;
    /// Whose certificates it asks for; null if nobody's.
    std::shared_ptr<const Signers> requests = {};
    /// What it is a fragment of, for the books. A medium only hands it on.
    std::shared_ptr<FragmentedMessage> part_of = {};
};

/// What the medium made of a frame.
struct Fate {
    enum class Kind {
        /// For one of the OBU's own frames: it was sent.
        Arrives,
        LostToDistance,
        /// It never got on the air.
        LostToCongestion,
        /// It would have arrived but for other frames, the OBU's own included.
        LostToCollision,
    };

    Kind kind = Kind::Arrives;
    /// When it left the air, and so when it arrives. Not before the present.
    SimTime end{};
    /// What it added to the time for which the OBU senses a channel busy.
    SimTime busy{};
};

/// What is on the air, or is offered to it, over all channels together.
struct AirLoad {
    double frames_per_s = 0;
    /// Seconds of airtime a second.
    double busy = 0;

    void add(double rate_hz, SimTime airtime) {
        frames_per_s += rate_hz;
        busy += rate_hz * to_seconds(airtime);
    }
};

/// A vehicle that may hear a frame.
struct Hearer {
    Seat seat = 0;
    Place place;
    /// From the frame's sender.
    double distance_m = 0;
};

/// The run, as a medium sees it.
class Air {
public:
    virtual ~Air() = default;

    virtual SimTime now() const = 0;
    virtual const World& world() const = 0;
    /// Delivers the frame or counts its loss, and lets the stations hear of it.
    virtual void settle(const Transmission& frame, const Fate& fate) = 0;
};

/// Decides which frames reach the OBU, and when. Its timing is its own: it may decide at once, or hold frames
/// and decide in a later step, when it knows what else was sent.
class Medium {
public:
    virtual ~Medium() = default;

    /// For which a message of this size keeps a channel busy.
    virtual SimTime airtime(std::size_t bytes) const = 0;
    /// Calls Air::settle() once for the frame, now or in a step.
    virtual void transmit(const Transmission& frame) = 0;
    /// Of the next step. It goes before the stations' steps of the same time.
    virtual SimTime next_time() const { return kNever; }
    virtual void step() {}
    /// Whether a station at this place hears a frame that was on the air. No answer may change what the OBU
    /// receives.
    virtual bool reaches(const Transmission& /*frame*/, Place /*listener*/) { return true; }
    /// Moves those to the front for which reaches() holds, in their order, and returns how many they are. A
    /// medium may know a quicker way.
    virtual std::size_t keep_reached(const Transmission& frame, Hearer* hearers, std::size_t count) {
        const auto is_missed = [&](const Hearer& hearer) { return !reaches(frame, hearer.place); };
        return static_cast<std::size_t>(std::remove_if(hearers, hearers + count, is_missed) - hearers);
    }
    /// Of the frames sent from this far, the share that makes the OBU sense a busy channel.
    virtual double sensed_share(double /*distance_m*/) const { return 1; }

    /// A warning on the load that it carried in the measured time; empty if there is none.
    virtual std::string notice(const AirLoad& /*load*/, SimTime /*measured*/) const { return {}; }
    virtual void add_figures(PartFigures& /*figures*/) const {}
};

/// One choice of channel.model.
struct MediumType {
    std::string name;
    std::vector<PartKey> keys;
    /// The Air outlives the medium; the other arguments do not. Throws InputError.
    std::function<std::unique_ptr<Medium>(Air&, const TrafficParams&, const TrafficRun&)> create;
    /// Of a radio: the distance from the OBU past which no sender matters. With it, vehicles send from as far
    /// as that, and the run writes channel.csv. Without, they end at TrafficParams::range_m.
    std::function<double(const TrafficParams&)> horizon_m = {};
};

using MediumRegistry = std::vector<MediumType>;

/// The first is the default.
MediumRegistry builtin_media();

}  // namespace obu
