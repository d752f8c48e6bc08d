#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "obusim/time.h"

namespace obu {

/// Remembers the messages that have passed, in a table of fixed size that is sorted by generation time.
///
/// A full table forgets its oldest message, and from then on can vouch for none that is as old. So no copy
/// ever counts as new, whatever the clock says. It answers within the firmware's read, by assumption.
class ReplayFilter {
public:
    /// Each kind ages apart, and the one that holds most entries makes room. A flood of one kind therefore
    /// leaves another its share of the table.
    enum class Kind : std::uint8_t { Beacon, Event, Undated };

    /// All of it is covered by the signature, so a copy cannot differ in it.
    struct Identity {
        Kind kind;
        Time64 generated;
        std::uint64_t tag;
    };

    enum class Answer : std::uint8_t { New, Seen, Forgotten };

    /// Tag, time and kind.
    static constexpr std::uint64_t kEntryBits = 64 + 64 + 2;

    explicit ReplayFilter(std::size_t capacity) : capacity_(capacity) {}

    /// Forgotten: it may have passed, or not.
    Answer look_up(const Identity& message) const;
    void add(const Identity& message);

private:
    using Entry = std::pair<Time64, std::uint64_t>;

    struct Part {
        std::deque<Entry> entries;
        std::optional<Time64> forgotten_until;
    };

    void forget_one();

    std::size_t capacity_;
    std::size_t size_ = 0;
    /// By Kind.
    std::array<Part, 3> parts_;
};

}  // namespace obu
