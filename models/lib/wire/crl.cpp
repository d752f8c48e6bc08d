#include "models/lib/wire/crl.h"

#include <algorithm>
#include <map>

#include "models/lib/wire/base_types.h"

namespace obu {
namespace {

constexpr std::uint8_t kCrlVersion = 1;
constexpr Time64 kCrlTimeUnitUs = 1'000'000;
enum CrlBody : unsigned { kFullHash, kDeltaHash, kFullLinked, kDeltaLinked, kFullWithAlg, kDeltaWithAlg };
enum LinkedField : std::uint8_t { kHasVehicles = 0x40, kHasGroups = 0x20, kHasSingleSeedGroups = 0x10 };

class CrlReader {
public:
    explicit CrlReader(ByteSpan payload) : in_(payload) {}

    ParsedCrl read() {
        if (in_.byte() != kCrlVersion && !in_.failed()) {
            return {{}, "is not of version 1"};
        }
        crl_.list.series = static_cast<std::uint16_t>(in_.number(2));
        crl_.list.revoker = in_.number(dot2::kIdBytes);
        crl_.current.start = in_.number(4) * kCrlTimeUnitUs;
        crl_.current.end = in_.number(4) * kCrlTimeUnitUs;
        extensible([this](std::uint8_t present) { in_.skip((present & 0x40) != 0 ? 1 : 0); });  // priority
        const unsigned body = in_.choice();
        if (body > kDeltaWithAlg) {
            return {{}, "is neither by hash nor by linkage value"};
        }
        crl_.is_delta = body % 2 == 1;
        crl_.is_by_linkage = body >= kFullLinked;
        if (body >= kFullWithAlg) {
            // Both identifiers of algorithms are NULL, so they take no bytes and name nothing new.
            in_.require(in_.length() == in_.remaining());
        }
        crl_.is_by_linkage ? read_linked(body >= kFullWithAlg) : read_hashes();

        if (in_.failed() || in_.remaining() > 0) {
            return {{}, "is cut short or damaged"};
        }
        if (has_single_seeds_) {
            return {{}, "has entries with a single seed, which are not supported"};
        }
        if (crl_.current.end <= crl_.current.start) {
            return {{}, "is invalid: its nextCrl is not after its issueDate"};
        }
        return {std::move(crl_), {}};
    }

private:
    /// A SEQUENCE with an extension marker. Gives its first addition, if that is there.
    template <typename ReadFields>
    ByteSpan extensible(ReadFields read_fields) {
        const std::uint8_t present = in_.byte();
        read_fields(present);
        if ((present & dot2::kHasExtensions) == 0) {
            return {};
        }
        OerReader ahead = in_;
        in_.skip_extensions();
        const ByteSpan bitmap = ahead.sized_bytes();
        return !in_.failed() && (bitmap[1] & 0x80) != 0 ? ahead.sized_bytes() : ByteSpan();
    }

    /// A SEQUENCE OF those.
    template <typename ReadFields>
    void each(ReadFields read_fields, bool may_add_single_seeds = false) {
        for (std::size_t left = in_.quantity(); left > 0 && !in_.failed(); --left) {
            const ByteSpan addition = extensible([&](std::uint8_t) { read_fields(); });
            if (may_add_single_seeds) {
                note_single_seeds(addition);
            }
        }
    }

    void note_single_seeds(ByteSpan list) { has_single_seeds_ |= OerReader(list).sized_number() > 0; }

    template <std::size_t N>
    void read_into(std::array<std::uint8_t, N>& field) {
        const ByteSpan bytes = in_.bytes(N);
        std::copy(bytes.begin(), bytes.end(), field.begin());
    }

    std::uint16_t short_number() { return static_cast<std::uint16_t>(in_.number(2)); }

    void read_hashes() {
        extensible([this](std::uint8_t) {
            crl_.serial = static_cast<std::uint32_t>(in_.number(4));
            each([this] {
                read_into(crl_.list.ids.emplace_back());
                in_.skip(4);  // its expiry
            });
        });
    }

    void read_linked(bool names_algorithms) {
        const ByteSpan addition = extensible([&](std::uint8_t present) {
            entry_.first_period = short_number();
            crl_.serial = std::uint32_t{entry_.first_period} << 8 | in_.byte();
            if ((present & kHasVehicles) != 0) {
                read_vehicles();
            }
            if ((present & kHasGroups) != 0) {
                read_groups();
            }
            if (names_algorithms && (present & kHasSingleSeedGroups) != 0) {
                const std::size_t count = in_.quantity();
                has_single_seeds_ |= count > 0;
                in_.skip(count * (2 + 2 + sizeof(LinkageSeed)));
            }
        });
        if (!names_algorithms) {
            note_single_seeds(addition);
        }
    }

    void read_vehicles() {
        const auto read_vehicle = [this] {
            read_into(entry_.seeds[0]);
            read_into(entry_.seeds[1]);
            crl_.list.vehicles.push_back(entry_);
        };
        const auto read_by_last_period = [&] {
            entry_.last_period = short_number();
            each(read_vehicle);
        };
        const auto read_by_authorities = [&] {
            entry_.authorities = {short_number(), short_number()};
            each(read_by_last_period, true);
        };
        each([&] {
            entry_.last_index = in_.byte();
            each(read_by_authorities);
        });
    }

    void read_groups() {
        entry_.last_index = 0;
        each([this] {
            entry_.last_period = short_number();
            for (std::size_t side = 0; side < entry_.seeds.size(); ++side) {
                entry_.authorities[side] = short_number();
                read_into(entry_.seeds[side]);
            }
            crl_.list.groups.push_back(entry_);
        });
    }

    OerReader in_;
    Crl crl_;
    /// What the enclosing groups have said so far.
    LinkageSeeds entry_;
    bool has_single_seeds_ = false;
};

/// Writes a SEQUENCE OF with an item for each distinct key.
template <typename KeyOf, typename WriteItem>
void write_grouped(OerWriter& out, const std::vector<LinkageSeeds>& entries, KeyOf key_of,
                   WriteItem write_item) {
    std::map<decltype(key_of(LinkageSeeds{})), std::vector<LinkageSeeds>> groups;
    for (const LinkageSeeds& entry : entries) {
        groups[key_of(entry)].push_back(entry);
    }
    out.sized_number(groups.size());
    for (const auto& group : groups) {
        out.byte(0);
        write_item(group.second);
    }
}

void write_revoked_vehicles(OerWriter& out, const std::vector<LinkageSeeds>& all) {
    using Entries = std::vector<LinkageSeeds>;
    const auto by_last_period = [&](const Entries& entries) {
        out.number(entries.front().last_period, 2);
        out.sized_number(entries.size());
        for (const LinkageSeeds& entry : entries) {
            out.byte(0);
            out.bytes(entry.seeds[0]);
            out.bytes(entry.seeds[1]);
        }
    };
    const auto by_authorities = [&](const Entries& entries) {
        out.number(entries.front().authorities[0], 2);
        out.number(entries.front().authorities[1], 2);
        write_grouped(
            out, entries, [](const LinkageSeeds& entry) { return entry.last_period; }, by_last_period);
    };
    const auto by_last_index = [&](const Entries& entries) {
        out.byte(entries.front().last_index);
        write_grouped(
            out, entries, [](const LinkageSeeds& entry) { return entry.authorities; }, by_authorities);
    };
    write_grouped(out, all, [](const LinkageSeeds& entry) { return entry.last_index; }, by_last_index);
}

void write_revoked_groups(OerWriter& out, const std::vector<LinkageSeeds>& groups) {
    out.sized_number(groups.size());
    for (const LinkageSeeds& group : groups) {
        out.byte(0);
        out.number(group.last_period, 2);
        for (std::size_t side = 0; side < group.seeds.size(); ++side) {
            out.number(group.authorities[side], 2);
            out.bytes(group.seeds[side]);
        }
    }
}

}  // namespace

ParsedCrl parse_crl(ByteSpan payload) {
    return CrlReader(payload).read();
}

Bytes encode_crl(const Crl& crl, Time64 expiry) {
    const RevocationList& list = crl.list;
    Bytes bytes;
    OerWriter out(bytes);
    out.byte(kCrlVersion);
    out.number(list.series.value_or(0), 2);
    out.number(list.revoker, dot2::kIdBytes);
    out.number(crl.current.start / kCrlTimeUnitUs, 4);
    out.number(crl.current.end / kCrlTimeUnitUs, 4);
    out.byte(0);  // no priority
    out.choice((crl.is_by_linkage ? kFullLinked : kFullHash) + (crl.is_delta ? 1 : 0));
    if (crl.is_by_linkage) {
        out.byte(kHasVehicles | (list.groups.empty() ? 0 : kHasGroups));
        out.number(crl.serial, 3);
        write_revoked_vehicles(out, list.vehicles);
        if (!list.groups.empty()) {
            write_revoked_groups(out, list.groups);
        }
        return bytes;
    }
    out.byte(0);
    out.number(crl.serial, 4);
    out.sized_number(list.ids.size());
    for (const HashedId10& id : list.ids) {
        out.byte(0);
        out.bytes(id);
        out.number(expiry / kCrlTimeUnitUs, 4);
    }
    return bytes;
}

std::optional<CrlPermission> parse_crl_permission(ByteSpan ssp) {
    OerReader in(ssp);
    in.skip(1);  // whether additions follow
    in.require(in.byte() == kCrlVersion);
    const std::size_t craca = in.length();
    in.require(craca <= 1);
    CrlPermission permission{craca == 1};
    for (std::size_t left = in.quantity(); left > 0; --left) {
        permission.series.push_back(static_cast<std::uint16_t>(in.number(2)));
    }
    return in.failed() ? std::nullopt : std::optional(permission);
}

Bytes encode_crl_permission(const CrlPermission& permission) {
    Bytes bytes{0, kCrlVersion, static_cast<std::uint8_t>(permission.is_delegate)};
    OerWriter out(bytes);
    out.sized_number(permission.series.size());
    for (const std::uint16_t series : permission.series) {
        out.number(series, 2);
    }
    return bytes;
}

}  // namespace obu
