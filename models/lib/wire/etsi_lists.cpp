#include "models/lib/wire/etsi_lists.h"

#include <optional>

#include "models/lib/wire/base_types.h"

namespace obu {
namespace {

constexpr std::uint8_t kEtsiListVersion = 1;

Time64 read_list_time(OerReader& in) {
    return in.number(4) * 1'000'000;
}

ByteSpan read_listed_certificate(OerReader& in, const Schemes& schemes) {
    const std::uint8_t* start = in.position();
    Certificate certificate;
    dot2::read_certificate(in, schemes, certificate);
    return in.since(start);
}

ByteSpan read_trust_entry(OerReader& in, TrustCommand::Kind kind, const Schemes& schemes) {
    using Kind = TrustCommand::Kind;
    if (kind == Kind::AddCentre) {
        in.sized_bytes();
        in.skip(in.quantity() * dot2::kIdBytes);
        return {};
    }
    // The optional field is an enrolment authority's second address, or else a link to a predecessor.
    const bool has_optional = kind != Kind::AddAuthority && (in.byte() & 0x80) != 0;
    const ByteSpan certificate = read_listed_certificate(in, schemes);
    if (has_optional) {
        kind == Kind::AddEnrolmentAuthority ? in.sized_bytes() : read_listed_certificate(in, schemes);
    }
    if (kind != Kind::AddRoot) {
        in.sized_bytes();
    }
    return certificate;
}

/// Nothing for one of a later edition.
std::optional<TrustCommand> read_trust_command(OerReader& in, const Schemes& schemes) {
    using Kind = TrustCommand::Kind;
    enum : unsigned { kAdd, kDelete };
    enum : unsigned { kCertificate, kCentre };
    const unsigned verb = in.choice();
    const unsigned object = verb <= kDelete ? in.choice() : 0;
    if (verb == kAdd && object <= static_cast<unsigned>(Kind::AddManager)) {
        const auto kind = static_cast<Kind>(object);
        return TrustCommand{kind, read_trust_entry(in, kind, schemes)};
    }
    if (verb == kDelete && object == kCertificate) {
        return TrustCommand{Kind::Delete, {}, in.number(dot2::kIdBytes)};
    }
    in.sized_bytes();
    return verb == kDelete && object == kCentre ? std::optional(TrustCommand{Kind::DeleteCentre})
                                                : std::nullopt;
}

void read_trust_list(OerReader& in, const Schemes& schemes, EtsiList& list) {
    list.next_update = read_list_time(in);
    list.is_full = in.byte() != 0;
    list.sequence = in.byte();
    for (std::size_t left = in.quantity(); left > 0 && !in.failed(); --left) {
        if (const auto command = read_trust_command(in, schemes)) {
            list.commands.push_back(*command);
        } else {
            list.fault = "has a command that is not supported";
        }
    }
}

void read_revoked_authorities(OerReader& in, EtsiList& list) {
    list.this_update = read_list_time(in);
    list.next_update = read_list_time(in);
    for (std::size_t left = in.quantity(); left > 0 && !in.failed(); --left) {
        list.revoked.push_back(in.number(dot2::kIdBytes));
    }
}

}  // namespace

HashedId10 widened_id(HashedId8 id) {
    HashedId10 bytes{};
    for (auto byte = bytes.rbegin(); id != 0; ++byte, id >>= 8) {
        *byte = static_cast<std::uint8_t>(id);
    }
    return bytes;
}

EtsiList parse_etsi_list(ByteSpan payload, const Schemes& schemes) {
    using Kind = EtsiList::Kind;
    OerReader in(payload);
    EtsiList list;
    in.require(in.byte() == kEtsiListVersion);
    const unsigned content = in.choice();
    if (content < static_cast<unsigned>(Kind::Revocations) ||
        content > static_cast<unsigned>(Kind::Authorities)) {
        list.fault = "is none of ETSI TS 102 941, version 1";
        return list;
    }
    list.kind = static_cast<Kind>(content);
    const bool has_extensions = (in.byte() & dot2::kHasExtensions) != 0;
    in.require(in.sized_number() == kEtsiListVersion);
    list.kind == Kind::Revocations ? read_revoked_authorities(in, list) : read_trust_list(in, schemes, list);
    if (has_extensions) {
        in.skip_extensions();
    }
    if (in.failed() || in.remaining() > 0) {
        list.fault = "is cut short or damaged";
    }
    return list;
}

}  // namespace obu
