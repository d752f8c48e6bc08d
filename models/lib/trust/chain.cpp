#include "models/lib/trust/chain.h"

#include <algorithm>
#include <cstring>

#include "models/lib/trust/costs.h"
#include "models/lib/trust/permissions.h"
#include "models/lib/trust/regions.h"

namespace obu::trust {
namespace {

constexpr std::uint8_t kHighestAssurance = 7;

/// The other bits of SubjectAssurance are reserved, or give the confidence.
std::uint8_t level_of(std::uint8_t assurance) {
    return assurance >> 5;
}

bool has_sound_lists(const Certificate& certificate, const std::vector<Permission>& permissions,
                     const std::vector<PermissionGroup>& issuing, Cycles& cycles) {
    const auto requesting = permission_groups_in(certificate.request_permissions);
    const bool may_do_anything =
        !permitted_psids(certificate).empty() || !issuing.empty() || !requesting.empty();
    return may_do_anything && is_well_formed(permissions, cycles) && is_well_formed(issuing, cycles) &&
           is_well_formed(requesting, cycles) &&
           std::all_of(issuing.begin(), issuing.end(),
                       [](const PermissionGroup& group) { return group.min_chain_length > 0; });
}

/// Takes the certificate's region into a standing that is so far its issuer's.
void narrow_region(Standing& standing, const Certificate& certificate, ByteSpan countries, Cycles& cycles) {
    const Region region = region_in(certificate.region);
    if (!is_well_formed(region, cycles)) {
        standing.broken.add(Rule::CertificateForm);
        return;
    }
    bool is_nested = true;
    if (region.kind == Region::Kind::Identified) {
        is_nested = countries.empty() || places_cover(region_in(countries), region, cycles);
        standing.is_nesting_assumed |= !standing.area.empty();
        standing.has_countries = true;
    } else {
        is_nested = standing.area.empty() || area_covers(region_in(standing.area), region, cycles);
        standing.is_nesting_assumed |= standing.has_countries;
        standing.area = Blob(certificate.region);
    }
    standing.broken.add_if(!is_nested, Rule::NestedRegions);
}

/// `permissions` are the certificate's own. A ticket's are checked at its depth, which a CA's cannot be.
Standing standing_of(const Certificate& certificate, const std::vector<Permission>& permissions,
                     const Authority* issuer, bool is_ticket, Cycles& cycles) {
    Standing standing = issuer != nullptr ? issuer->standing : Standing{certificate.validity};
    if (!is_supported(certificate)) {
        standing.broken.add(Rule::CriticalFields);
        return standing;
    }
    const auto issuing = permission_groups_in(certificate.issue_permissions);
    standing.broken.add_if(!has_sound_lists(certificate, permissions, issuing, cycles),
                           Rule::CertificateForm);
    if (!certificate.region.empty()) {
        narrow_region(standing, certificate, issuer != nullptr ? ByteSpan(issuer->countries) : ByteSpan(),
                      cycles);
    }
    if (issuer == nullptr) {
        return standing;
    }

    const Validity& own = certificate.validity;
    Validity& shared = standing.validity;
    cycles += 2 * kTimeCycles + 1;
    standing.broken.add_if(own.start < shared.start || own.end > shared.end, Rule::NestedPeriods);
    shared = {std::max(own.start, shared.start), std::min(own.end, shared.end)};
    const bool is_granted = is_ticket ? grants_ticket(issuer->issuing, permissions, 1, cycles) &&
                                            grants_authority(issuer->issuing, {}, issuing, cycles)
                                      : grants_authority(issuer->issuing, permissions, issuing, cycles);
    standing.broken.add_if(!is_granted || level_of(certificate.assurance.value_or(0)) > issuer->assurance,
                           Rule::Issuing);
    return standing;
}

/// For an anchor that came as a bare key.
Authority unlimited_authority(const Validity& validity) {
    Bytes issuing;
    OerWriter out(issuing);
    write_permission_groups(out, {{PermissionGroup::Kind::All, {}, 1, PermissionGroup::kUnlimited}});
    Authority authority;
    authority.standing.validity = validity;
    authority.issuing = Blob(issuing);
    authority.assurance = kHighestAssurance;
    return authority;
}

/// Issuers first. `levels` ends a loop, which only ids that are no hashes can form.
Authority anchor_at(std::size_t index, const std::vector<TrustAnchor>& anchors, const Schemes& schemes,
                    unsigned levels) {
    const TrustAnchor& anchor = anchors[index];
    Authority authority = unlimited_authority(anchor.validity);
    if (!anchor.certificate.empty()) {
        const Certificate certificate = parse_certificate(anchor.certificate, schemes).certificate;
        const auto above = std::find_if(anchors.begin(), anchors.end(), [&](const TrustAnchor& other) {
            return other.id == certificate.issuer;
        });
        std::optional<Authority> issuer;
        if (above != anchors.end() && levels > 0) {
            issuer =
                anchor_at(static_cast<std::size_t>(above - anchors.begin()), anchors, schemes, levels - 1);
        }
        // It is provisioned before the run, at no cost to it.
        Cycles cycles = 0;
        authority = authority_of(certificate, issuer ? &*issuer : nullptr, cycles);
    }
    authority.scheme = anchor.scheme;
    authority.hash = anchor.hash;
    authority.key = anchor.key;
    return authority;
}

}  // namespace

bool is_supported(const Certificate& certificate) {
    return !certificate.has_unknown_choice &&
           OerReader(certificate.app_permissions).quantity() <= kMaxPsids &&
           certificate.region.size() <= kMaxRegionBytes &&
           certificate.issue_permissions.size() <= kMaxIssuingBytes;
}

Ticket ticket_of(const Certificate& certificate, const Authority* issuer, Cycles& cycles) {
    const std::vector<Psid> psids = permitted_psids(certificate);
    Ticket ticket{standing_of(certificate, permissions_in(certificate.app_permissions), issuer, true, cycles),
                  Blob(sizeof(Psid) * std::min(psids.size(), kMaxPsids)), certificate.fits_etsi_profile};
    if (!psids.empty()) {
        std::memcpy(ticket.psids.data(), psids.data(), ticket.psids.size());
    }
    return ticket;
}

void check_against(const Authority& above, unsigned depth, const Certificate& certificate, Ticket& ticket,
                   Cycles& cycles) {
    ticket.standing.broken.add_if(
        !grants_ticket(above.issuing, permissions_in(certificate.app_permissions), depth, cycles),
        Rule::Issuing);
}

Authority authority_of(const Certificate& certificate, const Authority* issuer, Cycles& cycles) {
    Authority authority;
    authority.standing =
        standing_of(certificate, permissions_in(certificate.app_permissions), issuer, false, cycles);
    authority.assurance = kHighestAssurance;
    authority.issuer = certificate.issuer.value_or(0);
    authority.craca = certificate.revocation.craca;
    authority.crl_series = certificate.revocation.series;
    if (issuer != nullptr) {
        authority.depth = static_cast<std::uint8_t>(issuer->depth + 1);
        authority.countries = issuer->countries;
        authority.assurance = issuer->assurance;
        authority.standing.broken.add_if(authority.depth >= kMaxAuthorities, Rule::CriticalFields);
    }
    if (certificate.assurance) {
        authority.assurance = level_of(*certificate.assurance);
    }
    if (certificate.issue_permissions.size() <= kMaxIssuingBytes) {
        authority.issuing = Blob(certificate.issue_permissions);
    }
    if (is_supported(certificate) && region_in(certificate.region).kind == Region::Kind::Identified) {
        authority.countries = Blob(certificate.region);
    }
    return authority;
}

std::vector<Authority> authorities_of(const std::vector<TrustAnchor>& anchors, const Schemes& schemes) {
    std::vector<Authority> authorities;
    authorities.reserve(anchors.size());
    for (std::size_t index = 0; index < anchors.size(); ++index) {
        authorities.push_back(anchor_at(index, anchors, schemes, kMaxAuthorities));
    }
    return authorities;
}

}  // namespace obu::trust
