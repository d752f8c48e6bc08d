#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "obusim/block_params.h"
#include "obusim/bytes.h"
#include "obusim/certificate.h"
#include "obusim/outcome.h"
#include "obusim/position.h"
#include "obusim/secured_message.h"
#include "obusim/time.h"

namespace obu {

/// Dense, from 0, in order of first appearance.
using VehicleIndex = std::uint32_t;

/// What is wrong with a generated message.
enum class Fault {
    None,
    ForgedSignature,
    ForgedCertificate,
    ExpiredCertificate,
    /// A copy of a frame that reached the radio. It may rightly verify if the original did not.
    Replay,
    Stale,
    /// Valid in every way, under a certificate that is used once.
    Flood,
    Malformed,
    UnknownIssuer,
    Unsecured,
    /// The certificate does not cover the message's psid.
    NotPermitted,
    /// Damaged, or encrypted for someone else.
    Undecryptable,
    Unsupported,
    /// Its certificate is on a list that the OBU holds.
    Revoked
};

/// For the scoreboard alone.
struct GroundTruth {
    std::optional<VehicleIndex> vehicle;
    std::optional<double> distance_m;
    Fault fault = Fault::None;
    bool is_event = false;
    /// A directed test fails on any other outcome.
    std::optional<Outcome> expected;
    /// The row of the script that asked for the message.
    unsigned script_line = 0;
    /// A directed test may also say whether Routing gets the payload.
    std::optional<bool> expects_routing = {};
};

/// A frame that reaches the radio.
struct Frame {
    /// Its id in messages.csv; in a capture, Wireshark's frame number.
    std::uint64_t number = 0;
    /// An Ieee1609Dot2Data, or whatever stood in its place, with no link header.
    Bytes message;
    /// False where the network header says that no security envelope follows.
    bool has_envelope = true;
    Network network = Network::GeoNetworking;
    std::optional<HashedId8> sender;
    std::optional<Psid> psid;
    GroundTruth truth;
};

/// The vehicle asks its OBU to sign and send.
struct OwnMessage {
    Bytes payload;
    Psid psid = 0;
    bool attach_certificate = true;
    Network network = Network::GeoNetworking;
    std::optional<Outcome> expected;
    unsigned script_line = 0;
    /// A directed test may name the pseudonym that must sign it, by its place in the key container from 1.
    std::optional<unsigned> expected_pseudonym = {};
};

struct OwnPseudonymChange {};

/// Who is truly in range, for the scoreboard alone. It holds until the next one.
struct Census {
    struct Neighbour {
        VehicleIndex vehicle;
        double distance_m;
    };
    std::vector<Neighbour> neighbours;
};

/// Nothing happens: a source that listens cannot go on until the OBU has run to this time, or has sent.
struct Pause {};

struct Stimulus {
    SimTime time{};
    /// Where the vehicle is, if that is known.
    std::optional<GeoPosition> own_position;
    std::variant<Frame, OwnMessage, OwnPseudonymChange, Census, Pause> content;
    /// What the vehicle's clock is set to, where it does not simply run on from Source::epoch().
    std::optional<Time64> clock;
};

struct ChannelReport {
    /// The frames of the senders at one distance from the OBU.
    struct Band {
        static constexpr double kWidthM = 25;
        /// The last of these has no far end.
        static constexpr std::size_t kMost = 400;

        std::uint64_t sent = 0;
        std::uint64_t delivered = 0;
    };

    /// The share of time for which one channel is busy; on the ideal channel, for which it would be.
    double busy_ratio = 0;
    std::uint64_t lost_to_distance = 0;
    std::uint64_t lost_to_congestion = 0;
    std::uint64_t lost_to_collision = 0;
    /// The nearest first. Empty unless the medium is a radio.
    std::vector<Band> bands = {};
};

/// Covers what next() has yielded, warm-up aside.
struct SourceReport {
    std::uint64_t ignored = 0;
    struct Neighbours {
        std::uint64_t distinct = 0;
        double mean = 0;
        std::uint64_t max = 0;
    };
    std::optional<Neighbours> neighbours;
    std::optional<ChannelReport> channel;
    /// The vehicle that carries the OBU, in a trace.
    std::string ego;
    std::vector<std::string> notices;
    PartFigures figures;
};

/// Yields what happens to the OBU, in order of time. It may hear what the OBU sends, but never reads its
/// state.
class Source {
public:
    virtual ~Source() = default;

    /// Nothing once the run's duration or the file has ended. Throws InputError.
    virtual std::optional<Stimulus> next() = 0;
    /// The vehicle's clock at simulated time zero.
    virtual Time64 epoch() const = 0;
    virtual std::string vehicle_name(VehicleIndex vehicle) const = 0;
    /// The share of a file that has been read.
    virtual std::optional<double> progress() const { return std::nullopt; }
    virtual SourceReport report() const = 0;

    /// If so, it must hear what became of each OwnMessage, and yields Pauses until it has. Never without
    /// TrafficRun::reports_own_frames.
    virtual bool listens() const { return false; }
    /// The OBU has sent this secured message or, if it is empty, dropped one. Call it while holding a Pause,
    /// no later than that one's time; the Pause is then void.
    virtual void hear_obu(SimTime /*time*/, ByteSpan /*message*/) {}
};

}  // namespace obu
