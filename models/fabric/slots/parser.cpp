#include "models/fabric/slots/parser.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/lib/base/renew.h"
#include "models/lib/trust/chain.h"
#include "obusim/message_writer.h"

namespace obu {
namespace {

constexpr Psid kDenmPsid = 37;
constexpr std::size_t kBytesPerCycle = 4;

std::uint8_t flag_if(bool condition, std::uint8_t flag) {
    return condition ? flag : 0;
}

Digest hash_at_cost(const Certificate& certificate, Cycles& cycles) {
    cycles += certificate.key.scheme->facts().hash.cycles(certificate.encoded.size());
    return certificate_hash(certificate);
}

}  // namespace

Cycles Parser::describe(ByteSpan bytes, Network network, Descriptor& descriptor) const {
    renew(descriptor);
    descriptor.network = network;
    Cycles cycles = (bytes.size() + kBytesPerCycle - 1) / kBytesPerCycle;
    if (bytes.size() <= params_.message_bytes) {
        renew(descriptor.message, [&] { return parse_secured_message(bytes, params_.schemes); });
    }
    switch (descriptor.message.kind) {
        case SecuredMessage::Kind::Signed:
            descriptor.kind = describe_signed(descriptor, cycles);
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
    return cycles;
}

SlotKind Parser::describe_signed(Descriptor& descriptor, Cycles& cycles) const {
    const auto& data = descriptor.signed_data();
    descriptor.scheme = data.signature.scheme;
    descriptor.signer = data.signer_digest;
    descriptor.flags = flag_if(data.is_multi_hop, slot_flag::kMultiHop) |
                       flag_if(data.is_multi_hop || data.psid == kDenmPsid, slot_flag::kEvent);
    if (const auto& certificate = data.certificate) {
        descriptor.certificate_hash = hash_at_cost(*certificate, cycles);
        descriptor.signer = hashed_id8(descriptor.certificate_hash);
        descriptor.flags |= slot_flag::kCertificate |
                            flag_if(certificate->is_implicit, slot_flag::kImplicit) |
                            flag_if(certificate->key.is_packed, slot_flag::kCompressed);
    }
    if (position_ && data.position) {
        const double steps = std::ceil(distance_m(*position_, *data.position) / kMetresPerDistanceStep);
        descriptor.distance = static_cast<std::uint8_t>(std::min<double>(kUnknownDistance - 1, steps));
    }
    if (data.has_both_requests) {
        return SlotKind::Malformed;
    }
    const auto& certificate = data.certificate;
    const bool is_supported =
        supports_sender(descriptor.scheme) && data.issuers.size() <= kMaxListedIssuers &&
        (!certificate || (supports_sender(certificate->key.scheme) && trust::is_supported(*certificate)));
    return is_supported ? describe_authorities(descriptor, cycles) : SlotKind::Unsupported;
}

SlotKind Parser::describe_authorities(Descriptor& descriptor, Cycles& cycles) const {
    const auto& data = descriptor.signed_data();
    // A root vouches for nothing, and only a message under it could prove an implicit CA.
    const auto add_if_learnable = [&](const ParsedCertificate& parsed, const Digest& hash, bool is_listed) {
        const Certificate& certificate = parsed.certificate;
        if (params_.learns_authorities && parsed.status == CertificateStatus::Ok && certificate.issuer &&
            !certificate.is_implicit && !certificate.issue_permissions.empty() &&
            supports(certificate.key.scheme)) {
            descriptor.authorities.insert(descriptor.authorities.begin(), {certificate, hash, is_listed});
        }
    };
    // Nothing may follow a root, and no hash ends in the 0 that stands for its issuer.
    HashedId8 named = data.certificate ? data.certificate->issuer.value_or(0) : 0;
    for (const ByteSpan encoded : data.issuers) {
        const ParsedCertificate parsed = parse_certificate(encoded, params_.schemes);
        if (parsed.status == CertificateStatus::Unsupported) {
            return SlotKind::Unsupported;
        }
        const Digest hash = hash_at_cost(parsed.certificate, cycles);
        if (named != hashed_id8(hash)) {
            return SlotKind::Malformed;
        }
        named = parsed.certificate.issuer.value_or(0);
        add_if_learnable(parsed, hash, true);
    }
    if (!data.requested_certificate.empty()) {
        const ParsedCertificate parsed = parse_certificate(data.requested_certificate, params_.schemes);
        if (parsed.status == CertificateStatus::Ok) {
            add_if_learnable(parsed, hash_at_cost(parsed.certificate, cycles), false);
        }
    }
    return SlotKind::Signed;
}

SlotKind Parser::describe_encrypted(Descriptor& descriptor) const {
    const auto& data = descriptor.message.encrypted_data;
    descriptor.scheme = data.ephemeral_key.scheme;
    descriptor.flags = flag_if(data.ephemeral_key.is_packed, slot_flag::kCompressed);
    if (data.recipient != params_.recipient) {
        return SlotKind::Undecryptable;
    }
    return supports_sender(descriptor.scheme) ? SlotKind::Encrypted : SlotKind::Unsupported;
}

bool Parser::supports(const Scheme* scheme) const {
    return std::count(params_.supported.begin(), params_.supported.end(), scheme) > 0;
}

bool Parser::fits(ByteSpan bytes, const Descriptor& descriptor) const {
    return params_.slot_bytes == 0 || bytes.size() <= params_.slot_bytes ||
           (descriptor.kind != SlotKind::Signed && descriptor.kind != SlotKind::Encrypted);
}

bool Parser::fits_own(ByteSpan payload, Psid psid) const {
    const HeaderInfo header{psid, 0, psid == kDenmPsid ? position_ : std::nullopt};
    return params_.slot_bytes == 0 ||
           signed_message_bytes(payload.size(), header, params_.own_certificate_bytes, *params_.own_scheme) <=
               params_.slot_bytes;
}

bool Parser::supports_sender(const Scheme* scheme) const {
    const auto& reserved = params_.only_of_authorities;
    return supports(scheme) && std::count(reserved.begin(), reserved.end(), scheme) == 0;
}

void Parser::compose(Slot& slot, ByteSpan payload, Psid psid, bool attach_certificate) {
    // ETSI TS 103 097 asks for the location in a DENM and forbids it in a CAM.
    const auto location = psid == kDenmPsid ? position_ : std::nullopt;
    const RequestList::Additions added = requests_.take(psid);
    attach_certificate = attach_certificate || added.certificate;
    // A blank, which the lookup fills in from the pseudonym that it fetches.
    Bytes piece;
    if (params_.own_pieces > 1 && psid != kDenmPsid) {
        if (const auto index =
                piece_turns_.take(std::exchange(attach_certificate, false), params_.own_pieces)) {
            piece = encode_piece(Bytes(params_.own_certificate_bytes), *index, params_.own_pieces);
        }
    }
    slot.bytes = encode_to_be_signed(payload, {psid, slot.arrival_clock, location, added.requests, piece});
    auto& descriptor = slot.descriptor = {};
    descriptor.kind = SlotKind::Own;
    descriptor.flags = flag_if(attach_certificate, slot_flag::kCertificate);
    descriptor.scheme = params_.own_scheme;
    auto& data = descriptor.message.signed_data;

    data.to_be_signed = slot.bytes;
    data.psid = psid;
    data.certificate_piece = data.to_be_signed.subspan(slot.bytes.size() - piece.size());
}

}  // namespace obu
