#include "models/lib/wire/base_types.h"

#include <algorithm>

namespace obu::dot2 {
namespace {

using Decoder = std::optional<Decoded> (Scheme::*)(ByteSpan) const;
using Encoder = void (Scheme::*)(ByteSpan, Bytes&) const;

/// An alternative after the extension marker starts with its length.
bool is_open_type(unsigned alternative) {
    return alternative >= 2;
}

/// Fills in all of a key or a signature but its scheme. Returns whether it came packed.
template <typename Wire>
bool decode(OerReader& in, const Scheme& scheme, Decoder decoder, const std::uint8_t* start, Wire& wire) {
    auto decoded = (scheme.*decoder)(in.rest());
    if (!decoded) {
        in.fail();
        return false;
    }
    in.skip(decoded->size);
    wire.value = std::move(decoded->value);
    wire.noncanonical = decoded->is_canonical ? ByteSpan() : in.since(start);
    return decoded->is_packed;
}

/// The same, with the scheme.
template <typename Wire>
bool read_choice(OerReader& in, const SchemeFinder& find, Decoder decoder, Wire& wire) {
    const unsigned alternative = in.choice();
    const Scheme* scheme = find(alternative);
    const std::uint8_t* start = in.position();
    bool is_packed = false;
    if (!is_open_type(alternative)) {
        is_packed = decode(in, *scheme, decoder, start, wire);
    } else if (OerReader content(in.sized_bytes()); scheme != nullptr && !in.failed()) {
        is_packed = decode(content, *scheme, decoder, start, wire);
        in.require(!content.failed() && content.remaining() == 0);
    }
    wire.scheme = in.failed() ? nullptr : scheme;
    return is_packed;
}

void write_content(OerWriter& out, const Scheme& scheme, Encoder encoder, ByteSpan value) {
    if (!is_open_type(scheme.facts().alternative)) {
        (scheme.*encoder)(value, out.buffer());
        return;
    }
    Bytes content;
    (scheme.*encoder)(value, content);
    out.sized_bytes(content);
}

Bytes content_of(const Scheme& scheme, Encoder encoder, ByteSpan value) {
    Bytes bytes;
    bytes.reserve(2 * value.size());
    OerWriter out(bytes);
    write_content(out, scheme, encoder, value);
    return bytes;
}

}  // namespace

const Scheme* SchemeFinder::operator()(unsigned alternative) const {
    const Scheme* standard = nullptr;
    for (const Scheme* scheme : schemes.all()) {
        if (scheme->facts().alternative == alternative) {
            if (private_code(*scheme) == code) {
                return scheme;
            }
            standard = private_code(*scheme) == 0 ? scheme : standard;
        }
    }
    return standard;
}

bool SchemeFinder::knows_code() const {
    return std::any_of(schemes.all().begin(), schemes.all().end(),
                       [this](const Scheme* scheme) { return private_code(*scheme) == code; });
}

WireKey read_key(OerReader& in, const SchemeFinder& find) {
    WireKey key;
    key.is_packed = read_choice(in, find, &Scheme::decode_key, key);
    return key;
}

WireKey read_encryption_key(OerReader& in, const SchemeFinder& find) {
    const bool is_for_aes_ccm = in.length() == 0;
    // This CHOICE numbers its later alternatives otherwise than that of verification keys.
    OerReader ahead = in;
    const Scheme* scheme = find(ahead.choice());
    if (scheme != nullptr && scheme->facts().shared_secret_bytes == 0) {
        ahead.sized_bytes();
        in = ahead;
        return {};
    }
    WireKey key = read_key(in, find);
    return is_for_aes_ccm ? key : WireKey{};
}

WireKey read_bare_key(OerReader& in, const Scheme& scheme) {
    WireKey key;
    key.is_packed = decode(in, scheme, &Scheme::decode_key, in.position(), key);
    key.scheme = in.failed() ? nullptr : &scheme;
    return key;
}

WireSignature read_signature(OerReader& in, const SchemeFinder& find) {
    WireSignature signature;
    read_choice(in, find, &Scheme::decode_signature, signature);
    return signature;
}

void write_key(OerWriter& out, const Scheme& scheme, ByteSpan key) {
    out.choice(scheme.facts().alternative);
    write_content(out, scheme, &Scheme::encode_key, key);
}

void write_signature(OerWriter& out, const WireSignature& signature) {
    out.choice(signature.scheme->facts().alternative);
    write_content(out, *signature.scheme, &Scheme::encode_signature, signature.value);
}

Bytes canonical_form(const WireKey& key) {
    return content_of(*key.scheme, &Scheme::encode_key, key.value);
}

Bytes canonical_form(const WireSignature& signature) {
    return content_of(*signature.scheme, &Scheme::encode_signature, signature.value);
}

std::size_t encoded_key_bytes(const Scheme& scheme) {
    return 1 + content_of(scheme, &Scheme::encode_key, Blob(scheme.facts().key_bytes)).size();
}

std::size_t encoded_signature_bytes(const Scheme& scheme) {
    // Asked for each message that is planned.
    thread_local Bytes bytes;
    bytes.clear();
    OerWriter out(bytes);
    write_content(out, scheme, &Scheme::encode_signature, Blob(scheme.facts().signature_bytes));
    return 1 + bytes.size();
}

}  // namespace obu::dot2
