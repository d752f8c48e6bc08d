#include "models/fabric/slots/parser.h"

#include <algorithm>
#include <cmath>

#include "obusim/message_writer.h"

namespace obu {
namespace {

constexpr Psid kDenmPsid = 37;
constexpr std::size_t kBytesPerCycle = 4;

std::uint8_t flag_if(bool condition, std::uint8_t flag) {
    return condition ? flag : 0;
}

}  // namespace

Cycles Parser::describe(ByteSpan bytes, Descriptor& descriptor) const {
    descriptor = {};
    if (bytes.size() <= params_.message_bytes) {
        descriptor.message = parse_secured_message(bytes, params_.schemes);
    }
    switch (descriptor.message.kind) {
        case SecuredMessage::Kind::Signed:
            descriptor.kind = describe_signed(descriptor);
            break;
        case SecuredMessage::Kind::Encrypted:
            descriptor.kind = describe_encrypted(descriptor);
            break;
        case SecuredMessage::Kind::Unsecured:
            descriptor.kind = SlotKind::Unsecured;
            break;
        case SecuredMessage::Kind::Unsupported:
            descriptor.kind = SlotKind::Unsupported;
            break;
        case SecuredMessage::Kind::Malformed:
            break;
    }
    Cycles cycles = (bytes.size() + kBytesPerCycle - 1) / kBytesPerCycle;
    if (descriptor.has(slot_flag::kCertificate)) {
        const Certificate& certificate = descriptor.certificate();
        cycles += certificate.key.scheme->facts().hash.cycles(certificate.encoded.size());
    }
    return cycles;
}

SlotKind Parser::describe_signed(Descriptor& descriptor) const {
    const auto& data = descriptor.signed_data();
    descriptor.scheme = data.signature.scheme;
    descriptor.signer = data.signer_digest;
    descriptor.flags = flag_if(data.is_multi_hop, slot_flag::kMultiHop) |
                       flag_if(data.is_multi_hop || data.psid == kDenmPsid, slot_flag::kEvent);
    if (const auto& certificate = data.certificate) {
        descriptor.certificate_hash = certificate_hash(*certificate);
        descriptor.signer = hashed_id8(descriptor.certificate_hash);
        descriptor.flags |= slot_flag::kCertificate |
                            flag_if(certificate->is_implicit, slot_flag::kImplicit) |
                            flag_if(certificate->key.is_packed, slot_flag::kCompressed);
    }
    if (position_ && data.position) {
        const double steps = std::ceil(distance_m(*position_, *data.position) / kMetresPerDistanceStep);
        descriptor.distance = static_cast<std::uint8_t>(std::min<double>(kUnknownDistance - 1, steps));
    }
    const bool is_supported =
        supports(descriptor.scheme) && (!data.certificate || supports(data.certificate->key.scheme));
    return is_supported ? SlotKind::Signed : SlotKind::Unsupported;
}

SlotKind Parser::describe_encrypted(Descriptor& descriptor) const {
    const auto& data = descriptor.message.encrypted_data;
    descriptor.scheme = data.ephemeral_key.scheme;
    descriptor.flags = flag_if(data.ephemeral_key.is_packed, slot_flag::kCompressed);
    if (data.recipient != params_.recipient) {
        return SlotKind::Undecryptable;
    }
    return supports(descriptor.scheme) ? SlotKind::Encrypted : SlotKind::Unsupported;
}

bool Parser::supports(const Scheme* scheme) const {
    return std::count(params_.supported.begin(), params_.supported.end(), scheme) > 0;
}

void Parser::compose(Slot& slot, ByteSpan payload, Psid psid, bool attach_certificate) const {
    // ETSI TS 103 097 asks for the location in a DENM and forbids it in a CAM.
    const auto location = psid == kDenmPsid ? position_ : std::nullopt;
    slot.bytes = encode_to_be_signed(payload, {psid, slot.arrival_clock, location});
    auto& descriptor = slot.descriptor = {};
    descriptor.kind = SlotKind::Own;
    descriptor.flags = flag_if(attach_certificate, slot_flag::kCertificate);
    descriptor.scheme = params_.own_scheme;
    auto& data = descriptor.message.signed_data;

    data.to_be_signed = slot.bytes;
    data.psid = psid;
}

}  // namespace obu
