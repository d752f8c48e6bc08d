#include "platform/validation/child_process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "obusim/errors.h"

namespace obu {
namespace {

[[noreturn]] void answer_and_exit(const std::function<std::string()>& work, int pipe) {
    std::string text;
    bool succeeded = false;
    try {
        text = work();
        succeeded = true;
    } catch (const std::exception& error) {
        text = error.what();
    }
    const bool sent = write(pipe, text.data(), text.size()) == static_cast<ssize_t>(text.size());
    // The parent's buffers and destructors are not ours to run.
    _exit(succeeded && sent ? 0 : 1);
}

}  // namespace

ChildProcess::ChildProcess(const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    id_ = pipe(ends.data()) == 0 ? fork() : -1;
    if (id_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a simulation");
    }
    if (id_ == 0) {
        close(ends[0]);
        answer_and_exit(work, ends[1]);
    }
    close(ends[1]);
    pipe_ = ends[0];
}

ChildProcess::~ChildProcess() {
    if (id_ != 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(pipe_);
}

std::string ChildProcess::answer() {
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(pipe_, buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), count);
    }
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    if (status != 0) {
        throw SimulationError(text.empty() ? "a simulation ended without an answer" : text);
    }
    return text;
}

}  // namespace obu
