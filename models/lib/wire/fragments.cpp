#include "models/lib/wire/fragments.h"

#include <zlib.h>

#include <algorithm>

#include "models/lib/wire/base_types.h"

namespace obu {
namespace {

constexpr std::size_t kFragmentTagBytes = 4;
/// Signer, tag, index and count.
constexpr std::size_t kFragmentFieldBytes = dot2::kIdBytes + kFragmentTagBytes + 2;
/// The version and the content's tag.
constexpr std::size_t kFragmentEnvelopeBytes = 2;
constexpr std::size_t kLongestLengthBytes = 3;
/// What a piece leaves of a frame for the beacon that carries it.
constexpr std::size_t kBeaconRoomBytes = 512;

/// From the index on.
std::optional<Fragment> read_numbered(OerReader& in, Fragment fragment) {
    fragment.index = in.byte();
    fragment.count = in.byte();
    fragment.bytes = in.rest();
    const bool is_sound = fragment.index < fragment.count && fragment.count > 1 && !fragment.bytes.empty();
    return is_sound ? std::optional(fragment) : std::nullopt;
}

}  // namespace

std::optional<Fragment> read_fragment(ByteSpan frame) {
    OerReader in(frame);
    if (in.byte() != dot2::kVersion || in.choice() != dot2::kFragmentData) {
        return std::nullopt;
    }
    OerReader content(in.sized_bytes());
    Fragment fragment;
    fragment.signer = content.number(dot2::kIdBytes);
    fragment.tag = static_cast<std::uint32_t>(content.number(kFragmentTagBytes));
    return in.failed() ? std::nullopt : read_numbered(content, fragment);
}

Bytes encode_fragment(const Fragment& fragment) {
    Bytes frame;
    OerWriter out(frame);
    out.byte(dot2::kVersion);
    out.choice(dot2::kFragmentData);
    out.length(kFragmentFieldBytes + fragment.bytes.size());
    out.number(fragment.signer, dot2::kIdBytes);
    out.number(fragment.tag, kFragmentTagBytes);
    out.byte(fragment.index);
    out.byte(fragment.count);
    out.bytes(fragment.bytes);
    return frame;
}

Fragmentation::Fragmentation(std::size_t message_bytes, std::size_t frame_bytes)
    : message_bytes_(message_bytes), room_(message_bytes) {
    if (frame_bytes > 0 && message_bytes > frame_bytes) {
        room_ = frame_bytes - kFragmentEnvelopeBytes - kLongestLengthBytes - kFragmentFieldBytes;
        count_ = (message_bytes + room_ - 1) / room_;
    }
}

std::size_t Fragmentation::share_bytes(std::size_t index) const {
    return std::min(room_, message_bytes_ - index * room_);
}

std::size_t Fragmentation::frame_bytes(std::size_t index) const {
    return count_ == 1 ? message_bytes_
                       : kFragmentEnvelopeBytes + OerWriter::sized(kFragmentFieldBytes + share_bytes(index));
}

Bytes Fragmentation::frame(ByteSpan message, HashedId8 signer, std::size_t index) const {
    if (count_ == 1) {
        return message.copy();
    }
    return encode_fragment({signer, static_cast<std::uint32_t>(crc32_z(0, message.data(), message.size())),
                            static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(count_),
                            message.subspan(index * room_, share_bytes(index))});
}

std::uint8_t certificate_pieces(std::size_t certificate_bytes, std::size_t frame_bytes) {
    const std::size_t room = frame_bytes - std::min(kBeaconRoomBytes, frame_bytes / 2);
    return room == 0 ? 1
                     : static_cast<std::uint8_t>(
                           std::clamp<std::size_t>((certificate_bytes + room - 1) / room, 1, UINT8_MAX));
}

Bytes encode_piece(ByteSpan certificate, std::uint8_t index, std::uint8_t count) {
    const std::size_t start = certificate.size() * index / count;
    const std::size_t end = certificate.size() * (index + 1U) / count;
    Bytes content{index, count};
    append(content, certificate.subspan(start, end - start));
    return content;
}

std::optional<Fragment> read_piece(ByteSpan content) {
    OerReader in(content);
    return read_numbered(in, {});
}

}  // namespace obu
