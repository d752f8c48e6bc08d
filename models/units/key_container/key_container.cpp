#include "models/units/key_container/key_container.h"

#include <algorithm>

#include "models/tlm/record.h"

namespace obu {

KeyContainer::KeyContainer(const sc_core::sc_module_name& name, const Provisioning& keys)
    : BusTarget(name),
      anchors_(keys.trust_anchors),
      credentials_(keys.pseudonyms),
      pseudonyms_(credentials_.size()) {
    if (pseudonyms_ > 0) {
        pseudonym_ = identity(0);
    }
    if (keys.decryption) {
        credentials_.push_back(*keys.decryption);
        recipient_ = identity(pseudonyms_);
    }
}

key_window::Identity KeyContainer::identity(std::size_t number) const {
    const auto& credential = credentials_[number];
    return {credential.hash, credential.id, static_cast<std::uint32_t>(number),
            static_cast<std::uint32_t>(credential.certificate.size())};
}

U256 KeyContainer::private_key(std::uint32_t number) const {
    return number < credentials_.size() ? credentials_[number].private_key : U256{};
}

KeyContainer::Status KeyContainer::write(const Access& access, ByteSpan data) {
    if (access.offset == key_window::kSelectIssuer) {
        const auto id = record_from<HashedId8>(data);
        const auto found =
            std::find_if(anchors_.begin(), anchors_.end(), [id](const auto& ca) { return ca.id == id; });
        issuer_ = found == anchors_.end() ? key_window::Issuer{} : key_window::Issuer{true, *found};
    } else if (access.offset != key_window::kNextPseudonym) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    } else if (pseudonyms_ > 0) {
        pseudonym_ = identity((pseudonym_.key_number + 1) % pseudonyms_);
    }
    return tlm::TLM_OK_RESPONSE;
}

ByteSpan KeyContainer::readable(std::uint64_t offset, SimTime /*time*/) const {
    switch (offset) {
        case key_window::kIssuer:
            return bytes_of(issuer_);
        case key_window::kPseudonym:
            return bytes_of(pseudonym_);
        case key_window::kRecipient:
            return bytes_of(recipient_);
        default:
            const auto number = offset - key_window::kCertificate;
            return number < credentials_.size() ? ByteSpan(credentials_[number].certificate) : ByteSpan();
    }
}

}  // namespace obu
