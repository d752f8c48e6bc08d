#pragma once

#include <functional>
#include <string_view>

#include "sw/debugger/expression.h"

namespace obu {

using StateChange = std::function<void(CoreState&)>;

/// The change that gives a register of `bank`, z, c or scratch[N] the value that the expression has now.
/// Throws InputError.
StateChange parse_assignment(std::string_view target, std::string_view expression, unsigned bank,
                             const MachineView& view, const PicoBlazeParams& processor);

}  // namespace obu
