#pragma once

#include <array>
#include <optional>

#include "obusim/certificate.h"
#include "obusim/time.h"

namespace obu {

/// When each signer's last message passed. It is direct-mapped, so a signer can push another out.
class HeardTable {
public:
    static constexpr std::size_t kEntries = 1024;
    /// A 16-bit tag and a 32-bit time.
    static constexpr std::size_t kEntryBits = 48;

    void note(HashedId8 signer, SimTime time) { entries_[signer % kEntries] = {tag_of(signer), time}; }

    std::optional<SimTime> last_heard(HashedId8 signer) const {
        const auto& entry = entries_[signer % kEntries];
        return entry.tag == tag_of(signer) ? entry.time : std::nullopt;
    }

private:
    struct Entry {
        std::uint16_t tag = 0;
        std::optional<SimTime> time;
    };

    static std::uint16_t tag_of(HashedId8 signer) { return static_cast<std::uint16_t>(signer / kEntries); }

    std::array<Entry, kEntries> entries_;
};

}  // namespace obu
