#pragma once

#include <string>

#include "platform/results/summary/summary.h"

namespace obu {

/// A paragraph for each thing that went wrong in the run, with what to do about it.
std::string findings_text(const Summary& summary);

}  // namespace obu
