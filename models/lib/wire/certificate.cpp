#include "obusim/certificate.h"

#include <limits>

#include "models/lib/wire/base_types.h"

namespace obu {
namespace dot2 {
namespace {

constexpr std::size_t kLocationBytes = 8;

template <typename ReadItem>
void for_each_item(OerReader& in, ReadItem read_item) {
    for (std::size_t left = in.quantity(); left > 0 && !in.failed(); --left) {
        read_item();
    }
}

void skip_items(OerReader& in, std::size_t item_bytes) {
    in.skip(in.quantity() * item_bytes);
}

void skip_subject_id(OerReader& in) {
    const unsigned alternative = in.choice();
    if (alternative == kLinkageData) {
        const bool has_group_value = (in.byte() & 0x80) != 0;
        in.skip(2 + 9 + (has_group_value ? 4 + 9 : 0));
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

void skip_identified_region(OerReader& in) {
    enum : unsigned { kCountry, kRegions, kSubregions };
    const unsigned alternative = in.choice();
    if (alternative > kSubregions) {
        in.sized_bytes();
        return;
    }
    in.skip(2);
    if (alternative == kRegions) {
        skip_items(in, 1);
    } else if (alternative == kSubregions) {
        for_each_item(in, [&] {
            in.skip(1);
            skip_items(in, 2);
        });
    }
}

void skip_region(OerReader& in) {
    enum : unsigned { kCircle, kRectangles, kPolygon, kIdentified };
    switch (in.choice()) {
        case kCircle:
            return in.skip(kLocationBytes + 2);
        case kRectangles:
            return skip_items(in, 2 * kLocationBytes);
        case kPolygon:
            return skip_items(in, kLocationBytes);
        case kIdentified:
            return for_each_item(in, [&] { skip_identified_region(in); });
        default:
            in.sized_bytes();
    }
}

template <typename OnPsid>
void read_app_permissions(OerReader& in, OnPsid on_psid) {
    for_each_item(in, [&] {
        const bool has_ssp = (in.byte() & 0x80) != 0;
        on_psid(in.sized_number());
        if (has_ssp) {
            // The opaque form and the open type of every later one read alike.
            in.choice();
            in.sized_bytes();
        }
    });
}

/// SubjectPermissions and SspRange both offer a list, "all", or an extension.
template <typename SkipItem>
void skip_list_or_all(OerReader& in, SkipItem skip_item) {
    enum : unsigned { kList, kAll };
    const unsigned alternative = in.choice();
    if (alternative == kList) {
        for_each_item(in, skip_item);
    } else if (alternative != kAll) {
        in.sized_bytes();
    }
}

void skip_psid_ssp_range(OerReader& in) {
    const bool has_range = (in.byte() & 0x80) != 0;
    in.sized_number();
    if (has_range) {
        skip_list_or_all(in, [&] { in.sized_bytes(); });
    }
}

void skip_group_permissions(OerReader& in) {
    enum : std::uint8_t { kHasMinChainLength = 0x80, kHasChainLengthRange = 0x40, kHasEndEntityType = 0x20 };
    for_each_item(in, [&] {
        const std::uint8_t present = in.byte();
        skip_list_or_all(in, [&] { skip_psid_ssp_range(in); });
        for (const std::uint8_t integer : {kHasMinChainLength, kHasChainLengthRange}) {
            if ((present & integer) != 0) {
                in.sized_bytes();
            }
        }
        in.skip((present & kHasEndEntityType) != 0 ? 1 : 0);
    });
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
    skip_subject_id(in);
    in.skip(3 + 2);  // cracaId and crlSeries
    certificate.validity = read_validity(in);
    if ((present & kHasRegion) != 0) {
        skip_region(in);
    }
    in.skip((present & kHasAssurance) != 0 ? 1 : 0);
    if ((present & kHasAppPermissions) != 0) {
        const std::uint8_t* permissions = in.position();
        read_app_permissions(in, [](std::uint64_t) {});
        certificate.app_permissions = in.since(permissions);
    }
    for (const std::uint8_t permissions : {kHasIssuePermissions, kHasRequestPermissions}) {
        if ((present & permissions) != 0) {
            skip_group_permissions(in);
        }
    }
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

}  // namespace

CertificateStatus read_certificate(OerReader& in, const Schemes& schemes, Certificate& certificate) {
    const std::uint8_t* start = in.position();
    const bool has_signature = (in.byte() & kHasSignature) != 0;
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

}  // namespace dot2

ParsedCertificate parse_certificate(ByteSpan bytes, const Schemes& schemes) {
    OerReader in(bytes);
    ParsedCertificate parsed;
    parsed.status = dot2::read_certificate(in, schemes, parsed.certificate);
    return parsed;
}

Digest certificate_hash(const Certificate& certificate) {
    const HashFunction& hash = certificate.key.scheme->facts().hash;
    const auto& encryption_key = certificate.encryption_key;
    if ((!encryption_key || encryption_key->noncanonical.empty()) && certificate.key.noncanonical.empty() &&
        certificate.signature.noncanonical.empty()) {
        return hash(certificate.encoded);
    }
    return hash(dot2::canonical(certificate, certificate.encoded));
}

Bytes canonical_to_be_signed(const Certificate& certificate) {
    return dot2::canonical(certificate, certificate.to_be_signed);
}

HashedId8 hashed_id8(const Digest& certificate_hash) {
    OerReader in(certificate_hash);
    in.skip(certificate_hash.size() - dot2::kIdBytes);
    return in.number(dot2::kIdBytes);
}

std::vector<Psid> permitted_psids(const Certificate& certificate) {
    std::vector<Psid> psids;
    OerReader in(certificate.app_permissions);
    dot2::read_app_permissions(in, [&](std::uint64_t psid) {
        if (psid <= std::numeric_limits<Psid>::max()) {
            psids.push_back(static_cast<Psid>(psid));
        }
    });
    return psids;
}

}  // namespace obu
