#pragma once

#include <vector>

#include "obusim/assembler.h"

namespace obu {

/// The shipped firmware's source files, and the generated registers.psm.
std::vector<EmbeddedFile> firmware_files();

/// Assembles the shipped firmware. It needs no AssemblerOptions::built_in.
Program builtin_firmware(const AssemblerOptions& options = {});

}  // namespace obu
