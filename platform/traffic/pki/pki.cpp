#include "obusim/pki.h"

#include <limits>

#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/encryption.h"
#include "models/lib/wire/signed_digest.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// On fresh random scalars a job fails with a chance of about one in the order.
EcResult computed(const EcBackend& backend, const EcJob& job) {
    const EcResult result = backend.compute(job);
    if (!result.ok) {
        throw SimulationError("a simulated sender's key or nonce is unusable");
    }
    return result;
}

Point public_key_of(const EcBackend& backend, CurveId curve, const U256& private_key) {
    return computed(backend, multiply_job(curve, private_key, curve_of(curve).generator)).point;
}

WireSignature sign(const EcBackend& backend, const Credential& signer, const U256& e, const U256& nonce,
                   bool is_forged) {
    const EcResult result = computed(backend, {EcOp::Sign, signer.curve, e, signer.private_key, nonce});
    const U256 wrong_s = curve_of(signer.curve).mod_n.add(result.s, result.s);
    return {signer.curve, result.r, is_forged ? wrong_s : result.s};
}

template <std::size_t N>
void fill(RandomStream& random, std::array<std::uint8_t, N>& bytes) {
    for (std::uint8_t& byte : bytes) {
        byte = static_cast<std::uint8_t>(random.next());
    }
}

/// All but the keys, which are placeholders.
CertificateContent content_of(const CertificateRequest& request, const TrustAnchor& issuer) {
    CertificateContent content;
    content.issuer = issuer.id;
    content.validity = request.validity;
    content.psids = request.psids;
    content.is_implicit = request.is_implicit;
    content.curve = issuer.curve;
    if (request.has_encryption_key) {
        content.encryption_key.emplace();
    }
    return content;
}

void attach_certificate(Credential& credential, Bytes certificate) {
    const HashAlgorithm algorithm = hash_for(credential.curve);
    credential.certificate = std::move(certificate);
    credential.hash = sha2(algorithm, credential.certificate);
    credential.id = hashed_id8(credential.hash, algorithm);
}

}  // namespace

U256 draw_scalar(RandomStream& random, CurveId curve) {
    return random_below(random, curve_of(curve).order);
}

CertificateAuthority::CertificateAuthority(const EcBackend& backend, CurveId curve, std::uint64_t seed,
                                           std::string_view name)
    : backend_(&backend), seed_(seed), name_(name) {
    RandomStream random(seed, "root of " + name_);
    root_.curve = curve;
    root_.private_key = draw_scalar(random, curve);
    root_.public_key = public_key_of(backend, curve, root_.private_key);

    CertificateContent content;
    content.authority_name = name_;
    content.validity = {0, Time64{std::numeric_limits<std::uint32_t>::max()} * 1'000'000};
    content.curve = curve;
    content.key = root_.public_key;
    const U256 e = signed_number(curve, encode_certificate_to_be_signed(content), sha2(hash_for(curve), {}));
    attach_certificate(
        root_, encode_certificate(content, sign(backend, root_, e, draw_scalar(random, curve), false)));
    anchor_ = {root_.id, root_.hash, curve, root_.public_key,
               parse_certificate(root_.certificate).certificate.validity};
}

Credential CertificateAuthority::issue(const CertificateRequest& request) const {
    const CurveId curve = root_.curve;
    RandomStream random(seed_, name_, request.serial);
    CertificateContent content = content_of(request, anchor_);
    Credential credential;
    credential.curve = curve;
    credential.private_key = draw_scalar(random, curve);
    credential.public_key = content.key = public_key_of(*backend_, curve, credential.private_key);
    U256 decryption_key;
    if (request.has_encryption_key) {
        decryption_key = draw_scalar(random, curve);
        content.encryption_key = public_key_of(*backend_, curve, decryption_key);
    }
    fill(random, content.linkage);

    const U256 e = signed_number(curve, encode_certificate_to_be_signed(content), root_.hash);
    WireSignature signature{curve};
    if (request.is_implicit) {
        // SEC 4, with the requester's and the issuer's random shares drawn as one. A forger lacks the
        // issuer's part of the private key.
        const PrimeField& n = curve_of(curve).mod_n;
        const U256 own_part = n.mul(e, credential.private_key);
        const U256 whole_key = n.add(own_part, root_.private_key);
        credential.private_key = request.is_forged ? own_part : whole_key;
        credential.public_key = public_key_of(*backend_, curve, whole_key);
    } else {
        signature = sign(*backend_, root_, e, draw_scalar(random, curve), request.is_forged);
    }
    attach_certificate(credential, encode_certificate(content, signature));
    if (request.has_encryption_key) {
        credential.private_key = decryption_key;
        credential.public_key = *content.encryption_key;
    }
    return credential;
}

std::size_t CertificateAuthority::certificate_bytes(const CertificateRequest& request) const {
    return encode_certificate(content_of(request, anchor_), {root_.curve}).size();
}

std::vector<EcJob> CertificateAuthority::receiver_jobs(const Credential& credential) const {
    Certificate certificate = parse_certificate(credential.certificate).certificate;
    certificate.key.curve = root_.curve;
    std::vector<EcJob> jobs;
    if (certificate.key.compressed) {
        jobs.push_back(decompress_job(certificate.key));
    }
    const U256 e = signed_number(root_.curve, certificate.to_be_signed, root_.hash);
    if (!certificate.is_implicit) {
        jobs.push_back(verify_job(e, certificate.signature, root_.public_key));
    } else if (const auto value = whole_point(*backend_, certificate.key)) {
        jobs.push_back(reconstruction_job(root_.curve, e, *value, root_.public_key));
    }
    return jobs;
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

SignedMessage sign_message(const EcBackend& backend, const Credential& signer,
                           const SigningRequest& request) {
    const Bytes to_be_signed = encode_to_be_signed(request.payload, request.header);
    const U256 e = signed_number(signer.curve, to_be_signed, signer.hash);
    const WireSignature signature = sign(backend, signer, e, request.nonce, request.is_forged);
    const ByteSpan certificate = request.attach_certificate ? ByteSpan(signer.certificate) : ByteSpan();
    return {encode_signed_message(to_be_signed, certificate, signer.id, signature),
            verify_job(e, signature, signer.public_key)};
}

EncryptedMessage encrypt_message(const EcBackend& backend, const Credential& recipient, ByteSpan message,
                                 RandomStream& random) {
    const CurveId curve = recipient.curve;
    const U256 ephemeral = draw_scalar(random, curve);
    EncryptionSecrets secrets;
    secrets.ephemeral_key = {curve, public_key_of(backend, curve, ephemeral), false};
    secrets.shared_secret = computed(backend, multiply_job(curve, ephemeral, recipient.public_key)).point;
    fill(random, secrets.key);
    fill(random, secrets.nonce);
    return {encrypt(secrets, recipient.hash, message),
            multiply_job(curve, recipient.private_key, secrets.ephemeral_key.point)};
}

}  // namespace obu
