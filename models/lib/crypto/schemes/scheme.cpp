#include "obusim/scheme.h"

#include <endian.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "models/lib/crypto/schemes/ecdsa.h"
#include "models/lib/crypto/schemes/lattice.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// The CHOICE's tag holds six bits, and the first two alternatives have no length of their own.
constexpr unsigned kFirstOpenAlternative = 2;
constexpr unsigned kLastAlternative = 62;
/// A bus offset and a record's length field have 16 bits.
constexpr std::size_t kLargestOperandBytes = 16384;

std::optional<Decoded> decode_plain(ByteSpan bytes, std::size_t size) {
    return bytes.size() < size ? std::nullopt : std::optional(Decoded{Blob(bytes.subspan(0, size)), size});
}

void check_facts(const SchemeFacts& facts) {
    const auto require = [&facts](bool holds, std::string_view what) {
        if (!holds) {
            throw InputError(fmt::format("the scheme {} needs {}", facts.name, what));
        }
    };
    for (const std::size_t bytes : {facts.key_bytes, facts.signature_bytes, facts.secret_bytes()}) {
        require(bytes > 0 && bytes <= kLargestOperandBytes,
                fmt::format("keys and signatures of 1 to {} bytes", kLargestOperandBytes));
    }
    require(facts.hash.name != nullptr && facts.hash.digest_bytes >= 16 &&
                facts.hash.block_bytes >= facts.hash.digest_bytes,
            "a hash of at least 16 bytes, with blocks no shorter than that");
    require(!facts.has_implicit_certificates && facts.shared_secret_bytes == 0,
            "to do without implicit certificates and encryption, which IEEE 1609.2 has for elliptic curves "
            "alone");
    require(facts.alternative >= kFirstOpenAlternative && facts.alternative <= kLastAlternative,
            "an alternative from 32 to 62");
    require(facts.hash_id <= 1 || (facts.hash_id >= 0x78 && facts.hash_id <= 0x7E && facts.hash_id % 2 == 0),
            "a hash_id of 0, 1, 0x78, 0x7A, 0x7C or 0x7E");
}

}  // namespace

std::optional<Decoded> Scheme::decode_key(ByteSpan bytes) const {
    return decode_plain(bytes, facts_.key_bytes);
}

std::optional<Decoded> Scheme::decode_signature(ByteSpan bytes) const {
    return decode_plain(bytes, facts_.signature_bytes);
}

Blob Scheme::forge(ByteSpan signature) const {
    Blob forged(signature);
    forged[forged.size() - 1] ^= 1;
    return forged;
}

Blob Scheme::implicit_private_key(ByteSpan /*digest*/, ByteSpan /*share*/,
                                  ByteSpan /*issuer_private_key*/) const {
    throw std::logic_error(facts_.name + " has no implicit certificates");
}

Schemes::Schemes() : all_(ecdsa_on_every_curve()) {}

void Schemes::add(std::shared_ptr<const Scheme> scheme) {
    if (std::count(all_.begin(), all_.end(), scheme.get()) > 0) {
        return;
    }
    const SchemeFacts& facts = scheme->facts();
    check_facts(facts);
    for (const Scheme* other : all_) {
        if (other->facts().alternative == facts.alternative) {
            throw InputError(
                fmt::format("the schemes {} and {} both take the alternative {}; give each its own",
                            other->facts().name, facts.name, facts.alternative));
        }
    }
    all_.push_back(scheme.get());
    added_.push_back(std::move(scheme));
}

std::uint8_t Schemes::number_of(const Scheme& scheme) const {
    const auto place = std::find(all_.begin(), all_.end(), &scheme);
    if (place == all_.end()) {
        throw InputError(fmt::format("the OBU does not know the scheme {}; add it to ObuParams::schemes",
                                     scheme.facts().name));
    }
    return static_cast<std::uint8_t>(place - all_.begin());
}

const Schemes& ecdsa_schemes() {
    static const Schemes schemes;
    return schemes;
}

SchemeRegistry builtin_schemes() {
    SchemeRegistry schemes = lattice_scheme_types();
    schemes.insert(schemes.begin(), ecdsa_type());
    return schemes;
}

Blob leading_bits(ByteSpan bytes, unsigned bits) {
    Blob number(bytes.subspan(0, (bits + 7) / 8));
    const unsigned excess = (8 - bits % 8) % 8;
    for (std::size_t i = number.size(); excess > 0 && i-- > 0;) {
        number[i] = static_cast<std::uint8_t>(((i > 0 ? number[i - 1] << 8 : 0) | number[i]) >> excess);
    }
    return number;
}

Blob draw_secret(RandomStream& random, const Scheme& scheme) {
    const unsigned bits = scheme.facts().secret_bits;
    constexpr std::size_t kBytesAtATime = 32;
    Blob drawn((scheme.facts().secret_bytes() + kBytesAtATime - 1) / kBytesAtATime * kBytesAtATime);
    for (;;) {
        for (std::size_t end = drawn.size(); end > 0; end -= sizeof(std::uint64_t)) {
            const std::uint64_t word = htobe64(random.next());
            std::memcpy(drawn.data() + end - sizeof word, &word, sizeof word);
        }
        if (Blob secret = leading_bits(drawn, bits); scheme.is_secret(secret)) {
            return secret;
        }
    }
}

}  // namespace obu
