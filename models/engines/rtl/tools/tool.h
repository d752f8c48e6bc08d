#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace obu::rtl {

struct ToolRun {
    bool succeeded = false;
    /// Standard output and standard error.
    std::string output;
};

/// Runs a program on the PATH in a scratch folder, with no shell between. Nothing if there is no such
/// program. Throws SimulationError if a signal ends it.
std::optional<ToolRun> run_tool(const std::vector<std::string>& command, const std::filesystem::path& folder);

std::vector<std::string> lines_in(std::string_view text);

/// Tells someone at a terminal what takes so long.
void announce(std::string_view activity);

}  // namespace obu::rtl
