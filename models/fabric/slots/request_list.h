#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/fabric/slots/slot.h"

namespace obu {

/// What the next own CAM owes its neighbours under ETSI TS 103 097: requests for their certificates, and its
/// own. The entries are registers that are compared all at once, so the list adds no cycles. It takes notice
/// of CAMs alone and, with no entries, of nothing.
class RequestList {
public:
    static constexpr std::size_t kUsualEntries = 8;
    static constexpr std::size_t kMostEntries = 32;

    struct Additions {
        /// As in HeaderInfo.
        Bytes requests;
        bool certificate = false;
    };

    explicit RequestList(std::size_t entries) : entries_(entries) {}

    static Layout layout(std::size_t entries);

    /// The slot's signer is unknown. A full list takes no more.
    void add(const Slot& slot);
    /// The own certificate is due if the message asks for it or comes from a new neighbour, whose request is
    /// then void.
    void note_passed(const Slot& slot);
    void note_sent(const Slot& slot);
    /// For an own message. A CAM empties the list.
    Additions take(Psid psid);
    void reset() { *this = RequestList(entries_); }

private:
    using ShortId = std::uint32_t;

    bool concerns(Psid psid) const;

    std::size_t entries_;
    std::vector<ShortId> wanted_;
    /// Under which the OBU last sent.
    std::optional<ShortId> own_;
    bool is_certificate_due_ = false;
};

}  // namespace obu
