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
    if (bytes.size() <= kMaxMessageBytes) {
        descriptor.message = parse_secured_message(bytes);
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
    const Cycles hashed_blocks =
        descriptor.has(slot_flag::kCertificate) ? sha2_blocks(descriptor.certificate().encoded.size()) : 0;
    return (bytes.size() + kBytesPerCycle - 1) / kBytesPerCycle + kHashBlockCycles * hashed_blocks;
}

SlotKind Parser::describe_signed(Descriptor& descriptor) const {
    const auto& data = descriptor.signed_data();
    descriptor.curve = data.signature.curve;
    descriptor.signer = data.signer_digest;
    descriptor.flags = flag_if(data.is_multi_hop, slot_flag::kMultiHop) |
                       flag_if(data.is_multi_hop || data.psid == kDenmPsid, slot_flag::kEvent);
    if (const auto& certificate = data.certificate) {
        descriptor.certificate_hash = certificate_hash(*certificate);
        descriptor.signer = hashed_id8(descriptor.certificate_hash, hash_for(certificate->key.curve));
        descriptor.flags |= slot_flag::kCertificate |
                            flag_if(certificate->is_implicit, slot_flag::kImplicit) |
                            flag_if(certificate->key.compressed, slot_flag::kCompressed);
    }
    if (position_ && data.position) {
        const double steps = std::ceil(distance_m(*position_, *data.position) / kMetresPerDistanceStep);
        descriptor.distance = static_cast<std::uint8_t>(std::min<double>(kUnknownDistance - 1, steps));
    }
    return has_curve(descriptor.curve) ? SlotKind::Signed : SlotKind::Unsupported;
}

SlotKind Parser::describe_encrypted(Descriptor& descriptor) const {
    const auto& data = descriptor.message.encrypted_data;
    descriptor.curve = data.ephemeral_key.curve;
    descriptor.flags = flag_if(data.ephemeral_key.compressed, slot_flag::kCompressed);
    if (data.recipient != params_.recipient) {
        return SlotKind::Undecryptable;
    }
    return has_curve(descriptor.curve) ? SlotKind::Encrypted : SlotKind::Unsupported;
}

bool Parser::has_curve(CurveId curve) const {
    return std::count(params_.curves.begin(), params_.curves.end(), curve) > 0;
}

void Parser::compose(Slot& slot, ByteSpan payload, Psid psid, bool attach_certificate) const {
    // ETSI TS 103 097 asks for the location in a DENM and forbids it in a CAM.
    const auto location = psid == kDenmPsid ? position_ : std::nullopt;
    slot.bytes = encode_to_be_signed(payload, {psid, slot.arrival_clock, location});
    auto& descriptor = slot.descriptor = {};
    descriptor.kind = SlotKind::Own;
    descriptor.flags = flag_if(attach_certificate, slot_flag::kCertificate);
    descriptor.curve = params_.own_curve;
    auto& data = descriptor.message.signed_data;
    data.hash = hash_for(params_.own_curve);
    data.to_be_signed = slot.bytes;
    data.psid = psid;
}

}  // namespace obu
