#include "obu_link.h"

#include <fcntl.h>
#include <ns3/simulator.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

using nlohmann::json;

namespace {

void write_line(std::FILE* file, const json& object) {
    std::fputs((object.dump() + "\n").c_str(), file);
}

std::string hex_of(const std::vector<std::uint8_t>& bytes) {
    std::string hex;
    for (const std::uint8_t byte : bytes) {
        hex += "0123456789abcdef"[byte >> 4];
        hex += "0123456789abcdef"[byte & 15];
    }
    return hex;
}

}  // namespace

ObuLink::ObuLink(std::vector<std::string> command, double epoch_s, ns3::Time step) : step_(std::move(step)) {
    // A server that has ended then shows as the end of its answers.
    std::signal(SIGPIPE, SIG_IGN);
    std::array<int, 2> to_server{};
    std::array<int, 2> from_server{};
    if (pipe2(to_server.data(), O_CLOEXEC) != 0 || pipe2(from_server.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) {
        arguments[i] = command[i].data();
    }
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, to_server[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, from_server[1], STDOUT_FILENO);
    const int error = posix_spawnp(&server_, arguments[0], &streams, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    close(to_server[0]);
    close(from_server[1]);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
    }
    requests_ = fdopen(to_server[1], "w");
    answers_ = fdopen(from_server[0], "r");
    write_line(requests_, {{"epoch_s", epoch_s}});
}

ObuLink::~ObuLink() {
    std::fclose(requests_);
    std::fclose(answers_);
    waitpid(server_, nullptr, 0);
}

void ObuLink::receive(std::uint32_t node, const std::vector<std::uint8_t>& frame, Release release) {
    held_.emplace(++last_id_, std::move(release));
    write_line(requests_, {{"obu", "node" + std::to_string(node)},
                           {"id", last_id_},
                           {"time_ns", ns3::Simulator::Now().GetNanoSeconds()},
                           {"frame", hex_of(frame)}});
    if (!is_advance_due_) {
        is_advance_due_ = true;
        ns3::Simulator::Schedule(step_, &ObuLink::advance, this);
    }
}

void ObuLink::advance() {
    write_line(requests_, {{"advance_ns", ns3::Simulator::Now().GetNanoSeconds()}});
    std::fflush(requests_);
    for (json answer; !(answer = json::parse(read_line())).contains("time_ns");) {
        if (answer.contains("error")) {
            throw std::runtime_error("obusim serve: " + answer.at("error").get<std::string>());
        }
        const Release release = std::move(held_.extract(answer.at("id").get<std::uint64_t>()).mapped());
        release(answer.at("outcome").get<std::string>(),
                ns3::NanoSeconds(answer.at("done_ns").get<std::int64_t>()));
    }
    is_advance_due_ = !held_.empty();
    if (is_advance_due_) {
        ns3::Simulator::Schedule(step_, &ObuLink::advance, this);
    }
}

std::string ObuLink::read_line() {
    std::string line;
    for (int byte = 0; (byte = std::getc(answers_)) != '\n'; line += static_cast<char>(byte)) {
        if (byte == EOF) {
            throw std::runtime_error("obusim serve has ended");
        }
    }
    return line;
}
