#include "models/fabric/slots/slot.h"

namespace obu {

Layout slot_layout(const Records& records) {
    const Widths& widths = records.widths();
    const std::size_t issuer_bits = 8 * (1 + widths.digest + widths.authority_key);
    Layout layout{
        {"message", 8 * widths.message},
        {"kind, flags, network, distance, scheme, busy and lookup status", 7 * 8},
        {"which results are there", 16},
        {"where payload, signed part, certificate, key and signatures start and end", 12 * 16},
        {"where region, permissions and the header's key start and end", 10 * 16},
        {"PSID", 32},
        {"arrival, generation and expiry time", 3 * 64},
        {"generation location", 64},
        {"signer's id", 64},
        {"signer, as in the cache", bits_in(records.layout<SignerRecord>())},
        {"issuer's scheme, hash and key", issuer_bits},
        {"rules that are broken, assumed, and broken in the signer's list", 3 * 16},
        {"hash, start and end of each CA that it carries",
         (kMaxListedIssuers + 1) * (8 * widths.digest + 2 * 16)},
        {"which of those are settled, and which is on offer", 2 * 8},
        {"that one's digest and key, and its issuer's scheme, hash and key",
         8 * (widths.digest + widths.authority_key) + issuer_bits},
        {"digests of message and certificate", 2 * 8 * widths.digest},
        // No message needs two of them.
        {"unpacked key, shared secret or own signature",
         8 * std::max({widths.key, widths.shared_secret, widths.signature})},
        {"own key number", 16},
        {"scheme and operation of a refused job", 2 * 8},
        {"firmware's notes", 4 * 8},
    };
    if (widths.revocation) {
        layout.push_back({"revocation status, and the lookup status that waits for it", 8});
    }
    if (widths.hybrid) {
        layout.push_back({"command and part of a hybrid's job that is half done", 8});
    }
    return layout;
}

}  // namespace obu
