#pragma once

#include <cstdint>
#include <optional>

#include "obusim/certificate.h"

// How long messages and certificates are split. This is the project's own extension of IEEE 1609.2, which
// docs/post-quantum.md describes.

namespace obu {

/// An 802.11 frame, less LLC/SNAP and the network header.
inline constexpr std::size_t kUsualFragmentBytes = 2292;
/// With it the longest message still has fewer fragments than a byte can count.
inline constexpr std::size_t kLeastFragmentBytes = 256;

/// One of the parts of a message or a certificate. Nothing but the whole is authentic.
struct Fragment {
    /// Who the message claims to be from.
    HashedId8 signer = 0;
    /// Tells a signer's messages apart.
    std::uint32_t tag = 0;
    std::uint8_t index = 0;
    std::uint8_t count = 0;
    ByteSpan bytes;
};

/// Takes any bytes. Nothing unless they are a sound fragment.
std::optional<Fragment> read_fragment(ByteSpan frame);
Bytes encode_fragment(const Fragment& fragment);

/// A message as frames of at most `frame_bytes`, all but the last of them full.
class Fragmentation {
public:
    /// With `frame_bytes` 0 nothing is split.
    Fragmentation(std::size_t message_bytes, std::size_t frame_bytes);

    /// 1 if the message goes as it is.
    std::size_t count() const { return count_; }
    std::size_t frame_bytes(std::size_t index) const;
    Bytes frame(ByteSpan message, HashedId8 signer, std::size_t index) const;

private:
    std::size_t share_bytes(std::size_t index) const;

    std::size_t message_bytes_;
    std::size_t room_;
    std::size_t count_ = 1;
};

/// Over how many beacons a certificate is spread, so that each still fits a frame.
std::uint8_t certificate_pieces(std::size_t certificate_bytes, std::size_t frame_bytes);
/// For HeaderInfo::certificate_piece.
Bytes encode_piece(ByteSpan certificate, std::uint8_t index, std::uint8_t count);
/// From SignedData::certificate_piece. It has no signer and no tag.
std::optional<Fragment> read_piece(ByteSpan content);

/// Which piece a sender's next beacon carries. Once begun, a certificate is sent to its end.
class PieceTurns {
public:
    std::optional<std::uint8_t> take(bool is_certificate_due, std::uint8_t count) {
        if (next_ == 0 && !is_certificate_due) {
            return std::nullopt;
        }
        const std::uint8_t piece = next_;
        next_ = static_cast<std::uint8_t>((piece + 1) % count);
        return piece;
    }

private:
    std::uint8_t next_ = 0;
};

}  // namespace obu
