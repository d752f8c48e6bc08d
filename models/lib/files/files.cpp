#include "models/lib/files/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "obusim/errors.h"

namespace obu {

std::string read_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string content;
    std::array<char, 4096> block{};
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
        content.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (content.size() > kMaxWholeFileBytes) {
            throw InputError(fmt::format("{}: larger than the limit of {} MB; is it the right file?",
                                         path.string(), kMaxWholeFileBytes >> 20));
        }
    }
    if (!file.eof()) {
        throw InputError(fmt::format("{}: cannot read: {}", path.string(), std::strerror(errno)));
    }
    return content;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
    namespace fs = std::filesystem;
    // Renaming would replace a device or a link in place of writing to it.
    std::error_code error;
    const auto status = fs::symlink_status(path, error);
    const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
    const fs::path draft = in_place ? path : fs::path(fmt::format("{}.{}.part", path.string(), getpid()));

    std::ofstream file(draft, std::ios::binary);
    file << content;
    file.close();
    error.assign(file ? 0 : errno, std::generic_category());
    if (!error && !in_place) {
        fs::rename(draft, path, error);
    }
    if (error) {
        const auto message = fmt::format("{}: cannot write: {}", path.string(), error.message());
        if (!in_place) {
            fs::remove(draft, error);
        }
        throw InputError(message);
    }
}

}  // namespace obu
