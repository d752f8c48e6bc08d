#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "models/lib/crypto/multiples_table.h"
#include "obusim/ec_job.h"

namespace obu {

/// Verifies faster under a public key that comes again and again, by a table of its multiples. compute()
/// always gives what the inner backend would. That must do real arithmetic.
class RecurringKeyBackend final : public EcBackend {
public:
    /// By then, plain verifications have cost about as much more as a table does.
    static constexpr unsigned kUsesBeforeTable = 16;

    /// Keeps at most `capacity` tables, of 88 kB each. A key is forgotten once the others have had
    /// about 16 turns each without it, or eight times `capacity` together. `inner` must outlive it.
    RecurringKeyBackend(const EcBackend& inner, std::size_t capacity) : inner_(inner), capacity_(capacity) {}

    EcResult compute(const EcJob& job) const override;

private:
    using Table = std::shared_ptr<const MultiplesTable>;

    struct Key {
        CurveId curve{};
        Point point;
        unsigned uses = 0;
        bool is_recent = true;
        /// A thread has begun on the table.
        bool has_place = false;
        Table table;
    };

    /// Null until the key has earned one.
    Table table_of(CurveId curve, const Point& point) const;
    void forget_idle_keys() const;

    const EcBackend& inner_;
    std::size_t capacity_;
    mutable std::mutex mutex_;
    /// By the low bits of x. Of two keys that share them, the later goes without.
    mutable std::unordered_map<std::uint64_t, Key> keys_;
    mutable std::size_t tables_ = 0;
    /// Since keys were last forgotten.
    mutable std::uint64_t verifications_ = 0;
    mutable std::array<std::once_flag, kCurveNames.size()> has_generator_;
    mutable std::array<Table, kCurveNames.size()> generators_;
};

}  // namespace obu
