#pragma once

#include <map>

#include "models/lib/wire/signed_digest.h"
#include "obusim/credentials.h"
#include "obusim/outcome.h"
#include "obusim/secured_message.h"

namespace obu::test {

/// A receiver with no timing and an endless cache. It checks signatures, and neither time nor permissions.
class SoftwareVerifier {
public:
    SoftwareVerifier(const Backend& backend, std::vector<TrustAnchor> anchors,
                     bool accepts_unknown_issuers = false)
        : backend_(backend),
          anchors_(std::move(anchors)),
          accepts_unknown_issuers_(accepts_unknown_issuers) {}

    /// Of the last message: what it signed, if its signer's certificate was ever seen, and the jobs it took.
    std::optional<Digest> digest;
    std::vector<Job> jobs;

    Outcome receive(ByteSpan bytes) {
        digest.reset();
        jobs.clear();
        const SecuredMessage message = parse_secured_message(bytes);
        switch (message.kind) {
            case SecuredMessage::Kind::Signed:
                return verify(message.signed_data);
            case SecuredMessage::Kind::Unsecured:
                return Outcome::Unsecured;
            case SecuredMessage::Kind::Malformed:
                return Outcome::Malformed;
            default:
                return Outcome::Unsupported;
        }
    }

private:
    JobResult run(const Job& job) {
        jobs.push_back(job);
        return backend_.run(job);
    }

    Outcome find_key(const Certificate& certificate, Blob& key) {
        key = certificate.key.is_packed ? run(unpack_job(certificate.key)).output : certificate.key.value;
        if (key.empty()) {
            return Outcome::BadCertificate;
        }
        for (const TrustAnchor& issuer : anchors_) {
            if (issuer.id == certificate.issuer) {
                const Digest e =
                    signed_digest(*issuer.scheme, canonical_to_be_signed(certificate), issuer.hash);
                const JobResult result =
                    run(certificate.is_implicit ? reconstruction_job(*issuer.scheme, e, key, issuer.key)
                                                : verify_job(e, certificate.signature, issuer.key));
                key = certificate.is_implicit ? result.output : key;
                return result.ok ? Outcome::Verified : Outcome::BadCertificate;
            }
        }
        return accepts_unknown_issuers_ && !certificate.is_implicit ? Outcome::Verified
                                                                    : Outcome::UnknownIssuer;
    }

    Outcome verify(const SignedData& data) {
        HashedId8 id = data.signer_digest;
        if (data.certificate) {
            const Digest hash = certificate_hash(*data.certificate);
            id = hashed_id8(hash);
            hashes_[id] = hash;
        }
        if (hashes_.count(id) != 0) {
            digest = signed_digest(*data.signature.scheme, data.to_be_signed, hashes_[id]);
        }
        Blob key = keys_[id];
        if (data.certificate) {
            if (const Outcome outcome = find_key(*data.certificate, key); outcome != Outcome::Verified) {
                return outcome;
            }
        } else if (key.empty()) {
            return Outcome::UnknownSigner;
        }

        if (!run(verify_job(*digest, data.signature, key)).ok) {
            return Outcome::BadSignature;
        }
        keys_[id] = key;
        return Outcome::Verified;
    }

    const Backend& backend_;
    std::vector<TrustAnchor> anchors_;
    bool accepts_unknown_issuers_;
    std::map<HashedId8, Digest> hashes_;
    std::map<HashedId8, Blob> keys_;
};

}  // namespace obu::test
