#pragma once

#include <optional>
#include <vector>

#include "obusim/certificate.h"
#include "obusim/position.h"

namespace obu {

/// The most that one 802.11 frame carries.
inline constexpr std::size_t kMaxFrameBytes = 2304;

inline constexpr std::size_t kRequestBytes = 3;

/// The network layer that carries a secured message.
enum class Network { GeoNetworking, Wsmp };

struct SignedData {
    ByteSpan to_be_signed;
    ByteSpan payload;
    Psid psid = 0;
    std::optional<Time64> generation_time;
    std::optional<Time64> expiry_time;
    /// What the sender claims, in the GeoNetworking header or else in generationLocation.
    std::optional<GeoPosition> position;
    /// The GeoNetworking header asks for forwarding.
    bool is_multi_hop = false;
    /// inlineP2pcdRequest: the last kRequestBytes of each id whose certificate the sender lacks, end to end.
    ByteSpan certificate_requests;
    /// An extension of this project's: an index, a count, and that part of the signer's certificate.
    ByteSpan certificate_piece;
    /// The signer: its certificate, or else its id.
    std::optional<Certificate> certificate;
    HashedId8 signer_digest = 0;
    WireSignature signature;
    /// The header's own, if it is a known place.
    std::optional<GeoPosition> generation_location;
    /// Encoded certificates: those that follow the signer's in its list, and the header's
    /// requestedCertificate.
    std::vector<ByteSpan> issuers;
    ByteSpan requested_certificate;
    /// The header's encryptionKey, if it is hashed otherwise than it was sent; and what is hashed for it.
    ByteSpan noncanonical_key;
    Bytes canonical_key;
    /// p2pcdLearningRequest and inlineP2pcdRequest, which exclude each other.
    bool has_both_requests = false;
    /// Header and signer's list have nothing that ETSI TS 103 097 forbids.
    bool fits_etsi_profile = true;
    /// ETSI TS 103 097 v1.2.1, whose signatures cover one hash of `to_be_signed` and nothing of the signer's.
    bool is_older_format = false;

    /// The signer's id, whichever way it is named.
    HashedId8 signer() const {
        return certificate ? hashed_id8(certificate_hash(*certificate)) : signer_digest;
    }
};

/// AES-128-CCM data whose key is wrapped by ECIES for the holder of a certificate.
struct EncryptedData {
    /// The first recipient that is named by its certificate.
    HashedId8 recipient = 0;
    WireKey ephemeral_key;
    ByteSpan wrapped_key;
    ByteSpan key_tag;
    ByteSpan nonce;
    /// With the tag at its end. The plaintext is another secured message.
    ByteSpan ciphertext;
};

/// An Ieee1609Dot2Data. Its spans point into the bytes that were parsed.
struct SecuredMessage {
    enum class Kind { Signed, Encrypted, Unsecured, Unsupported, Malformed };

    Kind kind = Kind::Malformed;
    SignedData signed_data;
    EncryptedData encrypted_data;
    /// How many of the bytes it takes.
    std::size_t size = 0;
};

/// The first byte of a message or a certificate of ETSI TS 103 097 v1.2.1, which is read into the same
/// structs.
inline constexpr std::uint8_t kOlderEtsiVersion = 2;

/// Takes any bytes, and never throws. Bytes after the message's end, such as a link's padding, are ignored.
SecuredMessage parse_secured_message(ByteSpan bytes, const Schemes& schemes = ecdsa_schemes());

/// What the sender signed. It is `to_be_signed` unless there is a `noncanonical_key`.
Bytes canonical_to_be_signed(const SignedData& data);

}  // namespace obu
