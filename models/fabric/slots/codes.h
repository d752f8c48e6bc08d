#pragma once

#include <cstdint>

// The byte values that firmware reads and writes. fabric/register_set/register_map.cpp names and explains
// them.

namespace obu {

inline constexpr std::uint8_t kNoSlot = 0xFF;
inline constexpr std::uint8_t kNoEngine = 0xFF;
inline constexpr std::uint8_t kUnknownDistance = 0xFF;
inline constexpr unsigned kMetresPerDistanceStep = 2;
inline constexpr unsigned kMaxSlots = 255;
inline constexpr unsigned kMaxEngines = 128;

enum class VerdictCode : std::uint8_t {
    Pass = 0x01,
    PassAndRoute = 0x02,
    SendWithCertificate = 0x03,
    SendWithDigest = 0x04,
    BadSignature = 0x10,
    BadCertificate = 0x11,
    UnknownSigner = 0x12,
    UnknownIssuer = 0x13,
    Expired = 0x14,
    Stale = 0x15,
    Replayed = 0x16,
    Unsecured = 0x17,
    Unsupported = 0x18,
    Malformed = 0x19,
    Undecryptable = 0x1A,
    NotPermitted = 0x1B,
    OutOfRegion = 0x1C,
    Revoked = 0x1D,
    QueueFull = 0x20,
    TooOld = 0x21,
    Skipped = 0x22,
};

/// A kind on which no work is possible has the value of the verdict that it calls for.
enum class SlotKind : std::uint8_t {
    Signed = 0x01,
    Encrypted = 0x02,
    Own = 0x03,
    Unsecured = static_cast<std::uint8_t>(VerdictCode::Unsecured),
    Unsupported = static_cast<std::uint8_t>(VerdictCode::Unsupported),
    Malformed = static_cast<std::uint8_t>(VerdictCode::Malformed),
    Undecryptable = static_cast<std::uint8_t>(VerdictCode::Undecryptable),
};

namespace slot_flag {
inline constexpr std::uint8_t kCertificate = 0x01;
inline constexpr std::uint8_t kImplicit = 0x02;
inline constexpr std::uint8_t kCompressed = 0x04;
inline constexpr std::uint8_t kNewCertificate = 0x08;
inline constexpr std::uint8_t kEvent = 0x10;
inline constexpr std::uint8_t kMultiHop = 0x20;
inline constexpr std::uint8_t kOtherEngine = 0x40;
inline constexpr std::uint8_t kNewAuthority = 0x80;
}  // namespace slot_flag

/// Firmware may know only the first four, so each later one comes with one of those.
namespace finding {
inline constexpr std::uint8_t kExpired = 0x01;
inline constexpr std::uint8_t kNotPermitted = 0x02;
inline constexpr std::uint8_t kStale = 0x04;
inline constexpr std::uint8_t kReplayed = 0x08;
inline constexpr std::uint8_t kOutOfRegion = 0x10;
inline constexpr std::uint8_t kRevoked = 0x20;
inline constexpr std::uint8_t kBadCertificate = 0x40;
}  // namespace finding

/// The work that is under way on a slot.
namespace busy {
inline constexpr std::uint8_t kLookup = 0x01;
inline constexpr std::uint8_t kHash = 0x02;
inline constexpr std::uint8_t kEngine = 0x04;
inline constexpr std::uint8_t kCipher = 0x08;
}  // namespace busy

enum class Unit : std::uint8_t {
    None = 0x00,
    Radio = 0x01,
    Cache = 0x02,
    Hash = 0x03,
    Cipher = 0x04,
    Ipm = 0x05,
    Timer = 0x06,
    /// Plus the engine's number.
    Engine = 0x80,
};

enum class UnitStatus : std::uint8_t {
    Ok = 0x00,
    Failed = 0x01,
    Unsupported = 0x02,
    Miss = 0x03,
    UnknownSigner = 0x04,
    UnknownIssuer = 0x05,
    Pending = 0x06,
    Retry = 0x07,
    ChangePseudonym = 0x08,
    Halfway = 0x09,
};

enum class Command : std::uint8_t {
    Lookup = 0x01,
    Hash = 0x02,
    HashCertificate = 0x03,
    Store = 0x04,
    Decrypt = 0x05,
    NextPseudonym = 0x06,
    RequestCertificate = 0x07,
    HashAuthority = 0x08,
    Learn = 0x09,
};

enum class EngineCommand : std::uint8_t {
    Verify = 0x10,
    CheckCertificate = 0x11,
    UnpackKey = 0x12,
    ReconstructKey = 0x13,
    Sign = 0x14,
    UnpackEphemeral = 0x15,
    AgreeKey = 0x16,
    CheckAuthority = 0x17,
    UnpackAuthority = 0x18,
};

}  // namespace obu
