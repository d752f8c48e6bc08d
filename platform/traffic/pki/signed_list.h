#pragma once

#include <map>
#include <optional>

#include "obusim/secured_message.h"
#include "platform/traffic/pki/trust_file.h"

namespace obu {

/// Nothing if the certificate lacks the PSID, and empty if it states none for it.
std::optional<ByteSpan> service_permissions(const Certificate& certificate, Psid psid);

/// Certificates by their ids, for finding a list's signer and those above it.
class CertificateIndex {
public:
    struct Entry {
        TrustItem item;
        /// It points into the item.
        Certificate certificate;
        Digest hash;
        HashedId8 id = 0;
    };

    /// `schemes` must outlive it.
    explicit CertificateIndex(const Schemes& schemes) : schemes_(schemes) {}
    CertificateIndex(const CertificateIndex&) = delete;
    CertificateIndex& operator=(const CertificateIndex&) = delete;

    const Schemes& schemes() const { return schemes_; }
    /// Gives the earlier entry if there is one. Throws InputError for a key that is not supported.
    const Entry& add(TrustItem item);
    const Entry* find(std::optional<HashedId8> id) const;
    /// The certificate, then its issuers as far as they are here.
    std::vector<const Entry*> chain_of(const Entry& entry) const;

private:
    const Schemes& schemes_;
    std::map<HashedId8, Entry> entries_;
};

/// The envelope that trust lists and revocation lists share. Each call throws InputError.
class SignedList {
public:
    /// `item` must outlive it.
    SignedList(const TrustItem& item, const Schemes& schemes);

    const TrustItem& item() const { return *item_; }
    const SignedData& data() const { return data_; }
    [[noreturn]] void refuse(std::string_view cause) const { item_->refuse(cause); }

    /// Adds the signer's certificate and those above it, as far as the list carries them.
    void add_signer_to(CertificateIndex& certificates) const;
    /// Checks the signer's chain, the list's signature, and that the certificate covers the list's PSID and
    /// its time of issue. Gives the service-specific permissions, which are empty if there are none.
    ByteSpan authenticate(const CertificateIndex::Entry& signer, const CertificateIndex& certificates,
                          std::optional<Time64> issued) const;

private:
    const TrustItem* item_;
    SignedData data_;
};

}  // namespace obu
