#pragma once

#include "models/lib/wire/certificate_writer.h"
#include "models/lib/wire/signed_digest.h"
#include "rig.h"

namespace obu::test {

inline constexpr Time64 kMinute = 60'000'000;
inline constexpr GeoPosition kHere{490'000'000, 84'000'000};

/// A root, a CA, a ticket and a message that keep every rule, until a test changes one thing.
struct ChainPlan {
    CertificateContent root{{}, "root", {kEpoch - 30 * kMinute, kEpoch + 30 * kMinute}};
    CertificateContent authority{{}, "authority", {kEpoch - 20 * kMinute, kEpoch + 20 * kMinute}};
    CertificateContent ticket{{}, {}, {kEpoch - 10 * kMinute, kEpoch + 10 * kMinute}, {kCam}};
    /// Between the root and that CA.
    std::optional<CertificateContent> intermediate;
    bool is_authority_forged = false;
    bool can_request_rollover = false;

    Network network = Network::Wsmp;
    bool is_dated = true;
    /// From the generation time.
    std::optional<std::int64_t> expiry_us;
    std::optional<GeoPosition> location = kHere;
    bool asks_for_certificate = false;
    /// Sent as a whole point; and whether it is signed in canonical form.
    std::optional<bool> response_key;

    ChainPlan() { root.issuing[0].min_chain_length = 2; }
};

/// Issues the certificates of plans, and signs messages under them.
class ChainMaker {
public:
    /// The ticket, then each issuer.
    using Chain = std::vector<Credential>;

    explicit ChainMaker(const Backend& backend) : backend_(backend) {}

    Credential issue(CertificateContent content, const Credential* issuer, bool is_forged = false,
                     bool can_request_rollover = false) {
        Credential holder{{}, {}, 0, &scheme_, draw_secret(random_, scheme_)};
        holder.public_key =
            backend_.run({&scheme_, Operation::DeriveKey, {}, {}, {}, {}, holder.private_key}).output;
        content.scheme = &scheme_;
        content.key = holder.public_key;
        content.issuer = issuer != nullptr ? std::optional(issuer->id) : std::nullopt;
        const std::uint8_t rollover = can_request_rollover ? 0x02 : 0;
        Bytes to_be_signed = encode_certificate_to_be_signed(content);
        to_be_signed[0] |= rollover;
        WireSignature signature = issuer != nullptr ? sign(to_be_signed, issuer->hash, *issuer)
                                                    : sign(to_be_signed, kSha256({}), holder);
        signature.value = is_forged ? scheme_.forge(signature.value) : signature.value;
        holder.certificate = encode_certificate(content, signature);
        holder.certificate[parse_certificate(holder.certificate).certificate.to_be_signed.data() -
                           holder.certificate.data()] |= rollover;
        holder.hash = kSha256(holder.certificate);
        holder.id = hashed_id8(holder.hash);
        return holder;
    }

    Chain chain(const ChainPlan& plan) {
        Chain made{issue(plan.root, nullptr)};
        if (plan.intermediate) {
            made.insert(made.begin(), issue(*plan.intermediate, made.data()));
        }
        made.insert(made.begin(), issue(plan.authority, made.data(), plan.is_authority_forged));
        made.insert(made.begin(), issue(plan.ticket, made.data(), false, plan.can_request_rollover));
        return made;
    }

    static TrustAnchor anchor(const Credential& ca) {
        return {ca.id, ca.hash, ca.scheme, ca.public_key, {}, ca.certificate};
    }

    /// It carries the first `listed` certificates of the chain, or else a digest.
    Bytes message(const ChainPlan& plan, const Chain& chain, std::size_t listed = 1,
                  ByteSpan requested = {}) {
        ++messages_;
        Bytes list;
        for (std::size_t i = 0; i < listed; ++i) {
            append(list, chain[i].certificate);
        }
        const Bytes sent = to_be_signed(plan, requested, false);
        const Bytes hashed = to_be_signed(plan, requested, plan.response_key.value_or(false));
        Bytes bytes = encode_signed_message(sent, list, chain[0].id, sign(hashed, chain[0].hash, chain[0]));
        if (listed > 1) {
            // Behind the envelope, the hash's id, the signer's tag and the count's length.
            bytes[3 + sent.size() + 2] = static_cast<std::uint8_t>(listed);
        }
        return bytes;
    }

private:
    WireSignature sign(ByteSpan content, const Digest& signer_hash, const Credential& signer) {
        const Digest digest = signed_digest(scheme_, content, signer_hash);
        return {&scheme_, backend_
                              .run({&scheme_,
                                    Operation::Sign,
                                    digest,
                                    {},
                                    {},
                                    {},
                                    signer.private_key,
                                    draw_secret(random_, scheme_)})
                              .output};
    }

    Bytes to_be_signed(const ChainPlan& plan, ByteSpan requested, bool is_canonical) const {
        Bytes bytes{0x40, 0x03, 0x80, 4};
        OerWriter out(bytes);
        out.number(messages_, 4);
        out.byte((requested.empty() ? 0 : 0x80) | (plan.is_dated ? 0x40 : 0) | (plan.expiry_us ? 0x20 : 0) |
                 (plan.location ? 0x10 : 0) | (plan.asks_for_certificate ? 0x08 : 0) |
                 (plan.response_key ? 0x02 : 0));
        out.sized_number(kCam);
        // A little ahead, so that an expiry at this time has not passed on arrival.
        const Time64 generated = kEpoch + static_cast<Time64>(now() / microseconds(1)) + 100'000;
        out.number(generated, plan.is_dated ? 8 : 0);
        out.number(generated + plan.expiry_us.value_or(0), plan.expiry_us ? 8 : 0);
        if (plan.location) {
            out.number(plan.location->latitude, 4);
            out.number(plan.location->longitude, 4);
            out.number(0, 2);
        }
        out.number(7, plan.asks_for_certificate ? 3 : 0);
        if (plan.response_key) {
            out.bytes(Bytes{0x80, 0x00, 0x80, static_cast<std::uint8_t>(is_canonical ? 0x83 : 0x84)});
            out.bytes(Bytes(is_canonical ? 32 : 64, 0x11));
        }
        if (!requested.empty()) {
            out.bytes(Bytes{0x02, 0x04, 0x40});
            out.sized_bytes(requested);
        }
        return bytes;
    }

    const Backend& backend_;
    const Scheme& scheme_ = ecdsa_on(CurveId::P256);
    RandomStream random_{1, "chains"};
    std::uint32_t messages_ = 0;
};

/// Gives the OBU one message, and waits for its verdict.
inline Verdict verdict_on(Rig& rig, const Bytes& message, Network network = Network::Wsmp) {
    const MessageId id = rig.verdicts.size() + 1;
    rig.obu.receive(id, message, true, network);
    rig.drain();
    return rig.verdicts.at(id);
}

}  // namespace obu::test
