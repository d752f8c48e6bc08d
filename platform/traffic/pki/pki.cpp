#include "obusim/pki.h"

#include <limits>

#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/encryption.h"
#include "models/lib/wire/signed_digest.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// On fresh random secrets a job practically never fails.
Blob computed(const Backend& backend, const Job& job) {
    JobResult result = backend.run(job);
    if (!result.ok) {
        throw SimulationError("a simulated sender's key or nonce is unusable");
    }
    return std::move(result.output);
}

Blob public_key_of(const Backend& backend, const Scheme& scheme, const Blob& private_key) {
    return computed(backend, {&scheme, Operation::DeriveKey, {}, {}, {}, {}, private_key});
}

WireSignature sign(const Backend& backend, const Credential& signer, const Digest& digest, const Blob& nonce,
                   bool is_forged) {
    Blob value =
        computed(backend, {signer.scheme, Operation::Sign, digest, {}, {}, {}, signer.private_key, nonce});
    return {signer.scheme, is_forged ? signer.scheme->forge(value) : std::move(value)};
}

template <std::size_t N>
void fill(RandomStream& random, std::array<std::uint8_t, N>& bytes) {
    for (std::uint8_t& byte : bytes) {
        byte = static_cast<std::uint8_t>(random.next());
    }
}

/// All but the keys, which are placeholders.
CertificateContent content_of(const CertificateRequest& request, const TrustAnchor& issuer) {
    const SchemeFacts& facts = issuer.scheme->facts();
    if (request.is_implicit && !facts.has_implicit_certificates) {
        throw InputError(facts.name + " has no implicit certificates; use explicit ones");
    }
    if (request.has_encryption_key && facts.shared_secret_bytes == 0) {
        throw InputError(facts.name + " has no encryption keys; send no encrypted messages");
    }
    CertificateContent content;
    content.issuer = issuer.id;
    content.validity = request.validity;
    content.psids = request.psids;
    content.is_implicit = request.is_implicit;
    content.scheme = issuer.scheme;
    content.key = Blob(facts.key_bytes);
    if (request.has_encryption_key) {
        content.encryption_key = content.key;
    }
    return content;
}

void attach_certificate(Credential& credential, Bytes certificate) {
    credential.certificate = std::move(certificate);
    credential.hash = credential.scheme->facts().hash(credential.certificate);
    credential.id = hashed_id8(credential.hash);
}

}  // namespace

CertificateAuthority::CertificateAuthority(const Backend& backend, const Scheme& scheme, std::uint64_t seed,
                                           std::string_view name)
    : backend_(&backend), seed_(seed), name_(name) {
    RandomStream random(seed, "root of " + name_);
    root_.scheme = &scheme;
    root_.private_key = draw_secret(random, scheme);
    root_.public_key = public_key_of(backend, scheme, root_.private_key);

    CertificateContent content;
    content.authority_name = name_;
    content.validity = {0, Time64{std::numeric_limits<std::uint32_t>::max()} * 1'000'000};
    content.scheme = &scheme;
    content.key = root_.public_key;
    const Digest digest =
        signed_digest(scheme, encode_certificate_to_be_signed(content), scheme.facts().hash({}));
    attach_certificate(
        root_, encode_certificate(content, sign(backend, root_, digest, draw_secret(random, scheme), false)));
    anchor_ = {root_.id,         root_.hash, &scheme, root_.public_key, encodable(content.validity),
               root_.certificate};
}

Credential CertificateAuthority::issue(const CertificateRequest& request, const Prefetch& prefetch) const {
    const Scheme& scheme = *root_.scheme;
    RandomStream random(seed_, name_, request.serial);
    CertificateContent content = content_of(request, anchor_);

    Credential credential;
    credential.scheme = &scheme;
    credential.private_key = draw_secret(random, scheme);
    credential.public_key = content.key = public_key_of(*backend_, scheme, credential.private_key);
    Blob decryption_key;
    if (request.has_encryption_key) {
        decryption_key = draw_secret(random, scheme);
        content.encryption_key = public_key_of(*backend_, scheme, decryption_key);
    }
    fill(random, content.linkage);

    const Digest digest = signed_digest(scheme, encode_certificate_to_be_signed(content), root_.hash);
    WireSignature signature{&scheme};
    if (request.is_implicit) {
        const Blob share = credential.private_key;
        const Blob whole = scheme.implicit_private_key(digest, share, root_.private_key);
        // A forger lacks the issuer's part of the private key.
        credential.private_key =
            request.is_forged ? scheme.implicit_private_key(digest, share, Blob(share.size())) : whole;
        credential.public_key = public_key_of(*backend_, scheme, whole);
    } else {
        signature = sign(*backend_, root_, digest, draw_secret(random, scheme), request.is_forged);
    }
    attach_certificate(credential, encode_certificate(content, signature));

    if (prefetch) {
        if (const WireKey sent = as_sent(scheme, content.key); sent.is_packed) {
            prefetch(unpack_job(sent));
        }
        prefetch(request.is_implicit ? reconstruction_job(scheme, digest, content.key, root_.public_key)
                                     : verify_job(digest, signature, root_.public_key));
    }
    if (request.has_encryption_key) {
        credential.private_key = decryption_key;
        credential.public_key = *content.encryption_key;
    }
    return credential;
}

std::size_t CertificateAuthority::certificate_bytes(const CertificateRequest& request) const {
    return encode_certificate(content_of(request, anchor_),
                              {root_.scheme, Blob(root_.scheme->facts().signature_bytes)})
        .size();
}

Provisioning CertificateAuthority::provision(const CertificateRequest& first, std::size_t pseudonyms,
                                             bool decrypts) const {
    Provisioning provisioning;
    provisioning.trust_anchors.push_back(anchor_);
    CertificateRequest request = first;
    request.has_encryption_key = false;
    for (; provisioning.pseudonyms.size() < pseudonyms; ++request.serial) {
        provisioning.pseudonyms.push_back(issue(request));
    }
    if (decrypts) {
        request.has_encryption_key = true;
        provisioning.decryption = issue(request);
    }
    return provisioning;
}

SignedMessage sign_message(const Backend& backend, const Credential& signer, const SigningRequest& request) {
    const Bytes to_be_signed = encode_to_be_signed(request.payload, request.header);
    const Digest digest = signed_digest(*signer.scheme, to_be_signed, signer.hash);
    const WireSignature signature = sign(backend, signer, digest, request.nonce, request.is_forged);
    const ByteSpan certificate = request.attach_certificate ? ByteSpan(signer.certificate) : ByteSpan();
    return {encode_signed_message(to_be_signed, certificate, signer.id, signature),
            verify_job(digest, signature, signer.public_key)};
}

EncryptedMessage encrypt_message(const Backend& backend, const Credential& recipient, ByteSpan message,
                                 RandomStream& random) {
    const Scheme& scheme = *recipient.scheme;
    const Blob ephemeral = draw_secret(random, scheme);
    EncryptionSecrets secrets;
    secrets.ephemeral_key = {&scheme, public_key_of(backend, scheme, ephemeral)};
    secrets.shared_secret = computed(backend, agreement_job(scheme, ephemeral, recipient.public_key));
    fill(random, secrets.key);
    fill(random, secrets.nonce);
    return {encrypt(secrets, recipient.hash, message),
            agreement_job(scheme, recipient.private_key, secrets.ephemeral_key.value)};
}

}  // namespace obu
