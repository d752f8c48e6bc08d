#include "models/lib/files/input_guard.h"

#include <sys/stat.h>

namespace obu {

InputGuard::InputGuard(const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        if (struct stat status{}; stat(input.c_str(), &status) == 0) {
            files_.emplace(status.st_dev, status.st_ino);
        }
    }
}

bool InputGuard::is_input(const std::filesystem::path& path) const {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && files_.count({status.st_dev, status.st_ino}) > 0;
}

bool InputGuard::holds_input(const std::filesystem::path& path) const {
    std::error_code error;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path, error)) {
        if (is_input(entry.path())) {
            return true;
        }
    }
    return is_input(path);
}

}  // namespace obu
