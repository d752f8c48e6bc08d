#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "obusim/curve.h"

namespace obu {

/// A T for each curve, built at first use, since most runs meet one curve. Safe on any thread.
template <typename T>
class PerCurve {
public:
    /// The arguments go to T's constructor, after the curve.
    template <typename... Arguments>
    const T& get(CurveId id, const Arguments&... arguments) const {
        Slot& slot = slots_[static_cast<std::size_t>(id)];
        std::call_once(slot.once, [&] { slot.value.emplace(curve_of(id), arguments...); });
        return *slot.value;
    }

private:
    struct Slot {
        std::once_flag once;
        std::optional<T> value;
    };

    mutable std::array<Slot, kCurveNames.size()> slots_;
};

}  // namespace obu
