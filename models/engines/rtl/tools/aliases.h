#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace obu::rtl {

/// Verilator cuts a file's name at its first blank when it reports a line, and Yosys then fails on it. So
/// they get to see such files and folders through links with plain names.
class Aliases {
public:
    /// The links are made in `scratch`, where the tools must run.
    explicit Aliases(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

    std::string of(const std::filesystem::path& path);
    /// A tool's output, with the user's own paths in it.
    std::string restored(std::string text) const;

private:
    std::filesystem::path scratch_;
    std::map<std::filesystem::path, std::string> links_;
};

}  // namespace obu::rtl
