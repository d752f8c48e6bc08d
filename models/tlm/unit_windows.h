#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "obusim/credentials.h"
#include "obusim/ec_job.h"

// The offsets and records by which the DNA controller talks to the units of the security module.

namespace obu {

/// Glas et al., section 5.4.
inline constexpr Cycles kHashBlockCycles = 68;

namespace hash_window {
/// Write, plus a HashAlgorithm: hashes the data.
inline constexpr std::uint64_t kStart = 0;
/// Write, plus a HashAlgorithm: hashes the last result followed by the data.
inline constexpr std::uint64_t kChain = 2;
/// Read: a Digest.
inline constexpr std::uint64_t kResult = 4;
}  // namespace hash_window

/// What the security module keeps of a certificate.
struct SignerRecord {
    static constexpr std::uint8_t kMaxPsids = 12;

    Digest hash{};
    Point key;
    Validity validity;
    std::array<Psid, kMaxPsids> psids{};
    /// Above kMaxPsids the list did not fit, and counts as permitting everything.
    std::uint8_t psid_count = 0;
    CurveId curve = CurveId::P256;
    /// For the scoreboard alone: the certificate passed its check.
    bool is_proven = false;
    /// For the statistics alone: that check could not be made.
    bool is_assumed = false;

    bool lists(Psid psid) const {
        return std::count(psids.begin(), psids.begin() + std::min(psid_count, kMaxPsids), psid) > 0;
    }
    bool permits(Psid psid) const { return psid_count > kMaxPsids || lists(psid); }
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
    HashedId8 id = 0;
    Digest hash{};
};

struct Answer {
    enum class Kind : std::uint8_t { Miss, Hit, Claimed };
    Kind kind = Kind::Miss;
    SignerRecord signer;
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
/// Read, plus an Identity's key_number: its certificate.
inline constexpr std::uint64_t kCertificate = 0x100;

struct Issuer {
    bool is_known = false;
    TrustAnchor anchor;
};

struct Identity {
    Digest hash{};
    HashedId8 id = 0;
    /// Names the private key to an engine.
    std::uint32_t key_number = 0;
    /// 0 if there is no such identity.
    std::uint32_t certificate_bytes = 0;
};
}  // namespace key_window

/// The offset is a lane: one job's registers. Write a Request followed by its operands; read an Answer.
namespace engine_window {
struct Request {
    EcOp op = EcOp::Verify;
    CurveId curve = CurveId::P256;
    /// The job is charged, not computed, and passes.
    bool is_assumed = false;
    /// The scalar (d, or k of a multiplication) is this private key.
    bool uses_key = false;
    std::uint32_t key_number = 0;
};

/// The operands that cross the bus, in their order; null after the last.
template <typename Job>
auto operands(Job& job, bool uses_key) -> std::array<decltype(&job.e), 5> {
    switch (job.op) {
        case EcOp::Sign:
        case EcOp::Sm2Sign:
            return {&job.e};
        case EcOp::Verify:
        case EcOp::Sm2Verify:
            return {&job.e, &job.r, &job.s, &job.p.x, &job.p.y};
        case EcOp::MultiplyAdd:
            return {&job.k, &job.p.x, &job.p.y, &job.q.x, &job.q.y};
        case EcOp::Multiply:
            return {&job.p.x, &job.p.y, uses_key ? nullptr : &job.k};
        case EcOp::Decompress:
            break;
    }
    return {&job.p.x, &job.p.y};
}

/// A verification's ends before `numbers`.
struct Answer {
    enum class Kind : std::uint8_t { Passed, Failed, UnsupportedCurve };
    Kind kind = Kind::Failed;
    Cycles cycles = 0;
    /// The point, or r and s.
    Point numbers;
};

/// In place of a point that cannot be known, in a job that is only charged.
inline constexpr Point kStandInPoint{U256::of(2), U256::of(3)};
}  // namespace engine_window

namespace cipher_window {
/// Write: a Request, then the encrypted message.
inline constexpr std::uint64_t kDecrypt = 0;
/// Read: the plaintext's length as a std::uint32_t; 0 if a tag was wrong.
inline constexpr std::uint64_t kLength = 1;
inline constexpr std::uint64_t kPlaintext = 2;

struct Request {
    U256 shared_secret;
    Digest recipient_hash{};
};
}  // namespace cipher_window

}  // namespace obu
