#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/credentials.h"
#include "obusim/ec_job.h"
#include "obusim/message_writer.h"
#include "obusim/random.h"

namespace obu {

/// Uniform in [1, order): a private key or a nonce.
U256 draw_scalar(RandomStream& random, CurveId curve);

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

/// A self-signed root that issues pseudonym certificates. Every call is a pure function of the
/// constructor's arguments and its own, and safe on any thread.
class CertificateAuthority {
public:
    /// `backend` must outlive it. Another name gives another, unrelated authority.
    CertificateAuthority(const EcBackend& backend, CurveId curve, std::uint64_t seed,
                         std::string_view name = "obusim root");

    /// What ca.oer holds.
    const Bytes& certificate() const { return root_.certificate; }
    const TrustAnchor& anchor() const { return anchor_; }

    Credential issue(const CertificateRequest& request) const;
    /// The size of what issue() would give, with no curve arithmetic.
    std::size_t certificate_bytes(const CertificateRequest& request) const;
    /// The jobs that a receiver runs on first meeting this certificate, to compute them ahead.
    std::vector<EcJob> receiver_jobs(const Credential& credential) const;

    /// An OBU that trusts this authority. Its pseudonyms follow `first` with rising serials, and the
    /// certificate for decryption takes the serial after theirs.
    Provisioning provision(const CertificateRequest& first, std::size_t pseudonyms, bool decrypts) const;

private:
    const EcBackend* backend_;
    std::uint64_t seed_;
    std::string name_;
    Credential root_;
    TrustAnchor anchor_;
};

struct SigningRequest {
    ByteSpan payload;
    HeaderInfo header;
    /// Or else only its digest.
    bool attach_certificate = true;
    /// From draw_scalar().
    U256 nonce;
    /// The signature is well formed and wrong.
    bool is_forged = false;
};

struct SignedMessage {
    /// Of the size that signed_message_bytes() foretells.
    Bytes bytes;
    /// What a receiver that holds the signer's key runs.
    EcJob verify_job;
};

SignedMessage sign_message(const EcBackend& backend, const Credential& signer, const SigningRequest& request);

struct EncryptedMessage {
    /// Of the size that encrypted_message_bytes() foretells.
    Bytes bytes;
    /// The multiplication by which the recipient finds the shared secret.
    EcJob key_agreement_job;
};

/// Wraps a secured message for a Credential that was issued with an encryption key. `random` gives the
/// ephemeral key, the AES key and the nonce.
EncryptedMessage encrypt_message(const EcBackend& backend, const Credential& recipient, ByteSpan message,
                                 RandomStream& random);

/// Root and intermediate certificates in OER, in any order. One whose issuer is among the files must bear
/// that issuer's signature; any other is trusted as given. Throws InputError.
std::vector<TrustAnchor> load_trust_anchors(const std::vector<std::filesystem::path>& files);

}  // namespace obu
