#pragma once

#include <list>
#include <optional>
#include <vector>

#include "models/tlm/record.h"
#include "models/tlm/revocation_window.h"
#include "models/units/revocation/probe_table.h"

namespace obu {

/// The revocation table's content. Each call that takes `cycles` adds one for each row that it reads or
/// writes.
class RevocationStore {
public:
    using Query = revocation_window::Query;
    using Answer = revocation_window::Answer;

    /// It has a bank for the linkage values of each of so many periods.
    explicit RevocationStore(unsigned periods) : periods_(periods) {}

    /// Puts a new edition in the place of all lists, with no period expanded. The lists have passed
    /// revocation_bits().
    void load(const std::vector<RevocationList>& lists);
    std::uint32_t edition() const { return edition_; }

    /// `chain` is a certificate and then its issuers, as far up as they are known.
    Answer check(std::vector<Query> chain, Cycles& cycles);

    revocation_window::Seeds seeds(const revocation_window::Selection& selection) const;
    void open_period(std::uint16_t period, Cycles& cycles);
    /// Does nothing if a load has closed the period.
    void add_values(std::uint8_t list, ByteSpan values, Cycles& cycles);
    void close_period();

private:
    /// The periods that some entry covers.
    struct Span {
        std::uint16_t first = UINT16_MAX;
        std::uint16_t last = 0;

        bool contains(std::uint16_t period) const { return first <= period && period <= last; }
    };
    struct Heading {
        HashedId8 revoker;
        std::optional<std::uint16_t> series;
        Span vehicles;
        Span groups;
    };
    struct Bank {
        std::uint16_t period;
        ProbeTable values;
    };

    std::uint8_t number_for(const RevocationList& list);
    /// 0 if there is none.
    std::uint8_t list_named_by(const RevocationMarks& marks) const;
    bool lists_hash_of(const Query& certificate, std::optional<HashedId8> root, Cycles& cycles) const;
    Answer::Kind check_linkage(std::uint8_t list, const RevocationMarks& marks, Cycles& cycles);

    unsigned periods_;
    std::uint32_t edition_ = 0;
    std::vector<Heading> headings_;
    ProbeTable ids_;
    std::vector<revocation_window::Seeds> vehicles_;
    std::vector<revocation_window::Seeds> groups_;
    std::size_t values_a_period_ = 0;
    /// The one that was used longest ago is first.
    std::list<Bank> banks_;
    std::optional<Bank> open_;
};

// The rows of its memories, besides revocation_window::Seeds.
Layout list_heading_layout();
Layout revoked_id_layout();
Layout linkage_value_layout();

/// The memory that these lists take. Throws InputError if they are past a limit.
std::uint64_t revocation_bits(const std::vector<RevocationList>& lists, unsigned periods,
                              const Records& records);

}  // namespace obu
