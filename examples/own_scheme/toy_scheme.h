#pragma once

#include <obusim/scheme.h>

/// Has the sizes of a post-quantum scheme, and no security: a signature is the nonce, followed by a hash of
/// nonce, digest and public key that is drawn out to the full length.
class ToyScheme final : public obu::Scheme {
public:
    explicit ToyScheme(std::size_t signature_bytes) : Scheme(facts_for(signature_bytes)) {}

    obu::JobResult compute(const obu::Job& job) const override {
        switch (job.operation) {
            case obu::Operation::DeriveKey:
                return {true, key_of(job.private_key)};
            case obu::Operation::Sign:
                return {true, signature(job.nonce, job.digest, key_of(job.private_key))};
            case obu::Operation::Verify:
                return {job.signature ==
                        signature({job.signature.data(), facts().secret_bytes()}, job.digest, job.key)};
            default:
                return {};
        }
    }

private:
    static obu::SchemeFacts facts_for(std::size_t signature_bytes) {
        obu::SchemeFacts facts;
        facts.name = "toy";
        facts.hash = obu::kSha384;
        facts.hash_id = 1;
        facts.alternative = 32;
        facts.key_bytes = 1000;
        facts.signature_bytes = signature_bytes;
        facts.secret_bits = 320;
        return facts;
    }

    obu::Blob drawn_out(obu::ByteSpan start, obu::Digest link, std::size_t size) const {
        obu::Bytes bytes = start.copy();
        while (bytes.size() < size) {
            link = facts().hash(link);
            obu::append(bytes, link);
        }
        bytes.resize(size);
        return obu::Blob(bytes);
    }

    obu::Blob key_of(const obu::Blob& private_key) const {
        return drawn_out({}, facts().hash(private_key), facts().key_bytes);
    }

    obu::Blob signature(obu::ByteSpan nonce, const obu::Digest& digest, const obu::Blob& key) const {
        return drawn_out(nonce, facts().hash(obu::Blob(nonce, digest), key), facts().signature_bytes);
    }
};

inline obu::SchemeType toy_scheme() {
    return {"toy",
            "large signatures and no security",
            {obu::integer_key("signature_bytes", 3000, 100, 10'000, "bytes", "The size of a signature.")},
            [](const obu::KeyValues& values) {
                return std::make_shared<ToyScheme>(std::get<std::int64_t>(values.at("signature_bytes")));
            }};
}
