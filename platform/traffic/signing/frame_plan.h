#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "models/lib/wire/fragments.h"
#include "models/lib/wire/geonetworking.h"
#include "obusim/credentials.h"
#include "obusim/station.h"

namespace obu {

enum class CertificateDefect {
    None,
    Forged,
    Expired,
    NotPermitted,
    KeyOffCurve,
    UnknownIssuer,
    Revoked,
    ForgedLattice,
    Stripped
};

class CertificateAuthority;

struct PseudonymKind {
    /// From 1. It keeps the serials of different kinds apart.
    std::uint64_t number = 0;
    const CertificateAuthority* authority = nullptr;
    const Scheme* scheme = nullptr;
    std::vector<Psid> psids;
    bool is_implicit = false;
};

/// A sender's certificate. It is issued, on any thread, when the first frame under it is signed.
struct Pseudonym {
    enum class Owner { Obu, Neighbour, Attacker, Stranger, Revoked };
    /// Different for each owner, vehicle and count.
    static constexpr std::uint64_t serial_of(Owner owner, VehicleIndex vehicle, std::uint64_t count) {
        return static_cast<std::uint64_t>(owner) << 60 | ((std::uint64_t{vehicle} << 28) + count);
    }

    std::uint64_t serial = 0;
    bool is_implicit = false;
    CertificateDefect defect = CertificateDefect::None;
    std::size_t certificate_bytes = 0;
    /// Null for the profile's.
    const PseudonymKind* kind = nullptr;

    /// The planner's alone.
    PieceTurns piece_turns;

    std::once_flag issued;
    Credential credential;
};

/// What becomes of a message on its way to the air.
enum class Form {
    Signed,
    Encrypted,
    DamagedCiphertext,
    ForAnother,
    Unsecured,
    Malformed,
    Unsupported,
    ForgedLattice,
    Stripped,
    Spoilt,
    LoneFragment
};

/// The message that several frames share. The first of them to need it signs it, on any thread.
struct SharedMessage {
    std::once_flag made;
    Frame whole;
};

/// All that fixes a frame's bytes, so a copy of the plan is a replay.
struct FramePlan {
    std::shared_ptr<Pseudonym> signer;
    /// Different for each message. It fixes the nonce.
    std::uint64_t serial = 0;
    SenderState station;
    bool is_event = false;
    bool attach_certificate = true;
    bool is_forged = false;
    Form form = Form::Signed;
    /// As in Broadcast.
    std::shared_ptr<const Payload> payload = {};
    std::shared_ptr<const Signers> requests = {};
    /// Of the certificate, if the message carries one in its place.
    std::optional<std::uint8_t> piece = {};
    /// Which of that message's fragments the frame is.
    std::uint8_t fragment = 0;
    /// Null if the frame is a whole message.
    std::shared_ptr<SharedMessage> shared = {};
};

/// The plans of the `count` frames in which a message is sent.
inline std::vector<FramePlan> in_frames(FramePlan message, std::size_t count) {
    message.shared = count > 1 ? std::make_shared<SharedMessage>() : nullptr;
    std::vector<FramePlan> frames;
    for (; frames.size() < count; ++message.fragment) {
        frames.push_back(message);
    }
    return frames;
}

/// What the OBU has put on the air.
struct OwnFrame {
    std::size_t bytes = 0;
    /// Its place in Provisioning::pseudonyms.
    std::uint64_t signer = 0;
    bool has_certificate = false;
    std::shared_ptr<const Signers> requests = {};
};

/// What a planner has counted so far, warm-up aside.
struct Tally {
    std::optional<SourceReport::Neighbours> neighbours;
    SimTime time{};
    /// As Source::progress().
    std::optional<double> progress;
    SimTime airtime{};
    std::uint64_t frames_sent = 0;
    /// Without its busy ratio.
    ChannelReport channel;
    PartFigures figures;
};

struct PlannedStimulus {
    /// Of a frame, only the number and the truth are filled in.
    Stimulus stimulus;
    FramePlan frame;
    /// Carried along so that a report does not depend on how far the planner has run ahead.
    Tally tally;
};

/// A Source whose frames are not yet signed. It does no curve arithmetic, so no backend changes its plans.
class Planner {
public:
    virtual ~Planner() = default;

    virtual std::optional<PlannedStimulus> next() = 0;
    virtual Tally tally() const = 0;
    virtual SourceReport report(const Tally& tally) const = 0;
    virtual std::string vehicle_name(VehicleIndex vehicle) const = 0;

    // As in Source.
    virtual bool listens() const { return false; }
    virtual void hear_obu(SimTime /*time*/, const std::optional<OwnFrame>& /*frame*/) {}
    /// It has planned an own message of which it has yet to hear. Call next() only once the OBU has been
    /// given all that came before.
    virtual bool awaits_obu() const { return false; }
};

}  // namespace obu
