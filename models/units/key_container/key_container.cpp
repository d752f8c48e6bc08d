#include "models/units/key_container/key_container.h"

#include <fmt/core.h>

#include "models/lib/crypto/schemes/hybrid.h"
#include "models/lib/trust/chain.h"
#include "models/tlm/record.h"
#include "obusim/errors.h"

namespace obu {

KeyContainer::KeyContainer(const sc_core::sc_module_name& name, const Provisioning& keys,
                           std::size_t learned_authorities, const Records& records)
    : BusTarget(name),
      records_(records),
      authorities_(trust::authorities_of(keys.trust_anchors, records.schemes()), learned_authorities),
      credentials_(keys.pseudonyms),
      pseudonyms_(credentials_.size()),
      pseudonym_(identity(0)) {
    if (keys.decryption) {
        credentials_.push_back(*keys.decryption);
    }
    recipient_ = identity(pseudonyms_);
    records_.pack(key_window::Issuer{}, issuer_);
}

Bytes KeyContainer::identity(std::size_t number) const {
    key_window::Identity record;
    if (number < credentials_.size()) {
        const auto& credential = credentials_[number];
        record = {credential.scheme, credential.hash, static_cast<std::uint16_t>(number),
                  static_cast<std::uint16_t>(credential.certificate.size())};
    }
    Bytes bytes;
    records_.pack(record, bytes);
    return bytes;
}

Blob KeyContainer::private_key(std::uint32_t number, const Scheme& scheme) const {
    if (number >= credentials_.size()) {
        return {};
    }
    const Credential& credential = credentials_[number];
    const Hybrid* hybrid = as_hybrid(credential.scheme);
    if (hybrid == nullptr) {
        return credential.private_key;
    }
    return hybrid->secret_of(&scheme == &hybrid->part(Hybrid::kEcdsa) ? Hybrid::kEcdsa : Hybrid::kOther,
                             credential.private_key);
}

KeyContainer::Status KeyContainer::write(const Access& access, ByteSpan data) {
    if (access.offset == key_window::kSelectIssuer) {
        const trust::Authority* found = authorities_.find(number_from<HashedId8>(data));
        records_.pack(key_window::Issuer{found != nullptr ? *found : trust::Authority{}}, issuer_);
    } else if (access.offset == key_window::kLearn) {
        authorities_.learn(records_.unpack<key_window::Issuer>(data).authority);
    } else if (access.offset != key_window::kNextPseudonym) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    } else {
        present_pseudonym_ = pseudonyms_ > 0 ? (present_pseudonym_ + 1) % pseudonyms_ : 0;
        pseudonym_ = identity(present_pseudonym_);
        changes(access.time);
    }
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan KeyContainer::readable(std::uint64_t offset, SimTime /*time*/) const {
    switch (offset) {
        case key_window::kIssuer:
            return issuer_;
        case key_window::kPseudonym:
            return pseudonym_;
        case key_window::kRecipient:
            return recipient_;
        default:
            const auto number = offset - key_window::kCertificate;
            return number < credentials_.size() ? ByteSpan(credentials_[number].certificate) : ByteSpan();
    }
}

std::optional<HashedId8> KeyContainer::pseudonym() const {
    return pseudonyms_ > 0 ? std::optional(credentials_[present_pseudonym_].id) : std::nullopt;
}

void KeyContainer::set_anchors(const std::vector<TrustAnchor>& anchors) {
    std::vector<trust::Authority> authorities = trust::authorities_of(anchors, records_.schemes());
    for (const trust::Authority& authority : authorities) {
        Bytes packed;
        const auto kept =
            records_.unpack<key_window::Issuer>(records_.pack(key_window::Issuer{authority}, packed));
        if (kept.authority.key != authority.key || kept.authority.hash != authority.hash) {
            throw InputError(fmt::format("the anchor {:016x} has a key of {}, which is too wide for this OBU",
                                         authority.id(), authority.scheme->facts().name));
        }
    }
    authorities_.set_anchors(std::move(authorities));
    reset();
}

void KeyContainer::reset() {
    authorities_.forget_learned();
    records_.pack(key_window::Issuer{}, issuer_);
}

}  // namespace obu
