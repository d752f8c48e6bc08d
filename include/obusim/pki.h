#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/credentials.h"
#include "obusim/ec_job.h"
#include "obusim/message_writer.h"
#include "obusim/random.h"

namespace obu {

/// draw_secret() for ECDSA on this curve.
inline Blob draw_scalar(RandomStream& random, CurveId curve) {
    return draw_secret(random, ecdsa_on(curve));
}

/// Is told the jobs that a receiver will run, to compute them ahead.
using Prefetch = std::function<void(const Job&)>;

struct CertificateRequest {
    /// With the authority's seed and name, it fixes the keys.
    std::uint64_t serial = 0;
    /// Widened to what a certificate can say: whole seconds, and past 18 hours whole minutes or hours.
    Validity validity;
    std::vector<Psid> psids;
    bool is_implicit = false;
    /// The Credential then holds the encryption key pair: it decrypts, and does not sign.
    bool has_encryption_key = false;
    /// Made without the authority's key. An explicit certificate's signature is wrong; under an implicit
    /// one no message verifies.
    bool is_forged = false;
};

/// A self-signed root, and below it an authority that issues pseudonym certificates. The root revokes them:
/// explicit ones by hash, implicit ones by linkage value. Every call is a pure function of the
/// constructor's arguments and its own, and safe on any thread.
class CertificateAuthority {
public:
    /// `backend` and the schemes must outlive it. Another name gives another, unrelated authority. The keys
    /// that it certifies are of `holders_scheme`, or else of its own.
    CertificateAuthority(const Backend& backend, const Scheme& scheme, std::uint64_t seed,
                         std::string_view name = "obusim root", const Scheme* holders_scheme = nullptr);
    CertificateAuthority(const Backend& backend, CurveId curve, std::uint64_t seed,
                         std::string_view name = "obusim root")
        : CertificateAuthority(backend, ecdsa_on(curve), seed, name) {}

    /// What ca.oer holds: the root's and the authority's, end to end.
    const Bytes& certificate() const { return chain_; }
    /// The authority, which is the pseudonyms' issuer.
    const TrustAnchor& anchor() const { return anchors_.back(); }

    /// `prefetch`, if set, gets the jobs that a receiver runs on first meeting the certificate. Throws
    /// InputError if the scheme lacks what the request asks for.
    Credential issue(const CertificateRequest& request, const Prefetch& prefetch = {}) const;
    /// The size of what issue() would give, with no arithmetic.
    std::size_t certificate_bytes(const CertificateRequest& request) const;
    /// An OBU that trusts both CAs. Its pseudonyms follow `first` with rising serials, and the
    /// certificate for decryption takes the serial after theirs.
    Provisioning provision(const CertificateRequest& first, std::size_t pseudonyms, bool decrypts) const;

    /// The lists that end the certificates of these requests: one for each kind among them.
    std::vector<RevocationList> revoke(const std::vector<CertificateRequest>& requests) const;
    /// Such a list as the root publishes it, in force for `current`.
    Bytes sign(const RevocationList& list, const Validity& current) const;

private:
    LinkageSeeds seeds_of(const CertificateRequest& request) const;

    const Backend* backend_;
    const Scheme* holders_scheme_;
    std::uint64_t seed_;
    std::string name_;
    Credential root_;
    Credential authority_;
    std::vector<TrustAnchor> anchors_;
    Bytes chain_;
};

struct SigningRequest {
    ByteSpan payload;
    HeaderInfo header;
    /// Or else only its digest.
    bool attach_certificate = true;
    /// From draw_secret().
    Blob nonce;
    /// The signature is well formed and wrong.
    bool is_forged = false;
};

struct SignedMessage {
    /// Of the size that signed_message_bytes() foretells.
    Bytes bytes;
    /// What a receiver that holds the signer's key runs.
    Job verify_job;
};

SignedMessage sign_message(const Backend& backend, const Credential& signer, const SigningRequest& request);

struct EncryptedMessage {
    /// Of the size that encrypted_message_bytes() foretells.
    Bytes bytes;
    /// The job by which the recipient finds the shared secret.
    Job key_agreement_job;
};

/// Wraps a secured message for a Credential that was issued with an encryption key. `random` gives the
/// ephemeral key, the AES key and the nonce.
EncryptedMessage encrypt_message(const Backend& backend, const Credential& recipient, ByteSpan message,
                                 RandomStream& random);

/// Certificates of CAs and trust lists in OER, in any order. One whose issuer is among the files must bear
/// that issuer's signature; any other is trusted as given. Throws InputError.
std::vector<TrustAnchor> load_trust_anchors(const std::vector<std::filesystem::path>& files,
                                            const Schemes& schemes = ecdsa_schemes());

struct Revocations {
    /// The newest file of a series.
    struct Edition {
        std::string name;
        Time64 next_due = 0;
        /// A full list and every delta since were given.
        bool is_complete = false;
    };

    /// One of each for a series.
    std::vector<RevocationList> lists;
    std::vector<Edition> editions;

    /// For each series that is known to lack entries at this time.
    std::vector<std::string> warnings(Time64 now) const;
};

/// Revocation lists in OER, full and delta, in any order. Each must be rightly signed under a CA in the files
/// of `trust_anchors`. Throws InputError.
Revocations load_revocation_lists(const std::vector<std::filesystem::path>& files,
                                  const std::vector<std::filesystem::path>& trust_anchors,
                                  const Schemes& schemes = ecdsa_schemes());

}  // namespace obu
