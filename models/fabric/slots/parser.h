#pragma once

#include <optional>
#include <vector>

#include "models/fabric/slots/slot.h"

namespace obu {

/// Fills descriptors. It reads a 32-bit word a cycle, and has a hash core of its own that gives an attached
/// certificate its id.
class Parser {
public:
    struct Params {
        /// Those that the engines have.
        std::vector<CurveId> curves;
        CurveId own_curve = CurveId::P256;
        /// The certificate to which others encrypt.
        std::optional<HashedId8> recipient;
        Time64 epoch = 0;
    };

    explicit Parser(Params params) : params_(std::move(params)) {}

    void set_position(const std::optional<GeoPosition>& position) { position_ = position; }

    /// Returns the cycles that it takes.
    Cycles describe(ByteSpan bytes, Descriptor& descriptor) const;
    /// Puts the header on a payload of the vehicle's own.
    void compose(Slot& slot, ByteSpan payload, Psid psid, bool attach_certificate) const;

private:
    SlotKind describe_signed(Descriptor& descriptor) const;
    SlotKind describe_encrypted(Descriptor& descriptor) const;
    bool has_curve(CurveId curve) const;

    Params params_;
    std::optional<GeoPosition> position_;
};

/// The vehicle's clock.
constexpr Time64 time64_at(Time64 epoch, SimTime time) {
    return epoch + static_cast<Time64>(std::chrono::duration_cast<std::chrono::microseconds>(time).count());
}

}  // namespace obu
