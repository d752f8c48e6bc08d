#include "models/units/key_container/key_container.h"

#include "models/lib/trust/chain.h"
#include "models/tlm/record.h"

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

Blob KeyContainer::private_key(std::uint32_t number) const {
    return number < credentials_.size() ? credentials_[number].private_key : Blob();
}

KeyContainer::Status KeyContainer::write(const Access& access, ByteSpan data) {
    if (access.offset == key_window::kSelectIssuer) {
        const trust::Authority* found = authorities_.find(number_from<HashedId8>(data));
        records_.pack(key_window::Issuer{found != nullptr ? *found : trust::Authority{}}, issuer_);
    } else if (access.offset == key_window::kLearn) {
        authorities_.learn(records_.unpack<key_window::Issuer>(data).authority);
    } else if (access.offset != key_window::kNextPseudonym) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    } else if (pseudonyms_ > 0) {
        present_pseudonym_ = (present_pseudonym_ + 1) % pseudonyms_;
        pseudonym_ = identity(present_pseudonym_);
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

void KeyContainer::reset() {
    authorities_.forget_learned();
    records_.pack(key_window::Issuer{}, issuer_);
}

}  // namespace obu
