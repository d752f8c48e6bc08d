#include "platform/traffic/inputs/sumo/parquet_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {
namespace {

constexpr const char* kExploreProgram = "obusim-explore";

/// pip puts it beside this program, and the checkout's scripts in .venv beside build. Otherwise PATH decides.
std::filesystem::path find_explore_program() {
    std::error_code unknown;
    const auto own_folder = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
    const auto checkout = own_folder.parent_path();
    auto beside = own_folder / kExploreProgram;
    const auto in_checkout = checkout / ".venv/bin" / kExploreProgram;
    if (unknown) {
        return kExploreProgram;
    }
    if (access(beside.c_str(), X_OK) == 0) {
        return beside;
    }
    const bool is_built_here = std::filesystem::exists(own_folder / "CMakeCache.txt", unknown);
    return is_built_here && access(in_checkout.c_str(), X_OK) == 0 ? in_checkout : kExploreProgram;
}

}  // namespace

ParquetFile::ParquetFile(const std::filesystem::path& path)
    : name_(path.string()), program_(find_explore_program()), complaints_(std::tmpfile(), std::fclose) {
    std::array<int, 2> pipe_ends{};
    if (!complaints_ || pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
        throw InputError(fmt::format("{}: cannot start the Parquet reader: {}", name_, std::strerror(errno)));
    }
    std::array<std::string, 3> words{program_.string(), "csv", std::filesystem::absolute(path).string()};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, pipe_ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, fileno(complaints_.get()), STDERR_FILENO);
    const int error = posix_spawnp(&reader_, arguments[0], &streams, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    close(pipe_ends[1]);
    if (error != 0) {
        close(pipe_ends[0]);
        throw InputError(fmt::format(
            "{}: Parquet is read by obusim's Python package, but {} cannot be started: {}; run "
            "\"scripts/setup "
            "report\" in the checkout, or \"pip install\" the checkout and put obusim-explore on PATH",
            name_, program_.string(), std::strerror(error)));
    }
    rows_ = pipe_ends[0];
}

ParquetFile::~ParquetFile() {
    close(rows_);
    if (reader_ != 0) {
        kill(reader_, SIGKILL);
        wait_for_reader();
    }
}

int ParquetFile::wait_for_reader() {
    int status = -1;
    while (waitpid(reader_, &status, 0) < 0 && errno == EINTR) {
    }
    reader_ = 0;
    return status;
}

std::string ParquetFile::last_complaint() const {
    constexpr long kMostBytes = 1000;
    std::FILE* file = complaints_.get();
    std::string text(kMostBytes, 0);
    const bool is_placed = std::fseek(file, -kMostBytes, SEEK_END) == 0 || std::fseek(file, 0, SEEK_SET) == 0;
    text.resize(is_placed ? std::fread(text.data(), 1, text.size(), file) : 0);
    const std::string_view lines = trim(text);
    std::string line(lines.substr(lines.rfind('\n') + 1));
    std::replace_if(line.begin(), line.end(), is_control, '?');
    return line;
}

ParquetFile::int_type ParquetFile::underflow() {
    ssize_t count = 0;
    do {
        count = read(rows_, block_.data(), block_.size());
    } while (count < 0 && errno == EINTR);
    if (count > 0) {
        setg(block_.data(), block_.data(), block_.data() + count);
        return traits_type::to_int_type(block_[0]);
    }
    if (count < 0) {
        throw InputError(fmt::format("{}: cannot read: {}", name_, std::strerror(errno)));
    }
    if (reader_ != 0 && wait_for_reader() != 0) {
        const std::string cause = last_complaint();
        // What the package itself finds, it says with the file's name.
        if (cause.rfind('/', 0) == 0) {
            throw InputError(cause);
        }
        throw InputError(fmt::format(
            "{}: {} did not read this Parquet file to its end{}{}; is it of this release of obusim?", name_,
            program_.string(), cause.empty() ? "" : ": ", cause));
    }
    return traits_type::eof();
}

}  // namespace obu
