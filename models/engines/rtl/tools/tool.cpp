#include "models/engines/rtl/tools/tool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "models/lib/files/files.h"
#include "obusim/errors.h"

namespace obu::rtl {

std::optional<ToolRun> run_tool(const std::vector<std::string>& command,
                                const std::filesystem::path& folder) {
    std::vector<std::string> words = command;
    std::vector<char*> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(),
                   [](std::string& word) { return word.data(); });
    const std::filesystem::path log = folder / "output.txt";

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) {
        return std::nullopt;
    }
    if (error != 0) {
        throw InputError(fmt::format("cannot start {}: {}", command[0], std::strerror(error)));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        throw SimulationError(
            fmt::format("{} was ended by a signal: {}", command[0], strsignal(WTERMSIG(status))));
    }
    return ToolRun{WEXITSTATUS(status) == 0, read_file(log)};
}

std::vector<std::string> lines_in(std::string_view text) {
    std::vector<std::string> lines;
    for (std::size_t start = 0; start < text.size();) {
        const auto end = std::min(text.find('\n', start), text.size());
        lines.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return lines;
}

void announce(std::string_view activity) {
    if (isatty(STDERR_FILENO) != 0) {
        fmt::print(stderr, "{}; the result is kept for next time\n", activity);
    }
}

}  // namespace obu::rtl
