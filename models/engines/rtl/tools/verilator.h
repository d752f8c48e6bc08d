#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/engines/rtl/description/sources.h"

namespace obu::rtl {

// Each throws InputError, with Verilator's errors by file and line.

/// The core with its harness as a shared library, from the cache or else built now.
std::filesystem::path build_library(const Design& design, const Sources& sources);

/// The whole design as one text, as a synthesis tool should see it.
std::string preprocess(const Design& design, const Sources& sources, const std::filesystem::path& scratch);

/// Throws unless the files are still as they were found, so that nothing is kept under a wrong digest.
void expect_unchanged(const Design& design, const Sources& sources);

}  // namespace obu::rtl
