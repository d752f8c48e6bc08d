#pragma once

#include <cstdint>
#include <string_view>

#include "models/lib/crypto/linkage.h"
#include "obusim/credentials.h"

// The offsets and records by which the DNA controller talks to the revocation table.

namespace obu {

template <typename Visitor, typename Array>
void array_field(Visitor& field, std::string_view name, Array& array) {
    for (auto& item : array) {
        field.number(name, 8 * sizeof item, item);
    }
}

template <typename Visitor, typename Holder>
void seed_fields(Visitor& field, Holder& holder) {
    array_field(field, "linkage authorities", holder.authorities);
    for (auto& seed : holder.seeds) {
        array_field(field, "seeds", seed);
    }
}

/// What must be kept of a certificate, beside its hash, to tell whether a list revokes it.
struct RevocationTag {
    RevocationMarks marks;
    /// 0 if it is self-signed.
    HashedId8 issuer = 0;
    /// The edition of the lists under which it was found not to be revoked. The first is 1.
    std::uint32_t cleared_by = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        auto& marks = self.marks;
        field.number("issuer's id", 64, self.issuer);
        field.number("cracaId", 24, marks.craca);
        field.number("crlSeries", 16, marks.series);
        field.number("linkage kind", 8, marks.linkage);
        field.number("iCert", 16, marks.period);
        array_field(field, "linkage value", marks.value);
        field.number("group's j", 32, marks.group_index);
        array_field(field, "group's value", marks.group_value);
        field.number("edition of the lists", 32, self.cleared_by);
    }
};

namespace revocation_window {
// After each of the first five writes the table says when it is done.

/// Write: a Query.
inline constexpr std::uint64_t kQuery = 0;
/// Write: a period, as a std::uint16_t. The bank that was used longest ago is cleared for it.
inline constexpr std::uint64_t kOpenPeriod = 1;
/// Write: a list's number as a byte, then linkage values for the open period.
inline constexpr std::uint64_t kAddValues = 2;
/// Write anything.
inline constexpr std::uint64_t kClosePeriod = 3;
/// Write: a Selection.
inline constexpr std::uint64_t kSelectSeeds = 4;
/// Read: the Answer to the last query.
inline constexpr std::uint64_t kAnswer = 5;
/// Read: the selected Seeds.
inline constexpr std::uint64_t kSeeds = 6;

struct Query {
    HashedId10 id{};
    RevocationTag tag;

    bool is_root() const { return tag.issuer == 0; }

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        array_field(field, "HashedId10", self.id);
        RevocationTag::fields(self.tag, field);
    }
};

struct Answer {
    enum class Kind : std::uint8_t {
        Revoked,
        Clear,
        /// The certificate's period has not been expanded.
        NeedsPeriod,
        /// Clear, unless it belongs to one of the groups of `list`.
        NeedsGroups,
    };

    Kind kind = Kind::Revoked;
    std::uint8_t list = 0;
    std::uint32_t edition = 0;
    /// The key container holds its issuer, or it is a root.
    bool has_chain = false;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.number("status", 8, self.kind);
        field.number("list", 8, self.list);
        field.number("edition of the lists", 32, self.edition);
        field.number("chain known", 8, self.has_chain);
    }
};

struct Selection {
    bool is_group = false;
    std::uint32_t index = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.number("vehicle or group", 8, self.is_group);
        field.number("index", 24, self.index);
    }
};

struct Seeds {
    /// Lists are numbered from 1, and 0 follows the last entry.
    std::uint8_t list = 0;
    LinkageSeeds entry;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.number("list", 8, self.list);
        field.number("iRev", 16, self.entry.first_period);
        field.number("iMax", 16, self.entry.last_period);
        field.number("jmax", 8, self.entry.last_index);
        seed_fields(field, self.entry);
    }
};
}  // namespace revocation_window

namespace cache_window {
/// Write: a Review.
inline constexpr std::uint64_t kReview = 0x10;

/// What newer revocation lists say of a cached certificate.
struct Review {
    HashedId8 id = 0;
    /// Their edition; or 0 if they revoke it, and it must leave.
    std::uint32_t cleared_by = 0;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        field.number("signer's id", 64, self.id);
        field.number("edition of the lists", 32, self.cleared_by);
    }
};
}  // namespace cache_window

namespace cipher_window {
/// Write: an Expansion.
inline constexpr std::uint64_t kExpand = 3;

struct Expansion {
    LinkageJob job;

    template <typename Self, typename Visitor>
    static void fields(Self& self, Visitor& field) {
        seed_fields(field, self.job);
        field.number("periods to move on", 16, self.job.steps);
        field.number("first j", 32, self.job.first_index);
        field.number("count", 16, self.job.count);
    }
};
}  // namespace cipher_window

}  // namespace obu
