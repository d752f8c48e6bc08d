#pragma once

#include <cstdint>

#include "models/lib/trust/standing.h"
#include "models/tlm/record.h"
#include "models/tlm/revocation_window.h"
#include "obusim/credentials.h"

// The offsets and records by which the DNA controller talks to the units of the security module.

namespace obu {

namespace hash_window {
/// Read: the last digest.
inline constexpr std::uint64_t kResult = 0;
/// Write: hashes the data, with the hash of the scheme of this number.
constexpr std::uint64_t start(unsigned scheme) {
    return 2 + 2 * scheme;
}
/// Write: hashes the last result followed by the data.
constexpr std::uint64_t chain(unsigned scheme) {
    return start(scheme) + 1;
}
}  // namespace hash_window

/// The fields that a CA and a signer share.
template <typename Holder, typename Visitor>
void key_holder_fields(Holder& self, std::size_t key_width, Visitor& field) {
    field.scheme(self.scheme);
    field.bytes("certificate hash", field.widths.digest, facts_of(self.scheme).hash.digest_bytes, self.hash);
    field.bytes("key", key_width, facts_of(self.scheme).key_bytes, self.key);
}

template <typename Standing, typename Visitor>
void standing_fields(Standing& self, Visitor& field) {
    field.number("valid from", 64, self.validity.start);
    field.number("valid until", 64, self.validity.end);
    field.list("area", trust::kMaxRegionBytes, self.area);
    field.number("confined to countries", 8, self.has_countries);
    field.number("nesting assumed", 8, self.is_nesting_assumed);
    field.number("broken rules", 16, self.broken);
}

/// What the security module keeps of a sender's certificate. The hash's last bytes are its id.
struct SignerRecord {
    const Scheme* scheme = nullptr;
    Digest hash;
    Blob key;
    trust::Ticket ticket;
    /// The certificate passed its check.
    bool is_proven = false;
    /// That check could not be made.
    bool is_assumed = false;
    RevocationTag revocation;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        key_holder_fields(self, field.widths.key, field);
        standing_fields(self.ticket.standing, field);
        field.list("PSIDs", sizeof(Psid) * trust::kMaxPsids, self.ticket.psids);
        field.number("fits ETSI's profile", 8, self.ticket.fits_etsi_profile);
        field.number("proven", 8, self.is_proven);
        field.number("assumed", 8, self.is_assumed);
        if (field.widths.revocation) {
            RevocationTag::fields(self.revocation, field);
        }
    }
};

namespace cache_window {
/// Write: a HashedId8.
inline constexpr std::uint64_t kSearchDigest = 0;
/// Write: a Search. A miss claims the id until kInsert or kAbandon.
inline constexpr std::uint64_t kSearchCertificate = 1;
/// Write: a SignerRecord.
inline constexpr std::uint64_t kInsert = 2;
/// Write: a HashedId8.
inline constexpr std::uint64_t kAbandon = 3;
/// Read: the Answer to the last search.
inline constexpr std::uint64_t kAnswer = 4;

struct Search {
    const Scheme* scheme = nullptr;
    Digest hash;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.scheme(self.scheme);
        field.bytes("certificate hash", field.widths.digest, facts_of(self.scheme).hash.digest_bytes,
                    self.hash);
    }
};

struct Answer {
    enum class Kind : std::uint8_t { Miss, Hit, Claimed };

    Kind kind = Kind::Miss;
    SignerRecord signer;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.number("hit or miss", 8, self.kind);
        SignerRecord::fields(self.signer, field);
    }
};
}  // namespace cache_window

namespace key_window {
/// Write: the HashedId8 of a CA.
inline constexpr std::uint64_t kSelectIssuer = 0;
/// Write anything.
inline constexpr std::uint64_t kNextPseudonym = 1;
/// Read: an Issuer.
inline constexpr std::uint64_t kIssuer = 2;
/// Read: the present pseudonym's Identity.
inline constexpr std::uint64_t kPseudonym = 3;
/// Read: the Identity to which others encrypt.
inline constexpr std::uint64_t kRecipient = 4;
/// Write: an Issuer that has been learned on the air.
inline constexpr std::uint64_t kLearn = 5;
/// Read, plus an Identity's key_number: its certificate.
inline constexpr std::uint64_t kCertificate = 0x100;

struct Issuer {
    /// It has no scheme if the CA is unknown.
    trust::Authority authority;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        auto& authority = self.authority;
        key_holder_fields(authority, field.widths.authority_key, field);
        field.number("issuer's id", 64, authority.issuer);
        field.number("CAs above it", 8, authority.depth);
        standing_fields(authority.standing, field);
        field.list("countries", trust::kMaxRegionBytes, authority.countries);
        field.list("issuing permissions", trust::kMaxIssuingBytes, authority.issuing);
        field.number("assurance level", 8, authority.assurance);
        if (field.widths.revocation) {
            field.number("cracaId", 24, authority.craca);
            field.number("crlSeries", 16, authority.crl_series);
        }
    }
};

struct Identity {
    /// Null if there is no such identity.
    const Scheme* scheme = nullptr;
    Digest hash;
    /// Names the private key to an engine.
    std::uint16_t key_number = 0;
    std::uint16_t certificate_bytes = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.scheme(self.scheme);
        field.bytes("certificate hash", field.widths.digest, facts_of(self.scheme).hash.digest_bytes,
                    self.hash);
        field.number("key number", 16, self.key_number);
        field.number("certificate length", 16, self.certificate_bytes);
    }
};
}  // namespace key_window

/// The offset is a lane: one job's registers. Write a Request, and read an Answer. Each is as long as the
/// job's own scheme needs.
namespace engine_window {
constexpr bool uses_private_key(Operation operation) {
    return operation == Operation::Sign || operation == Operation::AgreeKey;
}

/// The side that packs it need not copy its job.
template <typename HeldJob>
struct RequestFor {
    /// Without private key and nonce, which reach an engine over wires of their own.
    HeldJob job;
    /// The job is charged, not computed, and passes.
    bool is_assumed = false;
    std::uint16_t key_number = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        auto& job = self.job;
        field.scheme(job.scheme);
        field.number("operation", 8, job.operation);
        field.number("assumed", 8, self.is_assumed);
        field.number("key number", 16, self.key_number);

        const SchemeFacts& facts = facts_of(job.scheme);
        const Operation operation = job.operation;
        const auto operand = [&field](std::string_view name, auto& value, bool is_needed, std::size_t size) {
            field.bytes(name, is_needed ? size : 0, size, value);
        };
        const bool unpacks = operation == Operation::UnpackKey;
        operand("digest", job.digest, !unpacks && operation != Operation::AgreeKey, facts.hash.digest_bytes);
        operand("signature", job.signature, operation == Operation::Verify, facts.signature_bytes);
        operand("key", job.key, operation != Operation::Sign,
                unpacks ? facts.packed_key_bytes : facts.key_bytes);
        operand("issuer's key", job.issuer_key, operation == Operation::ReconstructKey, facts.key_bytes);
    }
};

using Request = RequestFor<Job>;

/// The signature, key or secret that a job yields.
inline std::size_t output_bytes(const Job& job) {
    const SchemeFacts& facts = facts_of(job.scheme);
    switch (job.operation) {
        case Operation::Verify:
            return 0;
        case Operation::Sign:
            return facts.signature_bytes;
        case Operation::AgreeKey:
            return facts.shared_secret_bytes;
        default:
            return facts.key_bytes;
    }
}

struct Answer {
    enum class Kind : std::uint8_t { Passed, Failed, Unsupported };

    /// Both sides know it from the job.
    std::size_t output_bytes = 0;
    Kind kind = Kind::Failed;
    Blob output;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.number("status", 8, self.kind);
        field.bytes("output", self.output_bytes, self.output_bytes, self.output);
    }
};
}  // namespace engine_window

namespace cipher_window {
/// Write: a Request, then the encrypted message.
inline constexpr std::uint64_t kDecrypt = 0;
/// Read: the plaintext's length as a std::uint32_t; 0 if a tag was wrong.
inline constexpr std::uint64_t kLength = 1;
/// Read: the plaintext, or the linkage values.
inline constexpr std::uint64_t kOutput = 2;

struct Request {
    /// That of the message, which the cipher reads itself.
    const Scheme* scheme = nullptr;
    Blob shared_secret;
    Digest recipient_hash;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        const SchemeFacts& facts = facts_of(self.scheme);
        field.bytes("shared secret", field.widths.shared_secret, facts.shared_secret_bytes,
                    self.shared_secret);
        field.bytes("recipient's certificate hash", field.widths.digest, facts.hash.digest_bytes,
                    self.recipient_hash);
    }
};
}  // namespace cipher_window

}  // namespace obu
