#include "models/engines/rtl/tools/aliases.h"

#include <fmt/core.h>

namespace obu::rtl {
namespace {

bool has_blank(const std::filesystem::path& path) {
    return path.string().find_first_of(" \t") != std::string::npos;
}

}  // namespace

std::string Aliases::of(const std::filesystem::path& path) {
    if (!has_blank(path)) {
        return path;
    }
    // Through its folder, a file still finds the includes that lie beside it.
    if (!has_blank(path.filename()) && !std::filesystem::is_directory(path)) {
        return of(path.parent_path()) / path.filename();
    }
    const std::string suffix = has_blank(path.extension()) ? "" : path.extension().string();
    const auto [link, is_new] = links_.try_emplace(path, fmt::format("linked-{}-{}", links_.size(), suffix));
    if (is_new) {
        std::filesystem::create_symlink(path, scratch_ / link->second);
    }
    return link->second;
}

std::string Aliases::restored(std::string text) const {
    for (const auto& [path, link] : links_) {
        for (auto at = text.find(link); at != std::string::npos;
             at = text.find(link, at + path.native().size())) {
            text.replace(at, link.size(), path);
        }
    }
    return text;
}

}  // namespace obu::rtl
