#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include "obusim/bytes.h"

namespace obu {

/// The unaligned Packed Encoding Rules of ITU-T X.691, as far as the messages of this folder use them.
class UperWriter {
public:
    explicit UperWriter(std::size_t expected_bytes)
        : out_(expected_bytes), next_(out_.data()), end_(next_ + expected_bytes) {}
    UperWriter(const UperWriter&) = delete;
    UperWriter& operator=(const UperWriter&) = delete;

    /// At most 56.
    void bits(std::uint64_t value, unsigned count) {
        pending_ = pending_ << count | (value & ((std::uint64_t{1} << count) - 1));
        for (pending_bits_ += count; pending_bits_ >= 8; pending_bits_ -= 8) {
            if (next_ == end_) {
                grow();
            }
            *next_++ = static_cast<std::uint8_t>(pending_ >> (pending_bits_ - 8));
        }
    }

    /// A constrained INTEGER, the size of a list, or the index of a CHOICE or ENUMERATED. A value outside the
    /// range gives its nearer end.
    template <std::int64_t kLeast, std::int64_t kMost>
    void integer(std::int64_t value) {
        constexpr unsigned kBits = 64 - __builtin_clzll(kMost - kLeast);
        bits(static_cast<std::uint64_t>(std::clamp(value, kLeast, kMost) - kLeast), kBits);
    }

    /// The bit that an extensible type starts with.
    void unextended() { bits(0, 1); }
    /// One for each OPTIONAL field of a SEQUENCE.
    void present(std::initializer_list<bool> fields) {
        for (const bool is_there : fields) {
            bits(is_there ? 1 : 0, 1);
        }
    }

    /// An open type of under 16 kB, whose content `write` gives in so many bits.
    template <typename Write>
    void open_type(std::size_t content_bits, const Write& write) {
        const std::size_t bytes = (content_bits + 7) / 8;
        bytes < 0x80 ? bits(bytes, 8) : bits(0x8000 | bytes, 16);
        write();
        bits(0, static_cast<unsigned>(8 * bytes - content_bits));
    }
    static constexpr std::size_t open_type_bits(std::size_t content_bits) {
        const std::size_t bytes = (content_bits + 7) / 8;
        return 8 * (bytes + (bytes < 0x80 ? 1 : 2));
    }

    /// Filled up to whole bytes.
    Bytes finish() {
        bits(0, (8 - pending_bits_) % 8);
        out_.resize(static_cast<std::size_t>(next_ - out_.data()));
        return std::move(out_);
    }

private:
    void grow() {
        const std::size_t written = out_.size();
        out_.resize(2 * written + 1);
        next_ = out_.data() + written;
        end_ = out_.data() + out_.size();
    }

    Bytes out_;
    std::uint8_t* next_;
    std::uint8_t* end_;
    std::uint64_t pending_ = 0;
    unsigned pending_bits_ = 0;
};

}  // namespace obu
