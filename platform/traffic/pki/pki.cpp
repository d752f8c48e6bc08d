#include "obusim/pki.h"

#include <algorithm>
#include <limits>

#include "models/lib/crypto/linkage.h"
#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/crl.h"
#include "models/lib/wire/encryption.h"
#include "models/lib/wire/signed_digest.h"
#include "obusim/errors.h"

namespace obu {
namespace {

constexpr std::uint16_t kLinkageSeries = 1;
constexpr std::uint16_t kAuthoritySeries = 2;
constexpr std::uint16_t kHashSeries = 3;
/// As in the US, a period is a week, in which a vehicle has 20 pseudonyms.
constexpr std::uint8_t kPseudonymsAPeriod = 20;

std::uint16_t linkage_period(Time64 time) {
    return static_cast<std::uint16_t>(std::min<Time64>(time / (Time64{7} * 86'400'000'000), UINT16_MAX));
}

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

WireSignature signature_by(const Backend& backend, const Credential& signer, const Digest& digest,
                           const Blob& nonce, bool is_forged) {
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

/// Gives it one of the vehicle's values, and a group of its own.
void give_linkage(RevocationMarks& marks, const LinkageSeeds& vehicle, RandomStream& random) {
    const auto index = static_cast<std::uint32_t>(1 + random.below(vehicle.last_index));
    const Bytes value = linkage_values({vehicle.authorities, vehicle.seeds, 0, index, 1});
    std::copy(value.begin(), value.end(), marks.value.begin());
    marks.period = vehicle.first_period;
    marks.group_index = static_cast<std::uint32_t>(random.next());
    fill(random, marks.group_value);
}

/// All but the keys and linkage values, which are placeholders.
CertificateContent content_of(const CertificateRequest& request, const Scheme& scheme,
                              const TrustAnchor& issuer, HashedId8 revoker) {
    const SchemeFacts& facts = scheme.facts();
    if (request.is_implicit && !issuer.scheme->facts().has_implicit_certificates) {
        throw InputError(issuer.scheme->facts().name + " has no implicit certificates; use explicit ones");
    }
    if (request.has_encryption_key && facts.shared_secret_bytes == 0) {
        throw InputError(facts.name + " has no encryption keys; send no encrypted messages");
    }
    CertificateContent content;
    content.issuer = issuer.id;
    content.validity = request.validity;
    content.psids = request.psids;
    content.is_implicit = request.is_implicit;
    content.revocation = {hashed_id3(revoker), request.is_implicit ? kLinkageSeries : kHashSeries,
                          request.is_implicit ? Linkage::WithGroup : Linkage::None};
    content.scheme = &scheme;
    content.issuer_scheme = issuer.scheme;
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

/// Self-signed if `issuer` is null. `content` lacks its keys.
Credential certify_authority(const Backend& backend, CertificateContent content, const Credential* issuer,
                             RandomStream random) {
    const Scheme& scheme = *content.scheme;
    Credential own;
    own.scheme = &scheme;
    own.private_key = draw_secret(random, scheme);
    own.public_key = content.key = public_key_of(backend, scheme, own.private_key);
    const Digest digest = signed_digest(scheme, encode_certificate_to_be_signed(content),
                                        issuer != nullptr ? issuer->hash : scheme.facts().hash({}));
    attach_certificate(
        own, encode_certificate(content, signature_by(backend, issuer != nullptr ? *issuer : own, digest,
                                                      draw_secret(random, scheme), false)));
    return own;
}

}  // namespace

CertificateAuthority::CertificateAuthority(const Backend& backend, const Scheme& scheme, std::uint64_t seed,
                                           std::string_view name, const Scheme* holders_scheme)
    : backend_(&backend),
      holders_scheme_(holders_scheme != nullptr ? holders_scheme : &scheme),
      seed_(seed),
      name_(name) {
    CertificateContent authority;
    authority.validity = {0, Time64{std::numeric_limits<std::uint32_t>::max()} * 1'000'000};
    authority.scheme = &scheme;

    CertificateContent root = authority;
    root.authority_name = name_;
    root.issuing.front().min_chain_length = 2;
    const Bytes may_revoke = encode_crl_permission({false, {kLinkageSeries, kAuthoritySeries, kHashSeries}});
    root.permissions = {{kCrlPsid, Permission::Kind::Opaque, may_revoke}};
    root_ = certify_authority(backend, root, nullptr, {seed, "root of " + name_});

    authority.authority_name = "obusim authority";
    authority.issuer = root_.id;
    authority.revocation = {hashed_id3(root_.id), kAuthoritySeries};
    authority_ = certify_authority(backend, authority, &root_, {seed, "authority of " + name_});

    const auto publish = [this](const Credential& ca, const CertificateContent& content) {
        anchors_.push_back(
            {ca.id, ca.hash, ca.scheme, ca.public_key, encodable(content.validity), ca.certificate});
        append(chain_, ca.certificate);
    };
    publish(root_, root);
    publish(authority_, authority);
}

LinkageSeeds CertificateAuthority::seeds_of(const CertificateRequest& request) const {
    const Validity validity = encodable(request.validity);
    LinkageSeeds vehicle{
        linkage_period(validity.start), linkage_period(validity.end), kPseudonymsAPeriod, {1, 2}};
    RandomStream random(seed_, "linkage of " + name_, request.serial);
    fill(random, vehicle.seeds[0]);
    fill(random, vehicle.seeds[1]);
    return vehicle;
}

Credential CertificateAuthority::issue(const CertificateRequest& request, const Prefetch& prefetch) const {
    const Scheme& scheme = *holders_scheme_;
    RandomStream random(seed_, name_, request.serial);
    CertificateContent content = content_of(request, scheme, anchor(), root_.id);

    Credential credential;
    credential.scheme = &scheme;
    credential.private_key = draw_secret(random, scheme);
    credential.public_key = content.key = public_key_of(*backend_, scheme, credential.private_key);
    Blob decryption_key;
    if (request.has_encryption_key) {
        decryption_key = draw_secret(random, scheme);
        content.encryption_key = public_key_of(*backend_, scheme, decryption_key);
    }
    if (request.is_implicit) {
        give_linkage(content.revocation, seeds_of(request), random);
    }

    const Digest digest =
        signed_digest(*authority_.scheme, encode_certificate_to_be_signed(content), authority_.hash);
    WireSignature signature{&scheme};
    if (request.is_implicit) {
        const Blob share = credential.private_key;
        const Blob whole = scheme.implicit_private_key(digest, share, authority_.private_key);
        // A forger lacks the issuer's part of the private key.
        credential.private_key =
            request.is_forged ? scheme.implicit_private_key(digest, share, Blob(share.size())) : whole;
        credential.public_key = public_key_of(*backend_, scheme, whole);
    } else {
        signature = signature_by(*backend_, authority_, digest, draw_secret(random, *authority_.scheme),
                                 request.is_forged);
    }
    attach_certificate(credential, encode_certificate(content, signature));

    if (prefetch) {
        if (const WireKey sent = as_sent(scheme, content.key); sent.is_packed) {
            prefetch(unpack_job(sent));
        }
        prefetch(request.is_implicit ? reconstruction_job(scheme, digest, content.key, authority_.public_key)
                                     : verify_job(digest, signature, authority_.public_key));
    }
    if (request.has_encryption_key) {
        credential.private_key = decryption_key;
        credential.public_key = *content.encryption_key;
    }
    return credential;
}

std::size_t CertificateAuthority::certificate_bytes(const CertificateRequest& request) const {
    return encode_certificate(content_of(request, *holders_scheme_, anchor(), root_.id),
                              {authority_.scheme, Blob(authority_.scheme->facts().signature_bytes)})
        .size();
}

Provisioning CertificateAuthority::provision(const CertificateRequest& first, std::size_t pseudonyms,
                                             bool decrypts) const {
    Provisioning provisioning;
    provisioning.trust_anchors = anchors_;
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

std::vector<RevocationList> CertificateAuthority::revoke(
    const std::vector<CertificateRequest>& requests) const {
    RevocationList by_hash{root_.id, kHashSeries};
    RevocationList by_linkage{root_.id, kLinkageSeries};
    for (const CertificateRequest& request : requests) {
        if (request.is_implicit) {
            by_linkage.vehicles.push_back(seeds_of(request));
        } else {
            by_hash.ids.push_back(hashed_id10(issue(request).hash));
        }
    }
    std::vector<RevocationList> lists;
    for (RevocationList* list : {&by_hash, &by_linkage}) {
        if (!list->ids.empty() || !list->vehicles.empty()) {
            lists.push_back(std::move(*list));
        }
    }
    return lists;
}

Bytes CertificateAuthority::sign(const RevocationList& list, const Validity& current) const {
    const bool is_by_linkage = !list.vehicles.empty();
    const Crl crl{list, current, false, is_by_linkage,
                  is_by_linkage ? std::uint32_t{list.vehicles.front().first_period} << 8 : 0};
    const auto other_period = [&](const LinkageSeeds& entry) {
        return entry.first_period != crl.serial >> 8;
    };
    if (std::any_of(list.vehicles.begin(), list.vehicles.end(), other_period)) {
        throw InputError("the seeds in one revocation list must be of one period; sign a list for each");
    }
    const Bytes to_be_signed = encode_undated_to_be_signed(encode_crl(crl, current.end), kCrlPsid);
    const Digest digest = signed_digest(*root_.scheme, to_be_signed, root_.hash);
    RandomStream random(seed_, to_hex(digest));
    return encode_signed_message(
        to_be_signed, {}, root_.id,
        signature_by(*backend_, root_, digest, draw_secret(random, *root_.scheme), false));
}

SignedMessage sign_message(const Backend& backend, const Credential& signer, const SigningRequest& request) {
    const Bytes to_be_signed = encode_to_be_signed(request.payload, request.header);
    const Digest digest = signed_digest(*signer.scheme, to_be_signed, signer.hash);
    const WireSignature signature = signature_by(backend, signer, digest, request.nonce, request.is_forged);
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
