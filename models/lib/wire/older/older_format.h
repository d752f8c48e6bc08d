#pragma once

#include "models/lib/wire/oer.h"
#include "obusim/secured_message.h"

// ETSI TS 103 097 v1.2.1, which came before ETSI took over IEEE 1609.2's encoding. For the codec's own use.

namespace obu::older {

// Each leaves the reader failed for what is malformed.
CertificateStatus read_certificate(OerReader& in, Certificate& certificate);
SecuredMessage::Kind read_message(OerReader& in, SignedData& data);

/// The certificate with its signature's point as x alone, which its id is the hash of.
Bytes canonical(const Certificate& certificate);

// The elements that certificates and messages share.

/// An IntX or a length: its leading ones count its further bytes.
std::uint64_t read_number(OerReader& in);
/// What follows a length.
ByteSpan read_vector(OerReader& in);
/// `scheme` is null for an unknown algorithm.
WireSignature read_signature(OerReader& in);
/// A PublicKey, of either use.
WireKey read_key(OerReader& in);
GeoPosition read_position(OerReader& in);

/// Calls `read_item` until the vector is used up.
template <typename ReadItem>
void for_each_in_vector(OerReader& in, ReadItem read_item) {
    OerReader items(read_vector(in));
    while (items.remaining() > 0) {
        read_item(items);
    }
    in.require(!items.failed());
}

}  // namespace obu::older
