#include "models/fabric/endpoints/endpoints.h"

#include "models/tlm/record.h"
#include "obusim/noc_map.h"

namespace obu {

Sink::Sink(const sc_core::sc_module_name& name, Endpoint endpoint, SimTime service)
    : Inlet(name, small_noc::kEndpointMailboxes), endpoint_(endpoint), service_(service) {}

void Sink::end(Message& message) {
    const bool is_notice = message.mailbox == small_noc::kNotice;
    const bool has_psid = endpoint_ != Endpoint::Radio && !is_notice;
    const auto header = has_psid ? std::min(sizeof(small_noc::PsidField), message.bytes.size()) : 0;
    deliveries({message.id, message.arrival, endpoint_, is_notice, ByteSpan(message.bytes).subspan(header)});
}

Radio::Radio(const sc_core::sc_module_name& name, const Params& params)
    : Sink(name, Endpoint::Radio), out("out", params.port), frames_(params.frames) {
    if (params.reassembly) {
        reassembly_.emplace(*params.reassembly);
    }
}

std::optional<Bytes> Radio::join(ByteSpan frame) {
    const auto fragment = reassembly_ ? read_fragment(frame) : std::nullopt;
    return fragment ? reassembly_->add_fragment(*fragment, now()) : std::nullopt;
}

void Radio::receive(MessageId id, ByteSpan message, bool has_envelope, Network network) {
    if (out.backlog() >= frames_) {
        verdicts({id, now(), Outcome::QueueFull});
        return;
    }
    const auto secured = network == Network::GeoNetworking ? wide_noc::kSecuredByEtsi : wide_noc::kSecured;
    const auto completed =
        reassembly_ && has_envelope ? reassembly_->add_piece_of(message, now()) : std::nullopt;
    out.write({wide_noc::kSecurityModule + (has_envelope ? secured : wide_noc::kNoEnvelope), id},
              completed ? ByteSpan(*completed) : message);
}

void Radio::reset() {
    for (const auto& frame : out.take_back_waiting()) {
        verdicts({frame.message, now(), Outcome::Reset});
    }
    if (reassembly_) {
        reassembly_->clear();
    }
    Sink::reset();
}

Ipm::Ipm(const sc_core::sc_module_name& name, const Params& params)
    : Sink(name, Endpoint::Ipm, params.service), out("out", params.port) {}

void Ipm::send(MessageId id, ByteSpan payload, Psid psid, bool attach_certificate) {
    if (out.backlog() >= kBufferedRequests) {
        verdicts({id, now(), Outcome::QueueFull});
        return;
    }
    const auto mailbox = attach_certificate ? small_noc::kSignWithCertificate : small_noc::kSignWithDigest;
    out.write({small_noc::kSecurityModule + mailbox, id, Priority::High},
              bytes_of<small_noc::PsidField>(psid), payload);
}

void Ipm::change_pseudonym() {
    out.write({small_noc::kSecurityModule + small_noc::kChangePseudonym, kNoMessage, Priority::High}, {});
}

void Ipm::reset() {
    for (const auto& request : out.take_back_waiting()) {
        if ((request.address & kOffsetMask) != small_noc::kChangePseudonym) {
            verdicts({request.message, now(), Outcome::Reset});
        }
    }
    Sink::reset();
}

}  // namespace obu
