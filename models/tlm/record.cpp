#include "models/tlm/record.h"

#include "models/lib/crypto/schemes/hybrid.h"
#include "obusim/secured_message.h"

namespace obu {
namespace {

/// Payload, headers and a certificate's other fields: what a full frame leaves beside the key and two
/// signatures of ECDSA, rounded down to a power of two.
constexpr std::size_t kMessageBodyBytes = 2048;

}  // namespace

std::size_t bits_in(const Layout& layout) {
    std::size_t bits = 0;
    for (const Field& field : layout) {
        bits += field.bits;
    }
    return bits;
}

Widths widths_for(const std::vector<const Scheme*>& in_use,
                  const std::vector<const Scheme*>& only_of_authorities) {
    Widths widths;
    widths.message = kMaxFrameBytes;
    const auto widen = [](std::size_t& width, std::size_t needed) { width = std::max(width, needed); };
    for (const Scheme* scheme : in_use) {
        const SchemeFacts& facts = scheme->facts();
        widen(widths.digest, facts.hash.digest_bytes);
        widen(widths.authority_key, facts.key_bytes);
        widths.hybrid |= as_hybrid(scheme) != nullptr;
        if (std::count(only_of_authorities.begin(), only_of_authorities.end(), scheme) > 0) {
            // The beacon that completes a certificate still holds its piece, of up to half its length.
            widen(widths.message, kMaxFrameBytes + facts.signature_bytes * 3 / 2);
            continue;
        }
        widen(widths.key, facts.key_bytes);
        widen(widths.signature, facts.signature_bytes);
        widen(widths.private_key, facts.secret_bytes());
        widen(widths.shared_secret, facts.shared_secret_bytes);
        const std::size_t sent_key = facts.packed_key_bytes > 0 ? facts.packed_key_bytes : facts.key_bytes;
        widen(widths.message, kMessageBodyBytes + sent_key + 2 * facts.signature_bytes);
    }
    return widths;
}

const SchemeFacts& facts_of_no_scheme() {
    static const SchemeFacts none{};
    return none;
}

}  // namespace obu
