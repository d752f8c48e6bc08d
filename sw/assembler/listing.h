#pragma once

#include <string>

#include "obusim/program.h"

namespace obu {

/// Each source file in turn, with the address and word beside each line. A bare image is disassembled.
std::string listing(const Program& program);

/// A line for each label, constant and register name: kind, value and name.
std::string symbol_table(const Program& program);

}  // namespace obu
