#include "models/fabric/slots/slot.h"

namespace obu {

Layout slot_layout(const Records& records) {
    const Widths& widths = records.widths();
    return {
        {"message", 8 * widths.message},
        {"kind, flags, distance, scheme, busy and lookup status", 6 * 8},
        {"which results are there", 16},
        {"where payload, signed part, certificate, key and signatures start and end", 12 * 16},
        {"PSID", 32},
        {"arrival, generation and expiry time", 3 * 64},
        {"signer's id", 64},
        {"signer, as in the cache", bits_in(records.layout<SignerRecord>())},
        {"issuer, as in the key container", bits_in(records.layout<key_window::Issuer>())},
        {"digests of message and certificate", 2 * 8 * widths.digest},
        // No message needs two of them.
        {"unpacked key, shared secret or own signature",
         8 * std::max({widths.key, widths.shared_secret, widths.signature})},
        {"own key number", 16},
        {"scheme and operation of a refused job", 2 * 8},
        {"firmware's notes", 4 * 8},
    };
}

}  // namespace obu
