#include "models/units/revocation/revocation_store.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/wire/etsi_lists.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// One byte numbers them.
constexpr std::size_t kMostLists = 255;
constexpr std::size_t kMostValuesAPeriod = 5'000'000;

struct ListSizes {
    std::size_t ids = 0;
    std::size_t seeds = 0;
    std::size_t values = 0;
};

ListSizes sizes_of(const std::vector<RevocationList>& lists) {
    ListSizes sizes;
    for (const RevocationList& list : lists) {
        sizes.ids += list.ids.size();
        sizes.seeds += list.vehicles.size() + list.groups.size();
        for (const LinkageSeeds& vehicle : list.vehicles) {
            sizes.values += vehicle.last_index + 1U;
        }
    }
    return sizes;
}

/// A root's list of CAs gives only the last eight bytes.
ByteSpan listed_part(const HashedId10& id, bool has_series) {
    return ByteSpan(id).subspan(has_series ? 0 : id.size() - sizeof(HashedId8));
}

}  // namespace

std::uint8_t RevocationStore::number_for(const RevocationList& list) {
    // Certificates cannot tell apart two series whose revokers' ids end alike.
    if (const std::uint8_t same = list.series ? list_named_by({hashed_id3(list.revoker), *list.series}) : 0) {
        return same;
    }
    headings_.push_back({list.revoker, list.series});
    return static_cast<std::uint8_t>(headings_.size());
}

void RevocationStore::load(const std::vector<RevocationList>& lists) {
    const ListSizes sizes = sizes_of(lists);
    const std::uint32_t next_edition = edition_ + 1;
    *this = RevocationStore(periods_);
    edition_ = next_edition;
    ids_ = ProbeTable(sizes.ids);
    values_a_period_ = sizes.values;
    for (const RevocationList& list : lists) {
        const std::uint8_t number = number_for(list);
        Cycles host_cycles = 0;
        for (const HashedId10& id : list.ids) {
            ids_.insert(number, listed_part(id, list.series.has_value()), host_cycles);
        }
        const auto keep = [number](const std::vector<LinkageSeeds>& entries, auto& rows, Span& span) {
            for (const LinkageSeeds& entry : entries) {
                rows.push_back({number, entry});
                span = {std::min(span.first, entry.first_period), std::max(span.last, entry.last_period)};
            }
        };
        keep(list.vehicles, vehicles_, headings_[number - 1].vehicles);
        keep(list.groups, groups_, headings_[number - 1].groups);
    }
}

std::uint8_t RevocationStore::list_named_by(const RevocationMarks& marks) const {
    const auto found = std::find_if(headings_.begin(), headings_.end(), [&](const Heading& heading) {
        return heading.series == marks.series && hashed_id3(heading.revoker) == marks.craca;
    });
    return found == headings_.end() ? 0 : static_cast<std::uint8_t>(found - headings_.begin() + 1);
}

bool RevocationStore::lists_hash_of(const Query& certificate, std::optional<HashedId8> root,
                                    Cycles& cycles) const {
    // The headings are associative, and are all compared in one cycle.
    ++cycles;
    const std::uint8_t named = list_named_by(certificate.tag.marks);
    for (std::size_t number = 1; number <= headings_.size(); ++number) {
        const Heading& heading = headings_[number - 1];
        // A root cannot revoke the CAs of another. Where the root is unknown, any may be the right one.
        const bool applies =
            heading.series ? number == named : heading.revoker == root.value_or(heading.revoker);
        if (applies && ids_.contains(static_cast<std::uint8_t>(number),
                                     listed_part(certificate.id, heading.series.has_value()), cycles)) {
            return true;
        }
    }
    return false;
}

RevocationStore::Answer::Kind RevocationStore::check_linkage(std::uint8_t list, const RevocationMarks& marks,
                                                             Cycles& cycles) {
    const Heading& heading = headings_[list - 1];
    if (marks.linkage != Linkage::None && heading.vehicles.contains(marks.period)) {
        const auto bank = std::find_if(banks_.begin(), banks_.end(),
                                       [&](const Bank& one) { return one.period == marks.period; });
        if (bank == banks_.end()) {
            return Answer::Kind::NeedsPeriod;
        }
        banks_.splice(banks_.end(), banks_, bank);
        if (bank->values.contains(list, marks.value, cycles)) {
            return Answer::Kind::Revoked;
        }
    }
    return marks.linkage == Linkage::WithGroup && heading.groups.contains(marks.period)
               ? Answer::Kind::NeedsGroups
               : Answer::Kind::Clear;
}

RevocationStore::Answer RevocationStore::check(std::vector<Query> chain, Cycles& cycles) {
    const bool has_chain = chain.size() > 1 || chain.front().is_root();
    std::optional<HashedId8> root;
    if (chain.back().is_root()) {
        root = hashed_id8(Digest(chain.back().id));
    } else {
        // A root's list can name a CA of which nothing else is known.
        chain.push_back({widened_id(chain.back().tag.issuer)});
    }
    for (const Query& certificate : chain) {
        if (lists_hash_of(certificate, root, cycles)) {
            return {Answer::Kind::Revoked, 0, edition_, has_chain};
        }
    }
    const RevocationMarks& marks = chain.front().tag.marks;
    const std::uint8_t list = list_named_by(marks);
    return {list == 0 ? Answer::Kind::Clear : check_linkage(list, marks, cycles), list, edition_, has_chain};
}

revocation_window::Seeds RevocationStore::seeds(const revocation_window::Selection& selection) const {
    const auto& rows = selection.is_group ? groups_ : vehicles_;
    return selection.index < rows.size() ? rows[selection.index] : revocation_window::Seeds{};
}

void RevocationStore::open_period(std::uint16_t period, Cycles& cycles) {
    if (!banks_.empty() && banks_.size() >= periods_) {
        banks_.pop_front();
    }
    open_ = {period, ProbeTable(values_a_period_)};
    cycles += ProbeTable::rows_for(values_a_period_);
}

void RevocationStore::add_values(std::uint8_t list, ByteSpan values, Cycles& cycles) {
    for (std::size_t at = 0; open_ && at + kLinkageValueBytes <= values.size(); at += kLinkageValueBytes) {
        open_->values.insert(list, values.subspan(at, kLinkageValueBytes), cycles);
    }
}

void RevocationStore::close_period() {
    if (open_) {
        banks_.push_back(std::move(*open_));
        open_.reset();
    }
}

Layout list_heading_layout() {
    return {{"revoker's id", 64},
            {"IEEE's or ETSI's", 8},
            {"crlSeries", 16},
            {"first and last period of vehicles and of groups", 4 * 16}};
}

Layout revoked_id_layout() {
    return {{"list", 8}, {"HashedId10", 8 * sizeof(HashedId10)}};
}

Layout linkage_value_layout() {
    return {{"list", 8}, {"linkage value", 8 * kLinkageValueBytes}};
}

std::uint64_t revocation_bits(const std::vector<RevocationList>& lists, unsigned periods,
                              const Records& records) {
    const ListSizes sizes = sizes_of(lists);
    const auto refuse_past = [](std::size_t count, std::size_t limit, std::string_view what) {
        if (count > limit) {
            throw InputError(fmt::format("the revocation lists have {} {}, and the limit is {}; give fewer",
                                         count, what, limit));
        }
    };
    refuse_past(lists.size(), kMostLists, "series");
    refuse_past(sizes.ids + sizes.seeds, kMaxRevocationEntries, "entries");
    refuse_past(sizes.values, kMostValuesAPeriod, "linkage values a period");
    return lists.size() * bits_in(list_heading_layout()) +
           ProbeTable::rows_for(sizes.ids) * bits_in(revoked_id_layout()) +
           sizes.seeds * bits_in(records.layout<revocation_window::Seeds>()) +
           periods * ProbeTable::rows_for(sizes.values) * bits_in(linkage_value_layout());
}

}  // namespace obu
