#include "platform/traffic/pki/signed_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/trust/chain.h"
#include "models/lib/wire/scope.h"
#include "models/lib/wire/signed_digest.h"

namespace obu {

std::optional<ByteSpan> service_permissions(const Certificate& certificate, Psid psid) {
    for (const Permission& permission : permissions_in(certificate.app_permissions)) {
        if (permission.psid == psid) {
            return permission.ssp;
        }
    }
    return std::nullopt;
}

const CertificateIndex::Entry& CertificateIndex::add(TrustItem item) {
    // A vector's bytes stay in place when it moves.
    Entry entry{std::move(item)};
    const ParsedCertificate parsed = parse_certificate(entry.item.bytes, schemes_);
    if (parsed.certificate.key.scheme == nullptr) {
        entry.item.refuse(
            "this certificate's key is not supported; if it is a lattice key, set security.scheme, and else "
            "leave it out");
    }
    entry.certificate = parsed.certificate;
    entry.hash = certificate_hash(entry.certificate);
    const HashedId8 id = entry.id = hashed_id8(entry.hash);
    return entries_.try_emplace(id, std::move(entry)).first->second;
}

const CertificateIndex::Entry* CertificateIndex::find(std::optional<HashedId8> id) const {
    const auto found = id ? entries_.find(*id) : entries_.end();
    return found == entries_.end() ? nullptr : &found->second;
}

std::vector<const CertificateIndex::Entry*> CertificateIndex::chain_of(const Entry& entry) const {
    // A loop would need a certificate that holds its own hash.
    std::vector<const Entry*> chain;
    for (const Entry* link = &entry; link != nullptr; link = find(link->certificate.issuer)) {
        chain.push_back(link);
    }
    return chain;
}

SignedList::SignedList(const TrustItem& item, const Schemes& schemes) : item_(&item) {
    const SecuredMessage message = parse_secured_message(item.bytes, schemes);
    if (message.kind != SecuredMessage::Kind::Signed) {
        refuse(
            "this message is not signed, or not in a way that is supported; give the list as it was "
            "published");
    }
    data_ = message.signed_data;
}

void SignedList::add_signer_to(CertificateIndex& certificates) const {
    if (data_.certificate) {
        certificates.add({item_->name + ", its signer", data_.certificate->encoded.copy()});
    }
    for (const ByteSpan issuer : data_.issuers) {
        certificates.add({item_->name + ", a CA above its signer", issuer.copy()});
    }
}

ByteSpan SignedList::authenticate(const CertificateIndex::Entry& signer, const CertificateIndex& certificates,
                                  std::optional<Time64> issued) const {
    std::vector<TrustItem> chain;
    for (const auto* link : certificates.chain_of(signer)) {
        chain.push_back(link->item);
    }
    const std::vector<TrustAnchor> anchors = anchors_of(chain, certificates.schemes());
    const TrustAnchor& anchor = anchors.front();
    const Digest digest = signed_digest(*anchor.scheme, canonical_to_be_signed(data_), anchor.hash);
    if (data_.signature.scheme != anchor.scheme ||
        !anchor.scheme->compute(verify_job(digest, data_.signature, anchor.key)).ok) {
        refuse("the list's signature is wrong; the file is damaged or forged");
    }
    const auto permission = service_permissions(signer.certificate, data_.psid);
    if (!permission) {
        refuse(fmt::format("its signer, {:016x}, may not sign such a list: the certificate lacks PSID {}",
                           signer.id, data_.psid));
    }
    const RuleSet broken = trust::authorities_of(anchors, certificates.schemes()).front().standing.broken;
    if (broken.overlaps({Rule::Issuing, Rule::NestedPeriods})) {
        refuse(fmt::format("its signer, {:016x}, has permissions or a period that its issuer cannot grant",
                           signer.id));
    }
    if (issued && !signer.certificate.validity.contains(*issued)) {
        refuse(fmt::format("the certificate of its signer, {:016x}, was not valid when the list was issued",
                           signer.id));
    }
    return *permission;
}

}  // namespace obu
