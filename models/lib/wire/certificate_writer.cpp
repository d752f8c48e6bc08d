#include "models/lib/wire/certificate_writer.h"

#include <algorithm>

#include "models/lib/wire/base_types.h"

namespace obu {

using namespace dot2;

namespace {

void write_subject_id(OerWriter& out, const CertificateContent& content) {
    if (!content.authority_name.empty()) {
        out.choice(kName);
        out.sized_bytes(Bytes(content.authority_name.begin(), content.authority_name.end()));
    } else if (const RevocationMarks& marks = content.revocation; marks.linkage != Linkage::None) {
        out.choice(kLinkageData);
        out.byte(marks.linkage == Linkage::WithGroup ? 0x80 : 0);
        out.number(marks.period, 2);
        out.bytes(marks.value);
        if (marks.linkage == Linkage::WithGroup) {
            out.number(marks.group_index, 4);
            out.bytes(marks.group_value);
        }
    } else {
        out.choice(kNoId);
    }
}

struct Period {
    std::uint64_t start_s;
    unsigned unit;
    std::uint64_t count;
};

Period period_of(const Validity& validity) {
    constexpr unsigned kSeconds = 2;
    constexpr std::uint64_t kMaxCount = 0xFFFF;
    const std::uint64_t start_s =
        std::min<std::uint64_t>(validity.start / kDurationUnitsUs[kSeconds], 0xFFFFFFFF);
    const std::uint64_t span_us =
        std::max(validity.end, validity.start) - start_s * kDurationUnitsUs[kSeconds];
    const auto count_in = [&](unsigned unit) {
        return span_us / kDurationUnitsUs[unit] + (span_us % kDurationUnitsUs[unit] != 0 ? 1 : 0);
    };
    unsigned unit = kSeconds;
    while (count_in(unit) > kMaxCount && unit + 1 < kDurationUnitsUs.size()) {
        ++unit;
    }
    return {start_s, unit, std::min(count_in(unit), kMaxCount)};
}

void write_validity(OerWriter& out, const Validity& validity) {
    const Period period = period_of(validity);
    out.number(period.start_s, 4);
    out.choice(period.unit);
    out.number(period.count, 2);
}

/// Cars carry a bitmap of service-specific permissions for CAM and DENM; here it is a version and no bit.
Permission usual_permission(Psid psid) {
    constexpr Psid kCam = 36;
    constexpr Psid kDenm = 37;
    static constexpr std::array<std::uint8_t, 4> kBitmap{1, 0, 0, 0};
    if (psid != kCam && psid != kDenm) {
        return {psid};
    }
    return {psid, Permission::Kind::Bitmap, {kBitmap.data(), psid == kCam ? 3U : 4U}};
}

void write_key_indicator(OerWriter& out, const CertificateContent& content) {
    if (!content.is_implicit) {
        out.choice(kVerificationKey);
        write_key(out, *content.scheme, content.key);
    } else {
        out.choice(kReconstructionValue);
        content.scheme->encode_key(content.key, out.buffer());
    }
}

const Scheme& issuer_scheme_of(const CertificateContent& content) {
    return content.issuer_scheme != nullptr ? *content.issuer_scheme : *content.scheme;
}

void write_issuer(OerWriter& out, const CertificateContent& content) {
    const std::uint8_t hash_id = issuer_scheme_of(content).facts().hash_id;
    if (!content.issuer) {
        out.choice(kIssuerSelf);
        out.byte(hash_id);
        return;
    }
    out.choice(hash_id == kSha384Id ? kIssuerSha384 : kIssuerSha256);
    if (hash_id == kSha384Id) {
        out.length(kIdBytes);
    }
    out.number(*content.issuer, kIdBytes);
}

}  // namespace

Validity encodable(const Validity& validity) {
    const Period period = period_of(validity);
    const Time64 start = period.start_s * 1'000'000;
    return {start, start + period.count * kDurationUnitsUs[period.unit]};
}

Bytes encode_certificate_to_be_signed(const CertificateContent& content) {
    const bool is_authority = !content.authority_name.empty();
    std::vector<Permission> permissions(content.psids.size());
    std::transform(content.psids.begin(), content.psids.end(), permissions.begin(), usual_permission);
    permissions.insert(permissions.end(), content.permissions.begin(), content.permissions.end());
    const bool has_app_permissions = !is_authority || !permissions.empty();
    Bytes bytes;
    OerWriter out(bytes);
    out.byte((content.region ? kHasRegion : 0) | (content.assurance ? kHasAssurance : 0) |
             (has_app_permissions ? kHasAppPermissions : 0) | (is_authority ? kHasIssuePermissions : 0) |
             (content.encryption_key ? kHasEncryptionKey : 0));
    write_subject_id(out, content);
    out.number(content.revocation.craca, 3);
    out.number(content.revocation.series, 2);
    write_validity(out, content.validity);
    if (content.region) {
        write_region(out, *content.region);
    }
    if (content.assurance) {
        out.byte(*content.assurance);
    }
    if (has_app_permissions) {
        write_permissions(out, permissions);
    }
    if (is_authority) {
        write_permission_groups(out, content.issuing);
    }
    if (content.encryption_key) {
        out.byte(0);  // aes128Ccm
        write_key(out, *content.scheme, *content.encryption_key);
    }
    write_key_indicator(out, content);
    return bytes;
}

Bytes encode_certificate(const CertificateContent& content, const WireSignature& signature) {
    Bytes bytes;
    OerWriter out(bytes);
    out.byte(content.is_implicit ? 0 : kHasSignature);
    out.byte(kVersion);
    out.byte(private_code(issuer_scheme_of(content)) + (content.is_implicit ? 1 : 0));
    write_issuer(out, content);
    out.bytes(encode_certificate_to_be_signed(content));
    if (!content.is_implicit) {
        write_signature(out, signature);
    }
    return bytes;
}

}  // namespace obu
