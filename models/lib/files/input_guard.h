#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace obu {

/// Knows the files that a command reads under any of their names: relative, through links, or hard-linked.
class InputGuard {
public:
    explicit InputGuard(const std::vector<std::string>& inputs);

    bool is_input(const std::filesystem::path& path) const;
    /// The path itself, or any file below it.
    bool holds_input(const std::filesystem::path& path) const;

private:
    /// Device and inode.
    std::set<std::pair<std::uint64_t, std::uint64_t>> files_;
};

}  // namespace obu
