#pragma once

#include <string>

#include "platform/results/summary/summary.h"

namespace obu {

/// The figures that matter, then in plain words what stands out.
std::string summary_text(const Summary& summary);

}  // namespace obu
