#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "models/lib/wire/crl.h"
#include "models/lib/wire/etsi_lists.h"
#include "obusim/pki.h"
#include "platform/traffic/pki/signed_list.h"

namespace obu {
namespace {

using ListSigner = CertificateIndex::Entry;

struct CheckedCrl {
    const TrustItem* item;
    const ListSigner* signer;
    Crl crl;
};

Crl ieee_content(const SignedList& list) {
    ParsedCrl parsed = parse_crl(list.data().payload);
    if (!parsed.fault.empty()) {
        list.refuse(fmt::format("the list {}", parsed.fault));
    }
    return std::move(parsed.crl);
}

Crl etsi_content(const SignedList& list, const Schemes& schemes) {
    const EtsiList content = parse_etsi_list(list.data().payload, schemes);
    if (!content.fault.empty() || content.kind != EtsiList::Kind::Revocations) {
        list.refuse(
            fmt::format("the list {}", content.fault.empty() ? "does not fit its PSID" : content.fault));
    }
    Crl crl{{list.data().signer()}, {content.this_update, content.next_update}};
    for (const HashedId8 id : content.revoked) {
        crl.list.ids.push_back(widened_id(id));
    }
    return crl;
}

void check_right_to_revoke(const SignedList& list, const RevocationList& content, const ListSigner& signer,
                           ByteSpan ssp) {
    if (!content.series) {
        if (signer.certificate.issuer) {
            list.refuse(
                fmt::format("its signer, {:016x}, is no root, and only a root lists revoked CAs", signer.id));
        }
        return;
    }
    // With no permissions stated, a CA speaks for itself in any series.
    const auto permission = ssp.empty() ? CrlPermission{false, {*content.series}} : parse_crl_permission(ssp);
    if (!permission ||
        std::count(permission->series.begin(), permission->series.end(), *content.series) == 0) {
        list.refuse(
            fmt::format("its signer, {:016x}, may not sign lists of series {}", signer.id, *content.series));
    }
    if ((permission->is_delegate ? signer.certificate.issuer : signer.id) != content.revoker) {
        list.refuse(fmt::format("its signer, {:016x}, may not revoke in the name of {:016x}", signer.id,
                                content.revoker));
    }
}

CheckedCrl checked_crl(const TrustItem& item, const std::set<HashedId8>& trusted,
                       CertificateIndex& certificates) {
    if (!item.is_list) {
        item.refuse("this is a certificate; give it in security.trust_anchors");
    }
    const SignedList list(item, certificates.schemes());
    const Psid psid = list.data().psid;
    if (psid != kCrlPsid && psid != kEtsiCrlPsid) {
        item.refuse(psid == kTrustListPsid ? "this is a trust list; give it in security.trust_anchors"
                                           : fmt::format("a message of PSID {} is no revocation list", psid));
    }
    Crl crl = psid == kCrlPsid ? ieee_content(list) : etsi_content(list, certificates.schemes());

    list.add_signer_to(certificates);
    const HashedId8 id = list.data().signer();
    const ListSigner* signer = certificates.find(id);
    const auto chain = signer != nullptr ? certificates.chain_of(*signer) : std::vector<const ListSigner*>();
    if (std::none_of(chain.begin(), chain.end(),
                     [&](const ListSigner* link) { return trusted.count(link->id) > 0; })) {
        item.refuse(fmt::format(
            "its signer, {:016x}, is not trusted; add its certificate to security.trust_anchors", id));
    }
    const Time64 issued = list.data().generation_time.value_or(crl.current.start);
    check_right_to_revoke(list, crl.list, *signer, list.authenticate(*signer, certificates, issued));
    return {&item, signer, std::move(crl)};
}

auto series_of(const RevocationList& list) {
    return std::pair(list.revoker, list.series);
}

/// An earlier list may have the same seeds, so each is kept once.
void drop_repeats(RevocationList& list) {
    const auto keep_distinct = [](auto& entries, auto key_of) {
        std::sort(entries.begin(), entries.end(),
                  [&](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
        entries.erase(std::unique(entries.begin(), entries.end(),
                                  [&](const auto& a, const auto& b) { return key_of(a) == key_of(b); }),
                      entries.end());
    };
    const auto all_of_it = [](const LinkageSeeds& entry) {
        return std::tie(entry.seeds, entry.authorities, entry.first_period, entry.last_period,
                        entry.last_index);
    };
    keep_distinct(list.ids, [](const HashedId10& id) { return std::tie(id); });
    keep_distinct(list.vehicles, all_of_it);
    keep_distinct(list.groups, all_of_it);
}

/// A new iRev starts indexWithinI again, so that lists missing before it cannot be told.
bool follows(const Crl& delta, const Crl& before) {
    return delta.serial - before.serial <= 1 || (delta.is_by_linkage && delta.serial % 256 == 0);
}

using CrlIterator = std::vector<CheckedCrl>::const_iterator;

/// Once revoked, a certificate stays so: the lists of a series add up. They come oldest first.
void add_series(CrlIterator first, CrlIterator end, Revocations& revocations) {
    RevocationList& sum =
        revocations.lists.emplace_back(RevocationList{first->crl.list.revoker, first->crl.list.series});
    Revocations::Edition edition;
    for (auto one = first; one != end; ++one) {
        const Crl& crl = one->crl;
        sum.ids.insert(sum.ids.end(), crl.list.ids.begin(), crl.list.ids.end());
        sum.vehicles.insert(sum.vehicles.end(), crl.list.vehicles.begin(), crl.list.vehicles.end());
        sum.groups.insert(sum.groups.end(), crl.list.groups.begin(), crl.list.groups.end());
        edition = {one->item->name, crl.current.end,
                   !crl.is_delta || (edition.is_complete && follows(crl, std::prev(one)->crl))};
    }
    drop_repeats(sum);
    revocations.editions.push_back(std::move(edition));
}

bool lists_by_hash(const RevocationList& list, const ListSigner& entry, HashedId8 root) {
    const RevocationMarks& marks = entry.certificate.revocation;
    const HashedId10 id = list.series ? hashed_id10(entry.hash) : widened_id(entry.id);
    const bool applies = list.series ? list.series == marks.series && hashed_id3(list.revoker) == marks.craca
                                     : list.revoker == root;
    return applies && std::binary_search(list.ids.begin(), list.ids.end(), id);
}

/// A root may revoke itself. Any other signer that is revoked has lost its say.
void check_signer_stands(const CheckedCrl& one, const CertificateIndex& certificates,
                         const std::vector<RevocationList>& lists) {
    const auto chain = certificates.chain_of(*one.signer);
    for (const ListSigner* link : chain) {
        const auto revokes = [&](const RevocationList& list) {
            return lists_by_hash(list, *link, chain.back()->id);
        };
        if (link->certificate.issuer && std::any_of(lists.begin(), lists.end(), revokes)) {
            one.item->refuse(fmt::format(
                "its signer's right rests on {:016x}, which is revoked; leave the list out", link->id));
        }
    }
}

}  // namespace

Revocations load_revocation_lists(const std::vector<std::filesystem::path>& files,
                                  const std::vector<std::filesystem::path>& trust_anchors,
                                  const Schemes& schemes) {
    if (files.empty()) {
        return {};
    }
    const auto trusted =
        trusted_certificates(read_trust_files(trust_anchors, kAnchorsExpected, schemes), schemes);
    return revocations_of(read_trust_files(files, kListsExpected, schemes), trusted, schemes);
}

Revocations revocations_of(const std::vector<TrustItem>& lists, const std::vector<TrustItem>& trusted,
                           const Schemes& schemes) {
    CertificateIndex certificates(schemes);
    std::set<HashedId8> trusted_ids;
    for (const TrustItem& item : trusted) {
        trusted_ids.insert(certificates.add(item).id);
    }
    std::vector<CheckedCrl> crls;
    std::size_t entries = 0;
    for (const TrustItem& item : lists) {
        const RevocationList& list = crls.emplace_back(checked_crl(item, trusted_ids, certificates)).crl.list;
        entries += list.ids.size() + list.vehicles.size() + list.groups.size();
        if (entries > kMaxRevocationEntries) {
            item.refuse(fmt::format("with it the lists have more than the limit of {} entries",
                                    kMaxRevocationEntries));
        }
    }
    std::stable_sort(crls.begin(), crls.end(), [](const CheckedCrl& a, const CheckedCrl& b) {
        const auto order = [](const Crl& crl) {
            return std::tuple(series_of(crl.list), crl.serial, crl.current.start, crl.is_delta);
        };
        return order(a.crl) < order(b.crl);
    });

    Revocations revocations;
    for (auto first = crls.cbegin(); first != crls.cend();) {
        const auto end = std::find_if(first, crls.cend(), [&](const CheckedCrl& one) {
            return series_of(one.crl.list) != series_of(first->crl.list);
        });
        add_series(first, end, revocations);
        first = end;
    }
    for (const CheckedCrl& one : crls) {
        check_signer_stands(one, certificates, revocations.lists);
    }
    return revocations;
}

std::vector<std::string> Revocations::warnings(Time64 now) const {
    std::vector<std::string> texts;
    for (const Edition& edition : editions) {
        if (!edition.is_complete) {
            texts.push_back(edition.name +
                            ": a list before this delta is missing, and what it revokes will pass");
        }
        if (edition.next_due <= now) {
            texts.push_back(edition.name +
                            ": a newer list was due before the run starts, and what it revokes will pass");
        }
    }
    return texts;
}

}  // namespace obu
