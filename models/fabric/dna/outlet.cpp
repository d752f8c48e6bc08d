#include "models/fabric/dna/outlet.h"

#include "models/fabric/slots/firmware_fault.h"
#include "models/tlm/record.h"
#include "obusim/message_writer.h"
#include "obusim/noc_map.h"

namespace obu {
namespace {

/// Rejections, and drops, run in the same order as codes and as outcomes.
std::optional<Outcome> in_range(VerdictCode code, VerdictCode first, VerdictCode last,
                                Outcome first_outcome) {
    if (code < first || code > last) {
        return std::nullopt;
    }
    return static_cast<Outcome>(static_cast<int>(first_outcome) + static_cast<int>(code) -
                                static_cast<int>(first));
}

}  // namespace

Outcome Outlet::outcome_of(VerdictCode code, const Slot& slot) {
    using Code = VerdictCode;
    require_idle(slot);
    if (const auto drop = in_range(code, Code::QueueFull, Code::Skipped, Outcome::QueueFull)) {
        return *drop;
    }
    if (code == Code::SendWithCertificate || code == Code::SendWithDigest) {
        require(slot.results.own_signature.has_value(), slot, "ENGINE_SIGN first");
        return Outcome::Signed;
    }
    const auto rejection = in_range(code, Code::BadSignature, Code::Revoked, Outcome::BadSignature);
    if (!rejection && code != Code::Pass && code != Code::PassAndRoute) {
        throw FirmwareFault("is no verdict");
    }
    require(!slot.is_own, slot, "a received message");
    return rejection.value_or(Outcome::Verified);
}

void Outlet::carry_out(VerdictCode code, Outcome outcome, Slot& slot) {
    const SimTime time = dna_.time();
    wide_.catch_up(time);
    small_.catch_up(time);
    dna_.slots.decide(slot, outcome, time);
    if (is_dropped(outcome)) {
        dna_.slots.release(slot);
    } else if (is_rejected(outcome)) {
        notify(slot);
    } else if (code == VerdictCode::Pass) {
        deliver(slot, small_noc::kIpm);
    } else if (code == VerdictCode::PassAndRoute) {
        deliver(slot, small_noc::kIpm | small_noc::kRouting);
    } else {
        transmit(slot, code == VerdictCode::SendWithCertificate);
    }
}

Port::Done Outlet::release(Slot& slot) {
    return [this, &slot](ByteSpan) { dna_.slots.release(slot); };
}

void Outlet::deliver(Slot& slot, std::uint64_t nodes) {
    const auto& data = slot.descriptor.signed_data();
    const auto priority = slot.descriptor.has(slot_flag::kEvent) ? Priority::High : Priority::Low;
    small_.write({nodes + small_noc::kPayload, dna_.slots.label(slot), priority},
                 bytes_of<small_noc::PsidField>(data.psid),
                 slot.descriptor.kind == SlotKind::Signed ? data.payload : ByteSpan(slot.bytes),
                 release(slot));
}

void Outlet::notify(Slot& slot) {
    const auto outcome = static_cast<std::uint8_t>(dna_.slots.books(slot).outcome);
    small_.write({(small_noc::kIpm | small_noc::kRouting) + small_noc::kNotice, dna_.slots.label(slot)},
                 bytes_of(outcome), bytes_of(slot.descriptor.signer), release(slot));
}

void Outlet::notify(const SlotBank::Drop& drop) {
    const auto nodes = small_noc::kIpm | (drop.is_own ? 0 : small_noc::kRouting);
    small_.catch_up(drop.time);
    small_.write({nodes + small_noc::kNotice, drop.message},
                 bytes_of(static_cast<std::uint8_t>(drop.outcome)), bytes_of(HashedId8{0}));
}

void Outlet::transmit(Slot& slot, bool attach_certificate) {
    const auto message =
        encode_signed_message(slot.bytes, attach_certificate ? ByteSpan(slot.own_certificate) : ByteSpan(),
                              slot.descriptor.signer, *slot.results.own_signature);
    wide_.write({wide_noc::kRadio + wide_noc::kSecured, dna_.slots.label(slot), Priority::High}, message, {},
                release(slot));
}

}  // namespace obu
