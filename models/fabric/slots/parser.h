#pragma once

#include <optional>
#include <vector>

#include "models/fabric/slots/request_list.h"
#include "models/fabric/slots/slot.h"
#include "models/lib/wire/fragments.h"

namespace obu {

/// Fills descriptors. It reads a 32-bit word a cycle, and has a hash core of its own that gives each attached
/// certificate its id.
class Parser {
public:
    struct Params {
        Schemes schemes;
        /// Those for which the OBU has an engine.
        std::vector<const Scheme*> supported;
        /// A longer message is malformed.
        std::size_t message_bytes = kMaxFrameBytes;

        const Scheme* own_scheme = nullptr;
        /// The certificate to which others encrypt.
        std::optional<HashedId8> recipient;
        Time64 epoch = 0;
        /// The key container has room for CAs from the air.
        bool learns_authorities = true;
        std::size_t certificate_requests = 0;
        /// 0: a slot holds any message.
        std::size_t slot_bytes = 0;
        /// Those of `supported` that no sender's key may have.
        std::vector<const Scheme*> only_of_authorities = {};
        /// Over which beacons spread an own certificate, and its length.
        std::uint8_t own_pieces = 1;
        std::size_t own_certificate_bytes = 0;
    };

    explicit Parser(Params params) : params_(std::move(params)), requests_(params_.certificate_requests) {}

    /// What compose() adds to the next CAM.
    RequestList& requests() { return requests_; }

    void set_position(const std::optional<GeoPosition>& position) { position_ = position; }
    /// The vehicle's clock shows `reading` at `time`, and runs on from there.
    void set_clock(SimTime time, Time64 reading) { params_.epoch = reading - microseconds_in(time); }
    Time64 clock_at(SimTime time) const { return params_.epoch + microseconds_in(time); }

    /// Returns the cycles that it takes.
    Cycles describe(ByteSpan bytes, Network network, Descriptor& descriptor) const;
    /// Whether a slot has room for it. Of a message that can only be rejected, the start will do.
    bool fits(ByteSpan bytes, const Descriptor& descriptor) const;
    /// Whether a slot has room for it once it is signed, with a certificate.
    bool fits_own(ByteSpan payload, Psid psid) const;
    /// Puts the header on a payload of the vehicle's own.
    void compose(Slot& slot, ByteSpan payload, Psid psid, bool attach_certificate);
    /// The rest of the present certificate is no longer worth sending.
    void restart_pieces() { piece_turns_ = {}; }

private:
    static Time64 microseconds_in(SimTime time) { return time / std::chrono::microseconds(1); }
    SlotKind describe_signed(Descriptor& descriptor, Cycles& cycles) const;
    SlotKind describe_authorities(Descriptor& descriptor, Cycles& cycles) const;
    SlotKind describe_encrypted(Descriptor& descriptor) const;
    bool supports(const Scheme* scheme) const;
    bool supports_sender(const Scheme* scheme) const;

    Params params_;
    RequestList requests_;
    PieceTurns piece_turns_;
    std::optional<GeoPosition> position_;
};

}  // namespace obu
