#pragma once

#include <array>
#include <optional>
#include <vector>

#include "models/fabric/slots/codes.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "models/lib/trust/message_rules.h"
#include "models/tlm/unit_windows.h"
#include "obusim/secured_message.h"
#include "obusim/time.h"

namespace obu {

/// The certificates that may follow the signer's in its list. A requestedCertificate comes on top.
inline constexpr std::size_t kMaxListedIssuers = 4;

/// A CA's certificate in a message.
struct CarriedAuthority {
    Certificate certificate;
    Digest hash;
    /// In the signer's list, and not in the header.
    bool is_listed = false;
};

/// What the parser found. Its spans point into the slot's bytes.
struct Descriptor {
    SlotKind kind = SlotKind::Malformed;
    std::uint8_t flags = 0;
    std::uint8_t distance = kUnknownDistance;
    /// Of the signature or the ephemeral key.
    const Scheme* scheme = nullptr;
    HashedId8 signer = 0;
    /// Of the attached certificate.
    Digest certificate_hash;
    /// For an own message, only to_be_signed, psid and certificate_piece are filled in.
    SecuredMessage message;
    Network network = Network::Wsmp;
    /// Those that could be learned, each issuer before the CA below it.
    std::vector<CarriedAuthority> authorities;

    const SignedData& signed_data() const { return message.signed_data; }
    const Certificate& certificate() const { return *message.signed_data.certificate; }
    bool has(std::uint8_t flag) const { return (flags & flag) != 0; }
};

/// What an engine must be able to do for a job.
struct Ability {
    const Scheme* scheme;
    Operation operation;
};

/// What it takes to check a signature of a CA.
struct IssuerKey {
    const Scheme* scheme = nullptr;
    Digest hash;
    Blob key;
};

/// The work on a CA that the message carries, and that the lookup has offered to firmware.
struct Offer {
    /// Among Descriptor::authorities.
    std::size_t index = 0;
    IssuerKey issuer;
    std::optional<Digest> digest;
    bool is_proven = false;
    /// The whole one.
    std::optional<Blob> key;
};

/// The part of a hybrid's job that has passed.
struct FirstHalf {
    EngineCommand command;
    Hybrid::Part part;
    Blob output;
};

/// What the revocation table says of the signer. Unless it is clear, no engine takes the slot's jobs.
enum class Revocation : std::uint8_t { Clear, Waiting, Revoked };

/// What the units have worked out so far.
struct Results {
    std::optional<UnitStatus> lookup;
    Revocation revocation = Revocation::Clear;
    /// With which the lookup will end, once the revocation table can answer.
    std::optional<UnitStatus> held_lookup;
    /// From the cache, the attached certificate or the key container.
    std::optional<SignerRecord> signer;
    /// signer->key is the whole public key.
    bool has_key = false;
    std::optional<IssuerKey> issuer;
    trust::Judgement judgement;
    std::optional<Offer> offer;
    /// A bit for each of Descriptor::authorities that is known, unfit or has had its turn.
    std::uint8_t settled_authorities = 0;
    /// By the unfit ones in the signer's list.
    RuleSet broken_in_list;
    std::optional<Digest> digest;
    std::optional<Digest> certificate_digest;
    /// An implicit certificate's reconstruction value, or the ephemeral key, unpacked.
    std::optional<Blob> unpacked;
    std::optional<Blob> shared_secret;
    std::optional<WireSignature> own_signature;
    /// The pseudonym to sign with, or the key to decrypt with.
    key_window::Identity identity;
    /// Of the last job, if its engine could not do it, or only half of it.
    std::optional<Ability> refused;
    std::optional<FirstHalf> first_half;
};

/// Room for one message, and for all that the hardware knows about it. What only observers know is in
/// SlotBank.
struct Slot {
    std::uint8_t number = 0;
    /// Firmware may touch it from its arrival until its verdict.
    bool is_open = false;
    bool is_own = false;
    SimTime arrival{};
    /// What the vehicle's clock showed then.
    Time64 arrival_clock = 0;
    Bytes bytes;
    Bytes own_certificate;
    Descriptor descriptor;
    Results results;
    std::uint8_t busy = 0;
    /// Firmware's own: state, rank, next and previous.
    std::array<std::uint8_t, 4> notes{};

    const CarriedAuthority& offered() const { return descriptor.authorities[results.offer->index]; }
};

/// The bits that hardware needs for a Slot.
Layout slot_layout(const Records& records);

}  // namespace obu
