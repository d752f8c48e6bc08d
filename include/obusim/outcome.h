#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace obu {

/// How a message ended.
enum class Outcome {
    Verified,
    Signed,
    InFlight,
    BadSignature,
    BadCertificate,
    UnknownSigner,
    UnknownIssuer,
    Expired,
    Stale,
    Replayed,
    Unsecured,
    Unsupported,
    Malformed,
    Undecryptable,
    NotPermitted,
    OutOfRegion,
    Revoked,
    QueueFull,
    TooOld,
    Skipped,
    Reset,
    TooLong,
};

inline constexpr std::array<std::string_view, 22> kOutcomeNames{
    "verified",       "signed",        "in_flight",     "bad_signature", "bad_certificate", "unknown_signer",
    "unknown_issuer", "expired",       "stale",         "replayed",      "unsecured",       "unsupported",
    "malformed",      "undecryptable", "not_permitted", "out_of_region", "revoked",         "queue_full",
    "too_old",        "skipped",       "reset",         "too_long"};

constexpr std::string_view name_of(Outcome outcome) {
    return kOutcomeNames[static_cast<std::size_t>(outcome)];
}

constexpr bool is_rejected(Outcome outcome) {
    return outcome >= Outcome::BadSignature && outcome <= Outcome::Revoked;
}

constexpr bool is_dropped(Outcome outcome) {
    return outcome >= Outcome::QueueFull;
}

/// What IEEE 1609.2 and ETSI TS 103 097 ask of a message and its certificates, besides right signatures.
enum class Rule : std::uint8_t {
    Period,           ///< the message was made while its whole chain was valid
    NestedPeriods,    ///< each certificate's period lies within its issuer's
    GenerationTime,   ///< the message says when it was made
    ExpiryTime,       ///< it expires after that
    Region,           ///< it was made in its ticket's region
    NestedRegions,    ///< each certificate's region lies within its issuer's
    Permission,       ///< its ticket lists its PSID
    Issuing,          ///< each CA may grant what the certificates below it hold
    EtsiProfile,      ///< under GeoNetworking it has nothing that TS 103 097 forbids
    CertificateForm,  ///< each certificate is valid in itself
    CriticalFields,   ///< the OBU can read and keep all that matters in each CA's certificate
};

inline constexpr std::array<std::string_view, 11> kRuleNames{
    "period",     "nested_periods", "generation_time", "expiry_time",      "region",         "nested_regions",
    "permission", "issuing",        "etsi_profile",    "certificate_form", "critical_fields"};

class RuleSet {
public:
    constexpr RuleSet() = default;
    constexpr RuleSet(std::initializer_list<Rule> rules) {
        for (const Rule rule : rules) {
            add(rule);
        }
    }
    /// One bit for each rule, the first in the lowest.
    constexpr explicit RuleSet(std::uint64_t bits) : bits_(static_cast<std::uint16_t>(bits)) {}
    constexpr explicit operator std::uint64_t() const { return bits_; }

    constexpr void add(Rule rule) { add_if(true, rule); }
    constexpr void add_if(bool condition, Rule rule) {
        bits_ |= (condition ? 1U : 0U) << static_cast<unsigned>(rule);
    }
    constexpr bool has(Rule rule) const { return overlaps({rule}); }
    constexpr bool overlaps(RuleSet other) const { return (bits_ & other.bits_) != 0; }
    constexpr bool empty() const { return bits_ == 0; }
    constexpr RuleSet without(RuleSet other) const { return RuleSet(bits_ & ~std::uint64_t{other.bits_}); }
    constexpr RuleSet& operator|=(RuleSet other) {
        bits_ |= other.bits_;
        return *this;
    }
    constexpr bool operator==(RuleSet other) const { return bits_ == other.bits_; }

private:
    std::uint16_t bits_ = 0;
};

/// The rules of the checks "validity" and "permissions". The others belong to the certificate's check.
inline constexpr RuleSet kValidityRules{Rule::Period,     Rule::NestedPeriods, Rule::GenerationTime,
                                        Rule::ExpiryTime, Rule::Region,        Rule::NestedRegions};
inline constexpr RuleSet kPermissionRules{Rule::Permission, Rule::Issuing, Rule::EtsiProfile};

}  // namespace obu
