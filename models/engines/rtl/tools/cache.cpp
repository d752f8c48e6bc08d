#include "models/engines/rtl/tools/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "obusim/errors.h"

namespace obu::rtl {
namespace {

[[noreturn]] void refuse_folder(const std::filesystem::path& folder, const std::string& cause) {
    throw InputError(fmt::format("{}: cannot keep builds there: {}; set OBUSIM_CACHE to a folder of your own",
                                 folder.string(), cause));
}

/// The lock of one entry, and a folder in which to make it.
class Workplace {
public:
    explicit Workplace(const std::filesystem::path& entry)
        : lock_(open((entry.string() + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)),
          scratch_(entry.string() + ".XXXXXX") {
        // Where a file system has no locks, the work is only done twice.
        flock(lock_, LOCK_EX);
        if (lock_ < 0 || mkdtemp(scratch_.data()) == nullptr) {
            const std::string cause = std::strerror(errno);
            close(lock_);
            refuse_folder(entry.parent_path(), cause);
        }
    }

    ~Workplace() {
        std::error_code ignored;
        std::filesystem::remove_all(scratch_, ignored);
        close(lock_);
    }

    Workplace(const Workplace&) = delete;
    Workplace& operator=(const Workplace&) = delete;

    std::filesystem::path scratch() const { return scratch_; }

private:
    int lock_;
    std::string scratch_;
};

}  // namespace

std::filesystem::path cache_folder() {
    for (const auto& [variable, below] : {std::pair{"OBUSIM_CACHE", "rtl"},
                                          {"XDG_CACHE_HOME", "obusim/rtl"},
                                          {"HOME", ".cache/obusim/rtl"}}) {
        if (const char* root = std::getenv(variable); root != nullptr && *root != '\0') {
            auto folder = std::filesystem::absolute(root) / below;
            std::error_code error;
            std::filesystem::create_directories(folder, error);
            if (error) {
                refuse_folder(folder, error.message());
            }
            return folder;
        }
    }
    refuse_folder("~/.cache", "HOME is not set");
}

std::filesystem::path cached(const std::string& name,
                             const std::function<void(const std::filesystem::path& scratch)>& make) {
    std::filesystem::path entry = cache_folder() / name;
    if (!std::filesystem::exists(entry)) {
        const Workplace place(entry);
        if (!std::filesystem::exists(entry)) {
            make(place.scratch());
            std::filesystem::rename(place.scratch() / "made", entry);
        }
    }
    return entry;
}

}  // namespace obu::rtl
