#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>

namespace obu {

/// The most hits that any replacement policy could reach on the same lookups, even one that knows the future
/// and may decline to store a certificate.
///
/// A hit needs an entry from the certificate's last use until now, so this is interval scheduling on as many
/// machines as there are entries. Taking the intervals as they end, each on the entry that became free last,
/// is optimal and needs no look ahead.
class BeladyBound {
public:
    explicit BeladyBound(std::size_t entries) : unused_entries_(entries) {}

    /// The certificate passed its check: from now on a cache could hold it.
    void admit(std::uint64_t certificate) { last_use_[certificate] = ++clock_; }
    /// No entry is spent on a lookup that is not measured.
    void look_up(std::uint64_t certificate, bool is_measured);
    std::uint64_t hits() const { return hits_; }

private:
    std::size_t unused_entries_;
    std::set<std::uint64_t> free_since_;
    std::unordered_map<std::uint64_t, std::uint64_t> last_use_;
    std::uint64_t clock_ = 0;
    std::uint64_t hits_ = 0;
};

}  // namespace obu
