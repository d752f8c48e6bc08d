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

/// Whether its hash is supported.
bool read_issuer(OerReader& in, Certificate& certificate, PrivateCurve private_curve) {
    const CurveId curve = private_curve.value_or(CurveId::P256);
    certificate.issuer_hash = hash_for(curve);
    const unsigned alternative = in.choice();
    if (alternative == kIssuerSelf) {
        return in.length() == code_of(curve);
    }
    const bool is_supported = alternative == kIssuerSha256;
    certificate.issuer = is_supported ? in.number(kIdBytes) : OerReader(in.sized_bytes()).number(kIdBytes);
    return is_supported;
}

ReadKey read_key_indicator(OerReader& in, bool is_implicit, PrivateCurve private_curve) {
    const unsigned alternative = in.choice();
    if (alternative > kReconstructionValue) {
        in.sized_bytes();
        return {};
    }
    in.require(is_implicit == (alternative == kReconstructionValue));
    return is_implicit ? read_point(in, private_curve.value_or(CurveId::P256)) : read_key(in, private_curve);
}

/// Whether its key is supported.
bool read_to_be_signed(OerReader& in, Certificate& certificate, PrivateCurve private_curve) {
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
        const ReadKey key = read_encryption_key(in, private_curve);
        certificate.encryption_key = key.point;
        certificate.noncanonical.encryption_key = key.uncompressed;
    }
    const ReadKey key = read_key_indicator(in, certificate.is_implicit, private_curve);
    certificate.key = key.point.value_or(WirePoint{});
    certificate.noncanonical.key = key.uncompressed;
    if ((present & kHasExtensions) != 0) {
        in.skip_extensions();
    }
    certificate.to_be_signed = in.since(start);
    return key.point.has_value();
}

/// Patches the received bytes: encoding afresh would lose what this edition of the ASN.1 does not know.
Bytes canonical(const Certificate& certificate, ByteSpan part) {
    Bytes bytes;
    OerWriter out(bytes);
    OerReader in(part);
    const auto replace_form = [&](ByteSpan point, unsigned form) {
        const bool has_y = OerReader(point).choice() == kUncompressed;
        out.bytes(in.bytes(static_cast<std::size_t>(point.begin() - in.position())));
        out.choice(form);
        out.bytes(point.subspan(1, has_y ? kCoordinateBytes : point.size() - 1));
        in.skip(point.size());
    };
    for (const ByteSpan key : {certificate.noncanonical.encryption_key, certificate.noncanonical.key}) {
        if (!key.empty()) {
            replace_form(key, (key[key.size() - 1] & 1) != 0 ? kCompressedY1 : kCompressedY0);
        }
    }
    if (const ByteSpan r = certificate.noncanonical.signature_r; !r.empty() && r.end() <= part.end()) {
        replace_form(r, kXOnly);
    }
    out.bytes(in.rest());
    return bytes;
}

}  // namespace

CertificateStatus read_certificate(OerReader& in, Certificate& certificate) {
    const std::uint8_t* start = in.position();
    const bool has_signature = (in.byte() & kHasSignature) != 0;
    in.require(in.byte() == kVersion);
    const std::size_t type = in.length();
    const PrivateCurve private_curve = curve_of_code(type - type % 2);
    const bool is_known_type = type <= 1 || private_curve;
    certificate.is_implicit = !has_signature;
    in.require(!is_known_type || certificate.is_implicit == (type % 2 == 1));

    bool is_issuer_supported = read_issuer(in, certificate, private_curve);
    const bool is_key_supported = read_to_be_signed(in, certificate, private_curve);
    if (has_signature) {
        const ReadSignature signature = read_signature(in, private_curve);
        certificate.signature = signature.value.value_or(WireSignature{});
        certificate.noncanonical.signature_r = signature.r_as_point;
        is_issuer_supported = is_issuer_supported && signature.value;
    }
    certificate.encoded = in.since(start);

    if (in.failed()) {
        return CertificateStatus::Malformed;
    }
    if (!is_known_type || !is_key_supported) {
        return CertificateStatus::Unsupported;
    }
    return is_issuer_supported ? CertificateStatus::Ok : CertificateStatus::UnsupportedIssuer;
}

}  // namespace dot2

ParsedCertificate parse_certificate(ByteSpan bytes) {
    OerReader in(bytes);
    ParsedCertificate parsed;
    parsed.status = dot2::read_certificate(in, parsed.certificate);
    return parsed;
}

HashAlgorithm hash_for(CurveId curve) {
    return curve == CurveId::P224 ? HashAlgorithm::Sha224 : HashAlgorithm::Sha256;
}

Digest certificate_hash(const Certificate& certificate) {
    const HashAlgorithm algorithm = hash_for(certificate.key.curve);
    const auto& [encryption_key, key, signature_r] = certificate.noncanonical;
    if (encryption_key.empty() && key.empty() && signature_r.empty()) {
        return sha2(algorithm, certificate.encoded);
    }
    return sha2(algorithm, dot2::canonical(certificate, certificate.encoded));
}

Bytes canonical_to_be_signed(const Certificate& certificate) {
    return dot2::canonical(certificate, certificate.to_be_signed);
}

HashedId8 hashed_id8(const Digest& certificate_hash, HashAlgorithm algorithm) {
    OerReader in(certificate_hash);
    in.skip(digest_bytes(algorithm) - dot2::kIdBytes);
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
