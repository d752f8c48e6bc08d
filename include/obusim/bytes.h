#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace obu {

using Bytes = std::vector<std::uint8_t>;

/// A view of bytes that someone else owns.
class ByteSpan {
public:
    constexpr ByteSpan() = default;
    constexpr ByteSpan(const std::uint8_t* data, std::size_t size) : data_(data), size_(size) {}
    ByteSpan(const Bytes& bytes) : data_(bytes.data()), size_(bytes.size()) {}
    template <std::size_t N>
    constexpr ByteSpan(const std::array<std::uint8_t, N>& bytes) : data_(bytes.data()), size_(N) {}

    constexpr const std::uint8_t* data() const { return data_; }
    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const std::uint8_t* begin() const { return data_; }
    constexpr const std::uint8_t* end() const { return data_ + size_; }
    constexpr std::uint8_t operator[](std::size_t index) const { return data_[index]; }
    constexpr ByteSpan subspan(std::size_t offset, std::size_t count) const {
        return {data_ + offset, count};
    }
    constexpr ByteSpan subspan(std::size_t offset) const { return {data_ + offset, size_ - offset}; }
    Bytes copy() const { return {begin(), end()}; }

private:
    const std::uint8_t* data_ = nullptr;
    std::size_t size_ = 0;
};

/// Bytes of its own whose length a scheme decides: a digest, a key or a signature. Short ones need no heap.
class Blob {
public:
    Blob() = default;
    /// All zero.
    explicit Blob(std::size_t size) : size_(size), long_(size > kShortBytes ? make_long(size) : nullptr) {}
    explicit Blob(ByteSpan bytes) { assign(bytes); }
    Blob(ByteSpan first, ByteSpan second);
    Blob(const Blob& other)
        : size_(other.size_), short_(other.short_), long_(other.long_ ? copy_long(other) : nullptr) {}
    Blob(Blob&& other) noexcept
        : size_(std::exchange(other.size_, 0)), short_(other.short_), long_(std::move(other.long_)) {}
    ~Blob() = default;

    /// The bytes must not be its own.
    void assign(ByteSpan bytes);
    Blob& operator=(const Blob& other);
    Blob& operator=(Blob&& other) noexcept {
        size_ = std::exchange(other.size_, 0);
        short_ = other.short_;
        long_ = std::move(other.long_);
        return *this;
    }

    operator ByteSpan() const { return {data(), size()}; }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    std::uint8_t* data() { return long_ ? long_->data() : short_.data(); }
    const std::uint8_t* data() const { return long_ ? long_->data() : short_.data(); }
    const std::uint8_t* begin() const { return data(); }
    const std::uint8_t* end() const { return data() + size(); }
    std::uint8_t& operator[](std::size_t index) { return data()[index]; }
    std::uint8_t operator[](std::size_t index) const { return data()[index]; }

    friend bool operator==(const Blob& a, const Blob& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }
    friend bool operator!=(const Blob& a, const Blob& b) { return !(a == b); }

private:
    static constexpr std::size_t kShortBytes = 64;

    // The heap's part is out of line, as it would otherwise be most of the code that handles a key.
    struct Free {
        void operator()(Bytes* bytes) const;
    };
    static Bytes* make_long(std::size_t size);
    static Bytes* copy_long(ByteSpan bytes);

    std::size_t size_ = 0;
    std::array<std::uint8_t, kShortBytes> short_{};
    std::unique_ptr<Bytes, Free> long_;
};

void append(Bytes& bytes, ByteSpan more);

/// Lower case, two digits a byte.
std::string to_hex(ByteSpan bytes);
/// Nothing unless the text is an even number of hex digits.
std::optional<Bytes> from_hex(std::string_view text);

}  // namespace obu
