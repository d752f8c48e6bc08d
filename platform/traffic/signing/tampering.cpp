#include "platform/traffic/signing/tampering.h"

#include <fmt/core.h>

#include "models/lib/crypto/schemes/ecdsa.h"
#include "models/lib/crypto/schemes/hybrid.h"
#include "models/lib/wire/base_types.h"
#include "obusim/errors.h"

namespace obu {

std::size_t bytes_saved_by(Tampering tampering, const Scheme& scheme) {
    const Hybrid* hybrid = as_hybrid(&scheme);
    const bool strips = tampering == Tampering::Strip;
    if (hybrid == nullptr && (strips || is_ecdsa(scheme))) {
        throw InputError(fmt::format(
            "a signature of {} has no {}; set security.scheme and security.hybrid, or choose another fault",
            scheme.facts().name, strips ? "second part to strip" : "lattice part to forge"));
    }
    return dot2::encoded_signature_bytes(scheme) -
           dot2::encoded_signature_bytes(strips ? hybrid->part(Hybrid::kEcdsa) : scheme);
}

const Scheme& tamper(Tampering tampering, Bytes& bytes, const WireSignature& signature) {
    const Hybrid* hybrid = as_hybrid(signature.scheme);
    WireSignature changed = signature;
    if (hybrid == nullptr) {
        changed.value = signature.scheme->forge(signature.value);
    } else if (tampering == Tampering::Forge) {
        changed.value = hybrid->forge_part(Hybrid::kOther, signature.value);
    } else {
        changed = {&hybrid->part(Hybrid::kEcdsa), hybrid->signature_of(Hybrid::kEcdsa, signature.value)};
    }
    bytes.resize(bytes.size() - dot2::encoded_signature_bytes(*signature.scheme));
    OerWriter out(bytes);
    dot2::write_signature(out, changed);
    return *changed.scheme;
}

}  // namespace obu
