#include "obusim/certificate.h"

#include <algorithm>
#include <limits>

#include "models/lib/wire/base_types.h"
#include "models/lib/wire/older/older_format.h"
#include "models/lib/wire/scope.h"

namespace obu {
namespace {

/// Parsed lists take many times their bytes, so a file must not make them as long as it likes.
ByteSpan at_most_a_certificate(ByteSpan bytes) {
    constexpr std::size_t kMaxBytes = 65'536;
    return bytes.subspan(0, std::min(bytes.size(), kMaxBytes));
}

}  // namespace

namespace dot2 {
namespace {

LinkageValue read_linkage_value(OerReader& in) {
    LinkageValue value{};
    const ByteSpan bytes = in.bytes(value.size());
    std::copy(bytes.begin(), bytes.end(), value.begin());
    return value;
}

void read_linkage_data(OerReader& in, RevocationMarks& marks) {
    marks.linkage = (in.byte() & 0x80) != 0 ? Linkage::WithGroup : Linkage::Individual;
    marks.period = static_cast<std::uint16_t>(in.number(2));
    marks.value = read_linkage_value(in);
    if (marks.linkage == Linkage::WithGroup) {
        marks.group_index = static_cast<std::uint32_t>(in.number(4));
        marks.group_value = read_linkage_value(in);
    }
}

void read_subject_id(OerReader& in, Certificate& certificate) {
    const unsigned alternative = in.choice();
    certificate.has_unknown_choice = alternative > kNoId;
    certificate.fits_etsi_profile = alternative != kLinkageData && alternative != kBinaryId;
    if (alternative == kLinkageData) {
        read_linkage_data(in, certificate.revocation);
    } else if (alternative != kNoId) {
        in.sized_bytes();
    }
}

Validity read_validity(OerReader& in) {
    const Time64 start = in.number(4) * 1'000'000;
    const unsigned unit = in.choice();
    in.require(unit < kDurationUnitsUs.size());
    return {start, in.failed() ? start : start + in.number(2) * kDurationUnitsUs[unit]};
}

/// From the region to canRequestRollover.
void read_scope(OerReader& in, std::uint8_t present, Certificate& certificate) {
    const auto field = [&](std::uint8_t bit, auto read) {
        const std::uint8_t* start = in.position();
        if ((present & bit) != 0) {
            read();
        }
        return in.since(start);
    };
    bool& is_unknown = certificate.has_unknown_choice;
    const auto read_groups = [&] {
        for (const PermissionGroup& group : read_permission_groups(in)) {
            is_unknown |= group.kind == PermissionGroup::Kind::Unknown;
        }
    };
    certificate.region =
        field(kHasRegion, [&] { is_unknown |= read_region(in).kind == Region::Kind::Unknown; });
    field(kHasAssurance, [&] { certificate.assurance = in.byte(); });
    certificate.app_permissions =
        field(kHasAppPermissions, [&] { in.for_each_item([&] { read_permission(in); }); });
    certificate.issue_permissions = field(kHasIssuePermissions, read_groups);
    certificate.request_permissions = field(kHasRequestPermissions, read_groups);
    certificate.fits_etsi_profile &= (present & (kHasRequestPermissions | kHasRollover)) == 0;
}

/// Returns the hashId under which the issuer signed, or nothing for an unknown way to name it.
std::optional<std::uint64_t> read_issuer(OerReader& in, Certificate& certificate, std::uint64_t code) {
    const unsigned alternative = in.choice();
    if (alternative == kIssuerSelf) {
        return in.length();
    }
    if (alternative == kIssuerSha256) {
        certificate.issuer = in.number(kIdBytes);
        return code;
    }
    OerReader content(in.sized_bytes());
    certificate.issuer = content.number(kIdBytes);
    return alternative == kIssuerSha384 && !content.failed() ? std::optional<std::uint64_t>(kSha384Id)
                                                             : std::nullopt;
}

WireKey read_key_indicator(OerReader& in, bool is_implicit, const SchemeFinder& find) {
    const unsigned alternative = in.choice();
    if (alternative > kReconstructionValue) {
        in.sized_bytes();
        return {};
    }
    in.require(is_implicit == (alternative == kReconstructionValue));
    return is_implicit ? read_bare_key(in, *find(0)) : read_key(in, find);
}

void read_to_be_signed(OerReader& in, Certificate& certificate, const SchemeFinder& find) {
    const std::uint8_t* start = in.position();
    const std::uint8_t present = in.byte();
    read_subject_id(in, certificate);
    certificate.revocation.craca = static_cast<std::uint32_t>(in.number(3));
    certificate.revocation.series = static_cast<std::uint16_t>(in.number(2));
    certificate.validity = read_validity(in);
    read_scope(in, present, certificate);
    if ((present & kHasEncryptionKey) != 0) {
        if (WireKey key = read_encryption_key(in, find); key.scheme != nullptr) {
            certificate.encryption_key = std::move(key);
        }
    }
    certificate.key = read_key_indicator(in, certificate.is_implicit, find);
    if ((present & kHasExtensions) != 0) {
        in.skip_extensions();
    }
    certificate.to_be_signed = in.since(start);
}

/// Patches the received bytes: encoding afresh would lose what this edition of the ASN.1 does not know.
Bytes canonical(const Certificate& certificate, ByteSpan part) {
    Bytes bytes;
    OerWriter out(bytes);
    OerReader in(part);
    const auto replace = [&](const auto& field) {
        if (const ByteSpan received = field.noncanonical; !received.empty() && received.end() <= part.end()) {
            out.bytes(in.bytes(static_cast<std::size_t>(received.begin() - in.position())));
            out.bytes(canonical_form(field));
            in.skip(received.size());
        }
    };
    if (certificate.encryption_key) {
        replace(*certificate.encryption_key);
    }
    replace(certificate.key);
    replace(certificate.signature);
    out.bytes(in.rest());
    return bytes;
}

CertificateStatus read_fields(OerReader& in, const Schemes& schemes, Certificate& certificate) {
    const std::uint8_t* start = in.position();
    const std::uint8_t preamble = in.byte();
    const bool has_signature = preamble == kHasSignature;
    in.require(has_signature || preamble == 0);
    in.require(in.byte() == kVersion);
    const std::size_t type = in.length();
    const SchemeFinder find{schemes, type - type % 2};
    const bool is_known_type = find.knows_code();
    certificate.is_implicit = !has_signature;
    in.require(!is_known_type || certificate.is_implicit == (type % 2 == 1));

    const auto issuer_hash_id = read_issuer(in, certificate, find.code);
    read_to_be_signed(in, certificate, find);
    if (has_signature) {
        certificate.signature = read_signature(in, find);
    }
    certificate.encoded = in.since(start);

    if (in.failed()) {
        return CertificateStatus::Malformed;
    }
    if (!is_known_type || certificate.key.scheme == nullptr) {
        return CertificateStatus::Unsupported;
    }
    const bool is_issuer_supported = (certificate.is_implicit || certificate.signature.scheme != nullptr) &&
                                     issuer_hash_id == certificate.issuer_scheme().facts().hash_id;
    return is_issuer_supported ? CertificateStatus::Ok : CertificateStatus::UnsupportedIssuer;
}

}  // namespace

CertificateStatus read_certificate(OerReader& in, const Schemes& schemes, Certificate& certificate) {
    OerReader fields(at_most_a_certificate(in.rest()));
    const CertificateStatus status = read_fields(fields, schemes, certificate);
    in.skip(certificate.encoded.size());
    in.require(!fields.failed());
    return status;
}

}  // namespace dot2

ParsedCertificate parse_certificate(ByteSpan bytes, const Schemes& schemes) {
    OerReader in(at_most_a_certificate(bytes));
    ParsedCertificate parsed;
    parsed.status = !bytes.empty() && bytes[0] == kOlderEtsiVersion
                        ? older::read_certificate(in, parsed.certificate)
                        : dot2::read_certificate(in, schemes, parsed.certificate);
    return parsed;
}

Digest certificate_hash(const Certificate& certificate) {
    const HashFunction& hash = certificate.key.scheme->facts().hash;
    if (certificate.is_older_format()) {
        return hash(older::canonical(certificate));
    }
    const auto& encryption_key = certificate.encryption_key;
    if ((!encryption_key || encryption_key->noncanonical.empty()) && certificate.key.noncanonical.empty() &&
        certificate.signature.noncanonical.empty()) {
        return hash(certificate.encoded);
    }
    return hash(dot2::canonical(certificate, certificate.encoded));
}

Bytes canonical_to_be_signed(const Certificate& certificate) {
    return certificate.is_older_format() ? certificate.to_be_signed.copy()
                                         : dot2::canonical(certificate, certificate.to_be_signed);
}

HashedId8 hashed_id8(const Digest& certificate_hash) {
    OerReader in(certificate_hash);
    in.skip(certificate_hash.size() - dot2::kIdBytes);
    return in.number(dot2::kIdBytes);
}

HashedId10 hashed_id10(const Digest& certificate_hash) {
    HashedId10 id{};
    std::copy(certificate_hash.end() - id.size(), certificate_hash.end(), id.begin());
    return id;
}

std::vector<Psid> permitted_psids(const Certificate& certificate) {
    std::vector<Psid> psids;
    OerReader in(certificate.app_permissions);
    in.for_each_item([&] {
        if (const std::uint64_t psid = read_permission(in).psid; psid <= std::numeric_limits<Psid>::max()) {
            psids.push_back(static_cast<Psid>(psid));
        }
    });
    return psids;
}

}  // namespace obu
