#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/hash.h"
#include "obusim/key_spec.h"
#include "obusim/random.h"

namespace obu {

class Scheme;

enum class Operation : std::uint8_t {
    Sign,            ///< a signature from digest, private_key and nonce
    Verify,          ///< whether signature fits digest and key
    UnpackKey,       ///< the whole key from a packed one
    ReconstructKey,  ///< an implicit certificate's key from its digest, its value (in key) and issuer_key
    AgreeKey,        ///< the secret that private_key shares with the holder of key
    DeriveKey,       ///< the key that goes with private_key; only senders and authorities need it
};

/// One operation of a scheme. The operands that it does not name are empty.
struct Job {
    const Scheme* scheme = nullptr;
    Operation operation = Operation::Verify;
    Digest digest;
    Blob signature;
    Blob key;
    Blob issuer_key;
    Blob private_key;
    Blob nonce;
};

struct JobResult {
    /// False for a wrong signature, or an operand that is none of its kind.
    bool ok = false;
    /// The signature, key or secret.
    Blob output;
};

/// The sizes from which the OBU's records, memories and transfers follow, and the scheme's place in IEEE
/// 1609.2.
struct SchemeFacts {
    std::string name;
    /// Of what is signed, and of the certificates that hold its keys.
    HashFunction hash;
    /// A public key as an engine takes it.
    std::size_t key_bytes = 0;
    std::size_t signature_bytes = 0;
    /// Of a private key, and of a nonce.
    unsigned secret_bits = 0;

    /// Its alternative in the CHOICEs of keys and of signatures. Take one from 32 to 62 for a scheme of your
    /// own.
    std::uint8_t alternative = 0;
    /// A message's hashId: 0 for SHA-256 and 1 for SHA-384. For another hash take an even private code from
    /// 0x78 to 0x7E.
    std::uint8_t hash_id = 0;

    /// 0 if keys are sent whole. Otherwise the scheme has Operation::UnpackKey.
    std::size_t packed_key_bytes = 0;
    /// 0 if the scheme lacks Operation::AgreeKey, and so encrypted messages.
    std::size_t shared_secret_bytes = 0;
    bool has_implicit_certificates = false;
    /// The work of the best known attack by an ordinary computer, as a power of two. 0: unknown.
    unsigned security_bits = 0;

    std::size_t secret_bytes() const { return (secret_bits + 7) / 8; }
};

/// A key or a signature, as read from the front of some bytes.
struct Decoded {
    Blob value;
    /// How many of the bytes it took.
    std::size_t size = 0;
    bool is_packed = false;
    /// Encoding `value` gives these very bytes.
    bool is_canonical = true;
};

/// A way to sign: its sizes, its encoding and its right answers. It has no timing, which is an Engine's
/// matter. Every call must be safe on any thread.
class Scheme {
public:
    explicit Scheme(SchemeFacts facts) : facts_(std::move(facts)) {}
    virtual ~Scheme() = default;

    const SchemeFacts& facts() const { return facts_; }

    /// The reference result. Each operand has the size that the facts state.
    virtual JobResult compute(const Job& job) const = 0;

    // By default a key or a signature travels as its bytes. A decoder gives nothing for what is malformed.
    virtual void encode_key(ByteSpan key, Bytes& out) const { append(out, key); }
    virtual void encode_signature(ByteSpan signature, Bytes& out) const { append(out, signature); }
    virtual std::optional<Decoded> decode_key(ByteSpan bytes) const;
    virtual std::optional<Decoded> decode_signature(ByteSpan bytes) const;

    /// Whether these random bits can serve as a private key or a nonce. By default all can.
    virtual bool is_secret(ByteSpan /*bits*/) const { return true; }
    /// What a nonce is derived from under RFC 6979.
    virtual Blob nonce_seed(ByteSpan private_key, ByteSpan digest) const { return Blob(private_key, digest); }
    /// A wrong signature that costs as much to check as this right one. By default its last bit is flipped.
    virtual Blob forge(ByteSpan signature) const;
    /// In place of a key that cannot be known, in a job that is only charged.
    virtual Blob stand_in_key() const { return Blob(facts_.key_bytes); }
    /// For the holder of an implicit certificate, whose value is the key that goes with `share`.
    virtual Blob implicit_private_key(ByteSpan digest, ByteSpan share, ByteSpan issuer_private_key) const;

private:
    SchemeFacts facts_;
};

/// Gives a job's result in place of Scheme::compute(), by a quicker way or a stand-in. Safe on any thread.
class Backend {
public:
    virtual ~Backend() = default;
    virtual JobResult run(const Job& job) const = 0;
};

/// The schemes that an OBU can tell apart on the air, numbered as SLOT_CURVE shows them: ECDSA on every
/// curve, then those that were added.
class Schemes {
public:
    Schemes();

    /// Does nothing if it is here already. Throws InputError if its facts are impossible, or another has its
    /// place.
    void add(std::shared_ptr<const Scheme> scheme);

    const std::vector<const Scheme*>& all() const { return all_; }
    /// Throws InputError for one that is not here.
    std::uint8_t number_of(const Scheme& scheme) const;

private:
    std::vector<const Scheme*> all_;
    std::vector<std::shared_ptr<const Scheme>> added_;
};

/// With nothing added.
const Schemes& ecdsa_schemes();

/// One choice of security.scheme. Its keys appear in a config as security.KEY.
struct SchemeType {
    std::string name;
    std::string description;
    std::vector<KeySpec> keys;
    /// Takes a value for each of `keys`, by its short name. Throws InputError.
    std::function<std::shared_ptr<const Scheme>(const KeyValues&)> create;
};

using SchemeRegistry = std::vector<SchemeType>;

/// The first is the default.
SchemeRegistry builtin_schemes();

/// The number that the first `bits` bits spell, big-endian in as few bytes as hold that many.
Blob leading_bits(ByteSpan bytes, unsigned bits);

/// A private key or a nonce.
Blob draw_secret(RandomStream& random, const Scheme& scheme);

}  // namespace obu
