#include "models/lib/crypto/schemes/ecdsa.h"

#include <algorithm>

#include "obusim/ec_job.h"

namespace obu {
namespace {

/// The tags of EccP256CurvePoint and EccP384CurvePoint.
enum PointTag : std::uint8_t {
    kXOnlyTag = 0x80,
    kCompressedY0Tag = 0x82,
    kCompressedY1Tag,
    kUncompressedTag
};

constexpr std::size_t kP256Bytes = 32;

SchemeFacts facts_of(const Ecdsa::Params& params) {
    const std::size_t bytes = (params.bits + 7) / 8;
    const bool is_standard = params.hash_id <= 1;
    // The standard has reconstruction values and encryption keys of 256 bits alone.
    const bool is_narrow = bytes <= kP256Bytes;
    return {std::string(params.curve),
            params.hash,
            2 * bytes,
            2 * bytes,
            params.bits,
            params.alternative,
            params.hash_id,
            is_standard ? bytes + 1 : 0,
            is_narrow ? bytes : 0,
            is_narrow,
            params.bits / 2};
}

bool is_compressed(std::uint8_t tag) {
    return tag == kCompressedY0Tag || tag == kCompressedY1Tag;
}

}  // namespace

Ecdsa::Ecdsa(const Params& params) : Scheme(facts_of(params)) {}

std::size_t Ecdsa::sent_bytes() const {
    return std::max(number_bytes(), kP256Bytes);
}

void Ecdsa::write_number(ByteSpan number, Bytes& out) const {
    if (number.size() < sent_bytes()) {
        out.resize(out.size() + sent_bytes() - number.size());
    }
    append(out, number);
}

void Ecdsa::read_number(ByteSpan sent, std::uint8_t* out) const {
    const auto* number = sent.begin() + sent_bytes() - number_bytes();
    if (std::all_of(sent.begin(), number, [](std::uint8_t byte) { return byte == 0; })) {
        std::copy_n(number, number_bytes(), out);
    } else {
        // Too large a number must stay out of range.
        std::fill_n(out, number_bytes(), 0xFF);
    }
}

void Ecdsa::encode_key(ByteSpan key, Bytes& out) const {
    // Packed or whole, the last bit tells the point from its negative.
    const bool is_odd = (key[key.size() - 1] & 1) != 0;
    out.push_back(!is_standard() ? kUncompressedTag : is_odd ? kCompressedY1Tag : kCompressedY0Tag);
    write_number(key.subspan(0, number_bytes()), out);
    if (!is_standard()) {
        write_number(key.subspan(number_bytes()), out);
    }
}

void Ecdsa::encode_signature(ByteSpan signature, Bytes& out) const {
    out.push_back(kXOnlyTag);
    write_number(signature.subspan(0, number_bytes()), out);
    write_number(signature.subspan(number_bytes()), out);
}

std::optional<Decoded> Ecdsa::decode_key(ByteSpan bytes) const {
    const std::uint8_t tag = bytes.empty() ? 0 : bytes[0];
    const bool is_packed = is_standard() && is_compressed(tag);
    const std::size_t size = 1 + (is_packed ? 1 : 2) * sent_bytes();
    if ((!is_packed && tag != kUncompressedTag) || bytes.size() < size) {
        return std::nullopt;
    }
    Decoded key{Blob(is_packed ? facts().packed_key_bytes : facts().key_bytes), size, is_packed,
                is_packed || !is_standard()};
    read_number(bytes.subspan(1), key.value.data());
    if (is_packed) {
        key.value[number_bytes()] = tag == kCompressedY1Tag ? 1 : 0;
    } else {
        read_number(bytes.subspan(1 + sent_bytes()), key.value.data() + number_bytes());
    }
    return key;
}

std::optional<Decoded> Ecdsa::decode_signature(ByteSpan bytes) const {
    const std::uint8_t tag = bytes.empty() ? 0 : bytes[0];
    const std::size_t size = 1 + (tag == kUncompressedTag ? 3 : 2) * sent_bytes();
    if ((tag != kXOnlyTag && tag != kUncompressedTag && !is_compressed(tag)) || bytes.size() < size) {
        return std::nullopt;
    }
    Decoded signature{Blob(facts().signature_bytes), size, false, tag == kXOnlyTag};
    read_number(bytes.subspan(1), signature.value.data());
    read_number(bytes.subspan(size - sent_bytes()), signature.value.data() + number_bytes());
    return signature;
}

Blob Ecdsa::stand_in_key() const {
    Blob key(facts().key_bytes);
    key[number_bytes() - 1] = 2;
    key[key.size() - 1] = 3;
    return key;
}

std::vector<const Scheme*> ecdsa_on_every_curve() {
    std::vector<const Scheme*> schemes = wide_ecdsa();
    for (std::size_t id = kCurveNames.size(); id-- > 0;) {
        schemes.insert(schemes.begin(), &ecdsa_on(static_cast<CurveId>(id)));
    }
    return schemes;
}

bool is_ecdsa(const Scheme& scheme) {
    return dynamic_cast<const Ecdsa*>(&scheme) != nullptr;
}

SchemeType ecdsa_type() {
    std::vector<std::string> curves;
    for (const Scheme* scheme : ecdsa_on_every_curve()) {
        curves.push_back(scheme->facts().name);
    }
    const auto create = [curves](const KeyValues& values) {
        const auto place = std::find(curves.begin(), curves.end(), std::get<std::string>(values.at("curve")));
        // They last as long as the program, so no one owns them.
        return std::shared_ptr<const Scheme>(std::shared_ptr<void>(),
                                             ecdsa_on_every_curve().at(place - curves.begin()));
    };
    return {"ecdsa",
            "ECDSA, as in IEEE 1609.2",
            {choice_key("curve", curves, "Of generated traffic and own messages.")},
            create};
}

}  // namespace obu
