#include "obusim/bytes.h"

#include <charconv>

namespace obu {

void Blob::Free::operator()(Bytes* bytes) const {
    delete bytes;
}

Bytes* Blob::make_long(std::size_t size) {
    return new Bytes(size);
}

Bytes* Blob::copy_long(ByteSpan bytes) {
    return new Bytes(bytes.copy());
}

Blob::Blob(ByteSpan first, ByteSpan second) : Blob(first.size() + second.size()) {
    std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), data()));
}

void Blob::assign(ByteSpan bytes) {
    size_ = bytes.size();
    long_.reset(size_ > kShortBytes ? copy_long(bytes) : nullptr);
    if (!long_) {
        std::copy(bytes.begin(), bytes.end(), short_.begin());
    }
}

Blob& Blob::operator=(const Blob& other) {
    if (this != &other) {
        size_ = other.size_;
        short_ = other.short_;
        long_.reset(other.long_ ? copy_long(other) : nullptr);
    }
    return *this;
}

void append(Bytes& bytes, ByteSpan more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

std::string to_hex(ByteSpan bytes) {
    std::string text(2 * bytes.size(), '0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        std::to_chars(&text[2 * i + (bytes[i] < 0x10 ? 1 : 0)], text.data() + 2 * i + 2, bytes[i], 16);
    }
    return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
    if (text.size() % 2 != 0) {
        return std::nullopt;
    }
    Bytes bytes(text.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const char* pair = &text[2 * i];
        if (std::from_chars(pair, pair + 2, bytes[i], 16).ptr != pair + 2) {
            return std::nullopt;
        }
    }
    return bytes;
}

}  // namespace obu
