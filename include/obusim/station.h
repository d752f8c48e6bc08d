#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "obusim/medium.h"

namespace obu {

/// A scheme and permissions other than the profile's, with the authority that certifies them.
struct PseudonymKind;

/// The ways to spoil a message. A replay or a flood is no change to a message, and is not among them.
enum class Damage {
    None,
    ForgedSignature,
    ForgedCertificate,
    ExpiredCertificate,
    NotPermitted,
    KeyOffCurve,
    UnknownIssuer,
    Stale,
    Future,
    Malformed,
    Unsupported,
    Unsecured,
    DamagedCiphertext,
    WrongRecipient,
    /// Needs TrafficParams::revocation_entries or traffic.revoked_fraction above 0.
    Revoked,
    // Of the message's signature or its certificate's: the post-quantum part is wrong, or a hybrid's is gone.
    // ForgedSignature and ForgedCertificate spoil a hybrid's ECDSA alone.
    ForgedLatticeSignature,
    ForgedLatticeCertificate,
    StrippedSignature,
    StrippedCertificate,
    /// One byte of the message, in any of its fragments.
    SpoiltFragment,
    /// Nothing is sent but a short first fragment, under a made-up signer.
    LoneFragment,
};

/// What a message signs, from the GeoNetworking common header on if it has one.
struct Payload {
    Network network = Network::GeoNetworking;
    Psid psid = 0;
    Bytes bytes;
};

/// A message that a station wants signed and sent.
struct Broadcast {
    std::shared_ptr<Pseudonym> signer;
    /// What it says of its sender.
    Motion motion;
    /// Two messages of one signer with the same time are one message, and the second is a replay.
    Time64 generated = 0;
    std::uint16_t sequence = 0;
    /// Anything but a vehicle's beacon. With no `payload`, a multi-hop event message.
    bool is_event = false;
    bool attach_certificate = true;
    bool is_encrypted = false;
    /// Damage to the certificate puts a new, bad one in the signer's place.
    Damage damage = Damage::None;

    // For the scoreboard alone.
    std::optional<VehicleIndex> vehicle = {};
    bool is_flood = false;

    /// Null for the profile's, with no path history.
    std::shared_ptr<const Payload> payload = {};
    /// Whose certificates it asks for; null if nobody's.
    std::shared_ptr<const Signers> requests = {};
};

/// The run, as a station sees it: the road and the air, and never the OBU's inner state.
class Scene {
public:
    virtual ~Scene() = default;

    virtual SimTime now() const = 0;
    /// What every honest clock shows now.
    virtual Time64 clock() const = 0;
    virtual const World& world() const = 0;
    /// Whether it is among the TrafficParams::equipped_share. To all else here, the others are absent.
    virtual bool is_equipped(const World::Vehicle& vehicle) const = 0;
    /// From the OBU; nothing unless both are present and within TrafficParams::range_m.
    virtual std::optional<double> distance_m(const World::Vehicle& vehicle) const = 0;
    /// The same within TrafficParams::horizon_m(): a vehicle for which there is one is on the air.
    virtual std::optional<double> radio_distance_m(const World::Vehicle& vehicle) const = 0;

    /// For Transmitter::id.
    virtual std::uint64_t new_transmitter() = 0;
    virtual std::shared_ptr<Pseudonym> new_pseudonym() = 0;
    /// The one that a vehicle holds after so many changes, whatever else has happened in the run.
    virtual std::shared_ptr<Pseudonym> pseudonym_of(VehicleIndex vehicle, std::uint64_t changes) const = 0;
    /// Only while the station is created: the OBU then trusts the kind's authority. Without `is_implicit` the
    /// certificates are of the profile's form.
    virtual const PseudonymKind& enrol(const Scheme& scheme, std::vector<Psid> psids,
                                       std::optional<bool> is_implicit) = 0;
    virtual std::shared_ptr<Pseudonym> pseudonym_of(const PseudonymKind& kind, VehicleIndex vehicle,
                                                    std::uint64_t changes) const = 0;
    virtual std::shared_ptr<Pseudonym> signer_of(const Transmission& frame) const = 0;

    // Nothing is sent while the OBU's vehicle is absent.
    virtual void send(const Broadcast& message, const Transmitter& from) = 0;
    /// Sends the bytes of another station's frame again.
    virtual void replay(const Transmission& frame, const Transmitter& from) = 0;
    /// Passes an OwnMessage or an OwnPseudonymChange to the OBU, now.
    virtual void ask_obu(Stimulus request) = 0;

    /// As Medium::reaches().
    virtual bool reaches(const Transmission& frame, Place listener) = 0;
    /// As Medium::keep_reached().
    virtual std::size_t keep_reached(const Transmission& frame, Hearer* hearers, std::size_t count) = 0;
    /// As Medium::sensed_share().
    virtual double sensed_share(double distance_m) const = 0;
    /// Of a plain message.
    virtual SimTime airtime(bool is_event, bool attach_certificate) const = 0;
    /// Of this one, were it neither damaged nor encrypted.
    virtual SimTime airtime(const Broadcast& message) const = 0;
    /// The sum of every Station::load_beside().
    virtual AirLoad load_beside(const AirLoad& neighbours) const = 0;
};

/// The senders of one kind: all the vehicles, say, or an attacker. It decides what they send and when, given
/// what they have heard. Give it random streams of its own, so that it changes no other's draws.
class Station {
public:
    virtual ~Station() = default;

    /// Of the next step, not before the present; kNever if there is none.
    virtual SimTime next_time() const = 0;
    virtual void step() = 0;
    /// The world has changed, and new vehicles have taken these seats. The first call is at time zero, before
    /// any step; until then the world is empty.
    virtual void meet(const std::vector<Seat>& /*arrivals*/) {}
    /// The medium has settled a frame of any station, or of the OBU. To answer it, plan a step.
    virtual void hear(const Transmission& /*frame*/, const Fate& /*fate*/) {}
    /// If any station does, the OBU's frames go on the air when and as it has signed them. Otherwise they go
    /// as the vehicle asks for them, and the traffic never waits for the OBU.
    virtual bool listens_to_obu() const { return false; }

    /// What it steadily adds to this load of the neighbours, from which congestion control starts.
    virtual AirLoad load_beside(const AirLoad& /*neighbours*/) const { return {}; }
    virtual void add_figures(PartFigures& /*figures*/) const {}
};

/// One kind of station. All take part in a run among vehicles; steps of the same time go in their order.
struct StationType {
    std::string name;
    std::vector<PartKey> keys;
    /// Null if the keys ask for none. The Scene outlives the station; the other arguments do not. Throws
    /// InputError.
    std::function<std::unique_ptr<Station>(Scene&, const TrafficParams&, const TrafficRun&)> create;
};

using StationRegistry = std::vector<StationType>;

StationRegistry builtin_stations();

}  // namespace obu
