#pragma once

#include <string>
#include <vector>

#include "sw/debugger/profile.h"

namespace obu {

/// For people: the time awake, interrupt latency, and cycles by routine, by label and for the hottest lines.
std::string profile_text(const FirmwareProfile& profile, const CodeView& code, double clock_mhz,
                         SimTime duration);

/// A row for each instruction of the program.
std::string profile_csv(const FirmwareProfile& profile, const CodeView& code);

/// Lines, routines and branches, as lcov's tracefile. `paths` has one for each of the program's files; an
/// empty one leaves that file out.
std::string lcov_tracefile(const FirmwareProfile& profile, const CodeView& code,
                           const std::vector<std::string>& paths);

}  // namespace obu
