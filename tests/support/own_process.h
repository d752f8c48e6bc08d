#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <string>

namespace obu::test {

/// SystemC elaborates once, so a test that compares several simulations runs each in a child process.
inline std::string in_own_process(const std::function<std::string()>& simulate) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) {
        return "no pipe";
    }
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        try {
            const std::string text = simulate();
            _exit(write(ends[1], text.data(), text.size()) < 0 ? 1 : 0);
        } catch (...) {
            _exit(1);
        }
    }
    close(ends[1]);
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(ends[0], buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), count);
    }
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0) << "the simulation crashed or hung";
    return text;
}

}  // namespace obu::test
