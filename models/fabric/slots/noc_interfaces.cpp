#include "models/fabric/slots/noc_interfaces.h"

#include <utility>

#include "models/lib/base/renew.h"
#include "models/tlm/record.h"
#include "obusim/noc_map.h"

namespace obu {

FrameInterface::FrameInterface(const sc_core::sc_module_name& name, double clock_mhz, const Parser& parser,
                               SlotBank& slots, EventFifo& events)
    : Inlet(name, wide_noc::kMailboxes), clock_(clock_mhz), parser_(parser), slots_(slots), events_(events) {}

SimTime FrameInterface::begin(const Message& message, SimTime start) {
    if (message.mailbox == wide_noc::kNoEnvelope) {
        descriptor_ = {SlotKind::Unsecured};
        return {};
    }
    const Network network =
        message.mailbox == wide_noc::kSecuredByEtsi ? Network::GeoNetworking : Network::Wsmp;
    const auto duration = clock_.time(parser_.describe(message.bytes, network, descriptor_));
    activity({Block::Parser, 0, start, start + duration, message.id, "parse"});
    return duration;
}

void FrameInterface::end(Message& message) {
    if (!parser_.fits(message.bytes, descriptor_)) {
        slots_.turn_away(message.id, false, Outcome::TooLong, now());
    } else if (auto* slot = slots_.admit(message.id, false, now())) {
        // The swap leaves the bytes where the descriptor's spans point.
        slot->bytes.swap(message.bytes);
        renew(slot->descriptor, [this] { return std::move(descriptor_); });
        slot->arrival_clock = parser_.clock_at(now());
        events_.post({Unit::Radio, slot->number});
    }
}

void FrameInterface::abandon(Message& message) {
    slots_.turn_away(message.id, false, Outcome::Reset, now());
}

RequestInterface::RequestInterface(const sc_core::sc_module_name& name, Parser& parser, SlotBank& slots,
                                   EventFifo& events)
    : Inlet(name, small_noc::kRequestMailboxes), parser_(parser), slots_(slots), events_(events) {}

void RequestInterface::end(Message& message) {
    const ByteSpan bytes(message.bytes);
    const ByteSpan payload = bytes.subspan(std::min(sizeof(small_noc::PsidField), bytes.size()));
    const Psid psid = number_from<small_noc::PsidField>(bytes);
    if (message.mailbox == small_noc::kChangePseudonym) {
        parser_.restart_pieces();
        events_.post_once(Unit::Ipm, UnitStatus::ChangePseudonym);
    } else if (!parser_.fits_own(payload, psid)) {
        slots_.turn_away(message.id, true, Outcome::TooLong, now());
    } else if (auto* slot = slots_.admit(message.id, true, now())) {
        slot->arrival_clock = parser_.clock_at(now());
        parser_.compose(*slot, payload, psid, message.mailbox == small_noc::kSignWithCertificate);
        events_.post({Unit::Ipm, slot->number});
    }
}

void RequestInterface::abandon(Message& message) {
    if (message.mailbox != small_noc::kChangePseudonym) {
        slots_.turn_away(message.id, true, Outcome::Reset, now());
    }
}

}  // namespace obu
