#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "platform/traffic/inputs/capture/capture_file.h"

namespace obu {

/// Reads a file of messages with no stamps. Each is stamped with its generation time. One that has none, or
/// that repeats an earlier one and so came later than it was made, takes the stamp of the one before it.
class LogReader : public CaptureReader {
public:
    static constexpr std::size_t kMaxEntryBytes = 16'384;
    /// So many may come before the first with a generation time.
    static constexpr std::size_t kMaxLeadingEntries = 4096;

    std::optional<CaptureRecord> next() final;

protected:
    explicit LogReader(CaptureStream& stream) : stream_(stream) {}

    /// Nothing at the end of the file.
    virtual std::optional<Bytes> next_entry() = 0;

    CaptureStream& stream_;

private:
    void find_first_stamp();
    bool is_repeat(ByteSpan message);

    std::deque<Bytes> leading_;
    Bytes entry_;
    std::optional<UnixTime> stamp_;
    /// Hashes of earlier messages, direct-mapped.
    std::vector<std::size_t> seen_ = std::vector<std::size_t>(std::size_t{1} << 18);
};

}  // namespace obu
