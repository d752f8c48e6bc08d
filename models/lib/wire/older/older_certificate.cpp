#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "models/lib/wire/older/older_format.h"
#include "models/lib/wire/scope.h"

namespace obu::older {
namespace {

enum IssuerType : std::uint8_t { kSelfSigned, kIssuerDigest, kOtherIssuerDigest = 4 };
enum SubjectType : std::uint8_t { kTicket = 1, kAuthorizationAuthority = 2, kRoot = 4 };
enum Attribute : std::uint8_t {
    kSigningKey,
    kEncryptionKey,
    kAssurance,
    kReconstruction,
    kApplications = 32,
    kApplicationsWithSsp
};
enum Restriction : std::uint8_t { kEnd, kStartAndEnd, kStartAndDuration, kRegion };
enum RegionType : std::uint8_t { kNoRegion, kCircle, kRectangles, kPolygon, kIdentified };

constexpr Time64 kSecond = 1'000'000;
/// By the top three bits of a Duration.
constexpr std::array<Time64, 5> kDurationUnitsS{1, 60, 3600, 216'000, 31'556'925};

/// What the certificate allows, before it is put into IEEE 1609.2's terms.
struct Scope {
    std::optional<std::vector<Permission>> applications;
    std::optional<Region> region;
    bool has_validity = false;
};

void read_attribute(OerReader& in, Certificate& certificate, Scope& scope) {
    switch (const std::uint8_t type = in.byte()) {
        case kSigningKey:
            certificate.key = read_key(in);
            break;
        case kEncryptionKey:
            read_key(in);
            break;
        case kAssurance:
            certificate.assurance = in.byte();
            break;
        case kReconstruction:
            // No profile of the standard allows one.
            in.fail();
            break;
        case kApplications:
        case kApplicationsWithSsp:
            scope.applications.emplace();
            for_each_in_vector(in, [&](OerReader& item) {
                const std::uint64_t psid = read_number(item);
                const ByteSpan ssp = type == kApplications ? ByteSpan() : read_vector(item);
                scope.applications->push_back(
                    {psid, ssp.empty() ? Permission::Kind::NoSsp : Permission::Kind::Opaque, ssp});
            });
            break;
        default:
            read_vector(in);
    }
}

std::optional<Region> read_older_region(OerReader& in) {
    Region region;
    const auto add_point = [&region](OerReader& from) { region.points.push_back(read_position(from)); };
    switch (const std::uint8_t type = in.byte()) {
        case kNoRegion:
            return std::nullopt;
        case kCircle:
            region.kind = Region::Kind::Circle;
            add_point(in);
            region.radius_m = static_cast<std::uint16_t>(in.number(2));
            break;
        case kRectangles:
        case kPolygon:
            region.kind = type == kPolygon ? Region::Kind::Polygon : Region::Kind::Rectangles;
            for_each_in_vector(in, add_point);
            in.require(type == kPolygon || region.points.size() % 2 == 0);
            break;
        case kIdentified: {
            // Both dictionaries give a country the same number.
            in.skip(1);
            Region::Place place{static_cast<std::uint16_t>(in.number(2))};
            if (const std::uint64_t local = read_number(in); local != 0) {
                place.region = 0;
                place.subregion = static_cast<std::uint16_t>(local);
            }
            region.kind = Region::Kind::Identified;
            region.places = {place};
            break;
        }
        default:
            read_vector(in);
    }
    return region;
}

void read_restriction(OerReader& in, Certificate& certificate, Scope& scope) {
    const std::uint8_t type = in.byte();
    if (type == kRegion) {
        in.require(!scope.region);
        scope.region = read_older_region(in);
        certificate.has_unknown_choice |= scope.region && scope.region->kind == Region::Kind::Unknown;
        return;
    }
    if (type > kRegion) {
        read_vector(in);
        certificate.has_unknown_choice = true;
        return;
    }
    in.require(!std::exchange(scope.has_validity, true));
    Validity& validity = certificate.validity;
    validity.start = type == kEnd ? 0 : in.number(4) * kSecond;
    if (type == kStartAndDuration) {
        const std::uint64_t duration = in.number(2);
        in.require(duration >> 13 < kDurationUnitsS.size());
        validity.end = validity.start +
                       (in.failed() ? 0 : (duration & 0x1FFF) * kDurationUnitsS[duration >> 13] * kSecond);
    } else {
        validity.end = std::max(validity.start, in.number(4) * kSecond);
    }
}

/// A CA may issue for the applications that it lists, a root for all if it lists none. A root issues to
/// authorities alone.
PermissionGroup issuing_of(std::uint8_t subject, const Scope& scope) {
    PermissionGroup group;
    group.min_chain_length = subject == kRoot ? 2 : 1;
    if (scope.applications || subject != kRoot) {
        group.kind = PermissionGroup::Kind::Explicit;
        for (const Permission& application : scope.applications.value_or(std::vector<Permission>())) {
            group.ranges.push_back({application.psid});
        }
    }
    return group;
}

/// So that one set of rules serves both formats.
void translate(std::uint8_t subject, const Scope& scope, Certificate& certificate) {
    const auto bytes = std::make_shared<Bytes>();
    OerWriter out(*bytes);
    const bool is_authority = subject == kAuthorizationAuthority || subject == kRoot;
    if (is_authority) {
        write_permission_groups(out, {issuing_of(subject, scope)});
    } else if (subject == kTicket && scope.applications) {
        write_permissions(out, *scope.applications);
    }
    const std::size_t permission_bytes = bytes->size();
    if (scope.region) {
        write_region(out, *scope.region);
    }
    (is_authority ? certificate.issue_permissions : certificate.app_permissions) =
        ByteSpan(*bytes).subspan(0, permission_bytes);
    certificate.region = ByteSpan(*bytes).subspan(permission_bytes);
    certificate.translation = bytes;
}

}  // namespace

CertificateStatus read_certificate(OerReader& in, Certificate& certificate) {
    const std::uint8_t* start = in.position();
    in.require(in.byte() == kOlderEtsiVersion);
    const std::uint8_t issuer = in.byte();
    in.require(issuer <= kIssuerDigest || issuer == kOtherIssuerDigest);
    if (issuer != kSelfSigned) {
        in.skip(issuer == kOtherIssuerDigest ? 1 : 0);
        certificate.issuer = in.number(sizeof(HashedId8));
    }
    const std::uint8_t subject = in.byte();
    read_vector(in);  // its name
    Scope scope;
    for_each_in_vector(in, [&](OerReader& item) { read_attribute(item, certificate, scope); });
    for_each_in_vector(in, [&](OerReader& item) { read_restriction(item, certificate, scope); });
    in.require(scope.has_validity);
    certificate.to_be_signed = in.since(start);
    certificate.signature = read_signature(in);
    certificate.encoded = in.since(start);
    if (in.failed()) {
        return CertificateStatus::Malformed;
    }
    translate(subject, scope, certificate);
    if (certificate.key.scheme == nullptr) {
        return CertificateStatus::Unsupported;
    }
    return certificate.signature.scheme != nullptr && issuer != kOtherIssuerDigest
               ? CertificateStatus::Ok
               : CertificateStatus::UnsupportedIssuer;
}

}  // namespace obu::older
