#include <fmt/core.h>

#include <list>
#include <map>

#include "models/lib/wire/signed_digest.h"
#include "obusim/errors.h"
#include "obusim/pki.h"
#include "platform/traffic/pki/trust_file.h"

namespace obu {
namespace {

/// Its certificate points into its bytes, so it stays where it was made.
struct CertificateFile {
    CertificateFile(const TrustItem& item, const Schemes& schemes);
    CertificateFile(const CertificateFile&) = delete;
    CertificateFile& operator=(const CertificateFile&) = delete;

    [[noreturn]] void refuse(std::string_view cause) const {
        throw InputError(fmt::format("{}: {}", name, cause));
    }

    std::string name;
    Bytes bytes;
    Certificate certificate;
    bool can_be_checked = false;
    TrustAnchor anchor;
};

CertificateFile::CertificateFile(const TrustItem& item, const Schemes& schemes)
    : name(item.name), bytes(item.bytes) {
    const ParsedCertificate parsed = parse_certificate(bytes, schemes);
    if (parsed.status == CertificateStatus::Unsupported) {
        refuse(
            "this certificate's key is not supported; if it is a lattice key, set security.scheme, and else "
            "give only the CA that issues the vehicles' certificates");
    }
    certificate = parsed.certificate;
    can_be_checked = parsed.status == CertificateStatus::Ok;
    anchor.hash = certificate_hash(certificate);
    anchor.id = hashed_id8(anchor.hash);
    anchor.validity = certificate.validity;
    anchor.certificate = bytes;
}

bool is_signed_by(const Certificate& certificate, const TrustAnchor& issuer, const Digest& issuer_hash) {
    const Bytes signed_part = canonical_to_be_signed(certificate);
    const Digest digest = certificate.is_older_format()
                              ? issuer.scheme->facts().hash(signed_part)
                              : signed_digest(*issuer.scheme, signed_part, issuer_hash);
    return certificate.signature.scheme == issuer.scheme &&
           issuer.scheme->compute(verify_job(digest, certificate.signature, issuer.key)).ok;
}

/// Completes the file's anchor. `issuer` is complete already, or null if it is not among the files.
void find_key(CertificateFile& file, const CertificateFile* issuer) {
    const Certificate& certificate = file.certificate;
    WireKey sent = certificate.key;
    if (certificate.is_implicit) {
        if (issuer == nullptr) {
            file.refuse(
                fmt::format("an implicit certificate has no key without its issuer; add the certificate "
                            "{:016x} to the trust anchors",
                            certificate.issuer.value_or(0)));
        }
        if (issuer->anchor.scheme->facts().hash_id != sent.scheme->facts().hash_id) {
            file.refuse(fmt::format("{} issues no implicit certificates; the file is damaged", issuer->name));
        }
        sent.scheme = issuer->anchor.scheme;
    }
    const Scheme& scheme = *sent.scheme;
    std::optional<Blob> key = whole_key(openssl_backend(), sent);
    // Packed and unpacked again, a key comes back only if it is one.
    if (key && !sent.is_packed && scheme.facts().packed_key_bytes > 0 &&
        whole_key(openssl_backend(), as_sent(scheme, *key)) != key) {
        key.reset();
    }
    if (key && certificate.is_implicit) {
        const Digest digest = signed_digest(scheme, canonical_to_be_signed(certificate), issuer->anchor.hash);
        const JobResult result = scheme.compute(reconstruction_job(scheme, digest, *key, issuer->anchor.key));
        key = result.ok ? std::optional(result.output) : std::nullopt;
    }
    if (!key) {
        file.refuse(fmt::format("the certificate's key is not on the curve {}; the file is damaged",
                                scheme.facts().name));
    }
    file.anchor.scheme = &scheme;
    file.anchor.key = *key;
}

void check_signature(const CertificateFile& file, const CertificateFile* issuer) {
    const Certificate& certificate = file.certificate;
    if (certificate.is_implicit) {
        return;
    }
    if (issuer != nullptr &&
        !(file.can_be_checked && is_signed_by(certificate, issuer->anchor, issuer->anchor.hash))) {
        file.refuse(fmt::format(
            "the certificate's signature is not that of its issuer, {}; the file is damaged or forged",
            issuer->name));
    }
    if (!certificate.issuer && file.can_be_checked &&
        !is_signed_by(certificate, file.anchor, file.anchor.scheme->facts().hash({}))) {
        file.refuse("the root certificate's own signature is wrong; the file is damaged or forged");
    }
}

using FilesById = std::map<HashedId8, CertificateFile*>;

/// Issuers first. A loop would need a certificate that holds its own hash.
void complete(CertificateFile& file, const FilesById& files) {
    if (file.anchor.scheme != nullptr) {
        return;
    }
    const auto found = file.certificate.issuer ? files.find(*file.certificate.issuer) : files.end();
    CertificateFile* issuer = found == files.end() ? nullptr : found->second;
    if (issuer != nullptr) {
        complete(*issuer, files);
    }
    find_key(file, issuer);
    check_signature(file, issuer);
}

}  // namespace

std::vector<TrustAnchor> anchors_of(const std::vector<TrustItem>& certificates, const Schemes& schemes) {
    std::list<CertificateFile> distinct;
    FilesById by_id;
    for (const TrustItem& item : certificates) {
        CertificateFile& file = distinct.emplace_back(item, schemes);
        if (!by_id.emplace(file.anchor.id, &file).second) {
            distinct.pop_back();
        }
    }
    std::vector<TrustAnchor> anchors;
    for (CertificateFile& file : distinct) {
        complete(file, by_id);
        anchors.push_back(file.anchor);
    }
    return anchors;
}

std::vector<TrustAnchor> load_trust_anchors(const std::vector<std::filesystem::path>& files,
                                            const Schemes& schemes) {
    return anchors_of(trusted_certificates(read_trust_files(files, kAnchorsExpected, schemes), schemes),
                      schemes);
}

}  // namespace obu
