#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "obusim/scheme.h"

// A record is a list of fields with stated widths. Transfer times, memory sizes and the manual's tables all
// come from that list, and never from the struct that holds the values on the host. A struct states it once,
// for reading and writing alike:
//
//     template <typename Self, typename Visitor>
//     static void fields(Self& self, Visitor& field) { field.number("kind", 8, self.kind); ... }

namespace obu {

/// A bare number, little-endian.
template <typename Number>
ByteSpan bytes_of(const Number& number) {
    static_assert(std::is_integral_v<Number>, "give a struct a list of fields");
    return {reinterpret_cast<const std::uint8_t*>(&number), sizeof number};
}

/// Zero where the bytes end early.
template <typename Number>
Number number_from(ByteSpan bytes) {
    static_assert(std::is_integral_v<Number>, "give a struct a list of fields");
    Number number{};
    if (bytes.size() >= sizeof number) {
        std::memcpy(&number, bytes.data(), sizeof number);
        return number;
    }
    std::copy_n(bytes.begin(), bytes.size(), reinterpret_cast<std::uint8_t*>(&number));
    return number;
}

struct Field {
    std::string_view name;
    std::size_t bits;
};

using Layout = std::vector<Field>;

std::size_t bits_in(const Layout& layout);

/// In bytes, the most that any scheme in use needs.
struct Widths {
    std::size_t digest = 0;
    /// A sender's, and a CA's.
    std::size_t key = 0;
    std::size_t authority_key = 0;
    std::size_t signature = 0;
    std::size_t private_key = 0;
    std::size_t shared_secret = 0;
    /// A whole secured message.
    std::size_t message = 0;
    /// The OBU has a revocation table, so its records of signers have the fields for it.
    bool revocation = false;
    /// A job may come in two halves, so a slot has the field for that.
    bool hybrid = false;
};

/// Those of `in_use` that are in `only_of_authorities` sign no message, and are in no sender's key.
Widths widths_for(const std::vector<const Scheme*>& in_use,
                  const std::vector<const Scheme*>& only_of_authorities = {});

const SchemeFacts& facts_of_no_scheme();

/// All zero for no scheme.
inline const SchemeFacts& facts_of(const Scheme* scheme) {
    return scheme != nullptr ? scheme->facts() : facts_of_no_scheme();
}

/// Turns records into the bytes that cross a bus, and back. Each field takes whole bytes.
class Records {
public:
    Records(Schemes schemes, const Widths& widths) : schemes_(std::move(schemes)), widths_(widths) {}

    const Schemes& schemes() const { return schemes_; }
    const Widths& widths() const { return widths_; }

    template <typename Record>
    Layout layout(const Record& record = {}) const {
        Lister lister{widths_};
        Record::fields(record, lister);
        return lister.layout;
    }

    template <typename Record>
    std::size_t bytes(const Record& record = {}) const {
        Packer counter{widths_, schemes_, nullptr};
        Record::fields(record, counter);
        return counter.size;
    }

    template <typename Record>
    ByteSpan pack(const Record& record, Bytes& out) const {
        out.assign(bytes(record), 0);
        Packer packer{widths_, schemes_, out.data()};
        Record::fields(record, packer);
        return out;
    }

    /// `record` holds what the layout depends on and does not carry. Fields that the bytes do not reach are
    /// zero or empty.
    template <typename Record>
    void unpack_into(Record& record, ByteSpan bytes) const {
        Unpacker unpacker{widths_, schemes_, bytes};
        Record::fields(record, unpacker);
    }

    template <typename Record>
    Record unpack(ByteSpan bytes) const {
        Record record{};
        unpack_into(record, bytes);
        return record;
    }

private:
    static constexpr std::uint8_t kNoScheme = 0xFF;

    // In bytes(), `width` is the field's room and `used` what the record's own scheme fills of it.
    struct Lister {
        const Widths& widths;
        Layout layout;

        template <typename Number>
        void number(std::string_view name, std::size_t bits, const Number& /*value*/) {
            if (!layout.empty() && layout.back().name == name) {
                layout.back().bits += bits;
            } else {
                layout.push_back({name, bits});
            }
        }
        void scheme(const Scheme* /*scheme*/) { number("scheme", 8, 0); }
        void bytes(std::string_view name, std::size_t width, std::size_t /*used*/, const Blob& /*value*/) {
            if (width > 0) {
                number(name, 8 * width, 0);
            }
        }
        /// Up to `width` bytes, behind their count.
        void list(std::string_view name, std::size_t width, const Blob& /*value*/) {
            number(name, 16 + 8 * width, 0);
        }
    };

    struct Packer {
        const Widths& widths;
        const Schemes& schemes;
        /// Null to count alone.
        std::uint8_t* out;
        std::size_t size = 0;

        void put(ByteSpan value, std::size_t width) {
            if (out != nullptr) {
                std::copy_n(value.begin(), std::min(value.size(), width), out + size);
            }
            size += width;
        }
        template <typename Number>
        void number(std::string_view /*name*/, std::size_t bits, const Number& value) {
            const auto wide = static_cast<std::uint64_t>(value);
            if (out != nullptr) {
                std::memcpy(out + size, &wide, bits / 8);
            }
            size += bits / 8;
        }
        void scheme(const Scheme* scheme) {
            number("", 8, scheme == nullptr || out == nullptr ? kNoScheme : schemes.number_of(*scheme));
        }
        void bytes(std::string_view /*name*/, std::size_t width, std::size_t /*used*/, const Blob& value) {
            put(value, width);
        }
        void list(std::string_view name, std::size_t width, const Blob& value) {
            number(name, 16, value.size());
            put(value, width);
        }
    };

    struct Unpacker {
        const Widths& widths;
        const Schemes& schemes;
        ByteSpan rest;

        ByteSpan take(std::size_t width) {
            const ByteSpan taken = rest.subspan(0, std::min(width, rest.size()));
            rest = rest.subspan(taken.size());
            return taken;
        }
        template <typename Number>
        void number(std::string_view /*name*/, std::size_t bits, Number& value) {
            const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
            value = static_cast<Number>(number_from<std::uint64_t>(rest) & mask);
            take(bits / 8);
        }
        void scheme(const Scheme*& scheme) {
            const auto number = number_from<std::uint8_t>(take(1));
            scheme = number < schemes.all().size() ? schemes.all()[number] : nullptr;
        }
        void bytes(std::string_view /*name*/, std::size_t width, std::size_t used, Blob& value) {
            const ByteSpan taken = take(width);
            value.assign(taken.subspan(0, std::min(used, taken.size())));
        }
        void list(std::string_view name, std::size_t width, Blob& value) {
            bytes(name, width, number_from<std::uint16_t>(take(2)), value);
        }
    };

    Schemes schemes_;
    Widths widths_;
};

}  // namespace obu
