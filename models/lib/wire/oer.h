#pragma once

#include <endian.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "obusim/bytes.h"

// The Octet Encoding Rules of ITU-T X.696, as far as IEEE 1609.2 uses them.

namespace obu {

/// Never reads past its bytes. After the first failure every read gives zero or nothing, so a caller
/// checks once, at its end.
class OerReader {
public:
    explicit OerReader(ByteSpan bytes) : next_(bytes.begin()), end_(bytes.end()) {}

    bool failed() const { return failed_; }
    void fail() {
        failed_ = true;
        next_ = end_;
    }
    void require(bool condition) {
        if (!condition) {
            fail();
        }
    }

    const std::uint8_t* position() const { return next_; }
    ByteSpan since(const std::uint8_t* start) const {
        return {start, static_cast<std::size_t>(next_ - start)};
    }
    std::size_t remaining() const { return static_cast<std::size_t>(end_ - next_); }
    ByteSpan rest() const { return {next_, remaining()}; }

    ByteSpan bytes(std::size_t count) {
        if (count > remaining()) {
            fail();
            return {};
        }
        next_ += count;
        return {next_ - count, count};
    }
    void skip(std::size_t count) { bytes(count); }

    /// Big-endian, at most 8 bytes.
    [[gnu::always_inline]] std::uint64_t number(std::size_t count) {
        if (count == 0 || count > 8 || count > remaining()) {
            require(count == 0);
            return 0;
        }
        const std::uint8_t* start = std::exchange(next_, next_ + count);
        std::uint64_t value = 0;
        if (count == 1) {
            return *start;
        }
        std::memcpy(&value, start, count);
        return be64toh(value) >> (64 - 8 * count);
    }
    [[gnu::always_inline]] std::uint8_t byte() { return static_cast<std::uint8_t>(number(1)); }

    /// A length determinant. An ENUMERATED value that is not negative has the same form.
    std::size_t length() {
        const std::uint8_t first = byte();
        return first < 0x80 ? first : counted_number(first & 0x7F);
    }
    /// An OCTET STRING of variable size, an open type, or an unbounded INTEGER.
    ByteSpan sized_bytes() { return bytes(length()); }
    /// An INTEGER (0..MAX).
    std::uint64_t sized_number() { return counted_number(length()); }
    /// The size of a SEQUENCE OF whose items take a byte or more.
    std::size_t quantity() {
        const std::uint64_t count = sized_number();
        require(count <= remaining());
        return failed_ ? 0 : count;
    }

    /// A SEQUENCE OF.
    template <typename ReadItem>
    void for_each_item(ReadItem read_item) {
        for (std::size_t left = quantity(); left > 0 && !failed_; --left) {
            read_item();
        }
    }

    /// The index of a CHOICE's alternative. All that need more than one byte give 63.
    unsigned choice() {
        const std::uint8_t tag = byte();
        require((tag & 0xC0) == kContextClass);
        if ((tag & 0x3F) == 0x3F) {
            while ((byte() & 0x80) != 0) {
            }
        }
        return tag & 0x3F;
    }

    /// The extension additions that end a SEQUENCE whose first preamble bit is set. Each that is present
    /// goes to `take` with its index.
    template <typename Take>
    void extensions(Take take) {
        const ByteSpan bitmap = sized_bytes();
        require(bitmap.size() >= 2 && bitmap[0] < 8);
        const std::size_t bits = failed_ ? 0 : 8 * (bitmap.size() - 1) - bitmap[0];
        for (std::size_t i = 0; i < bits; ++i) {
            if ((bitmap[1 + i / 8] & (0x80 >> (i % 8))) != 0) {
                take(i, sized_bytes());
            }
        }
    }
    void skip_extensions() {
        extensions([](std::size_t, ByteSpan) {});
    }

    static constexpr std::uint8_t kContextClass = 0x80;

private:
    [[gnu::noinline]] std::uint64_t counted_number(std::size_t count) {
        require(count > 0);
        return number(count);
    }

    const std::uint8_t* next_;
    const std::uint8_t* end_;
    bool failed_ = false;
};

/// Appends canonical encodings. Its calls mirror OerReader's.
class OerWriter {
public:
    explicit OerWriter(Bytes& out) : out_(out) {}

    Bytes& buffer() { return out_; }

    void byte(std::uint8_t value) { out_.push_back(value); }
    void bytes(ByteSpan value) { append(out_, value); }
    /// Big-endian, at most 8 bytes.
    [[gnu::noinline]] void number(std::uint64_t value, std::size_t count) {
        while (count-- > 0) {
            byte(static_cast<std::uint8_t>(value >> (8 * count)));
        }
    }
    void length(std::size_t value) {
        if (value >= 0x80) {
            byte(static_cast<std::uint8_t>(0x80 | number_bytes(value)));
        }
        number(value, number_bytes(value));
    }
    void sized_bytes(ByteSpan value) {
        length(value.size());
        bytes(value);
    }
    void sized_number(std::uint64_t value) {
        length(number_bytes(value));
        number(value, number_bytes(value));
    }
    void choice(unsigned index) { byte(static_cast<std::uint8_t>(OerReader::kContextClass | index)); }

    static constexpr std::size_t number_bytes(std::uint64_t value) {
        std::size_t count = 1;
        while ((value >>= 8) != 0) {
            ++count;
        }
        return count;
    }
    /// What sized_bytes() writes for this much content.
    static constexpr std::size_t sized(std::size_t content) {
        return (content < 0x80 ? 1 : 1 + number_bytes(content)) + content;
    }

private:
    Bytes& out_;
};

}  // namespace obu
