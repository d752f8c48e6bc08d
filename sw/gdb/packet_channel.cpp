#include "sw/gdb/packet_channel.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <numeric>
#include <system_error>

#include "obusim/errors.h"
#include "sw/debugger/numbers.h"

namespace obu {
namespace {

constexpr char kHaltRequest = '\x03';

unsigned packet_checksum(std::string_view packet) {
    return std::accumulate(packet.begin(), packet.end(), 0U) % 256;
}

}  // namespace

std::optional<char> PacketChannel::next_byte() {
    while (position_ == buffer_.size() && !is_closed_) {
        buffer_.resize(kMaxGdbPacketBytes);
        const ssize_t count = read(input_, buffer_.data(), buffer_.size());
        is_closed_ = count == 0 || (count < 0 && errno != EINTR);
        buffer_.resize(count > 0 ? count : 0);
        position_ = 0;
    }
    return is_closed_ ? std::nullopt : std::optional(buffer_[position_++]);
}

void PacketChannel::write_all(std::string_view bytes) {
    while (!bytes.empty() && !is_closed_) {
        const ssize_t count = write(output_, bytes.data(), bytes.size());
        is_closed_ = count < 0 && errno != EINTR;
        bytes.remove_prefix(count > 0 ? count : 0);
    }
}

std::optional<std::string> PacketChannel::receive() {
    while (auto byte = next_byte()) {
        if (byte == '-') {
            write_all(last_sent_);
        }
        if (byte != '$') {
            continue;
        }
        std::string packet;
        while ((byte = next_byte()) && byte != '#' && packet.size() <= kMaxGdbPacketBytes) {
            packet += *byte;
        }
        const std::string sum{next_byte().value_or(' '), next_byte().value_or(' ')};
        const bool is_whole = byte == '#' && parse_whole(sum, 16) == packet_checksum(packet);
        if (acknowledges_) {
            write_all(is_whole ? "+" : "-");
        }
        if (is_whole) {
            return packet;
        }
    }
    return std::nullopt;
}

void PacketChannel::send(std::string_view packet) {
    last_sent_ = fmt::format("${}#{:02x}", packet, packet_checksum(packet));
    write_all(last_sent_);
}

bool PacketChannel::wants_halt() {
    pollfd waiting{input_, POLLIN, 0};
    while (!is_closed_ && (position_ < buffer_.size() || poll(&waiting, 1, 0) > 0)) {
        const auto byte = next_byte();
        if (byte == '$') {
            // A packet that came early is served at the next halt.
            --position_;
            return false;
        }
        if (byte == kHaltRequest) {
            return true;
        }
    }
    return false;
}

int accept_local_client(std::uint16_t port, const std::function<void(std::uint16_t)>& listening) {
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int yes = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* const any_address = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    int client = -1;
    if (bind(listener, any_address, size) == 0 && listen(listener, 1) == 0 &&
        getsockname(listener, any_address, &size) == 0) {
        listening(ntohs(address.sin_port));
        client = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
    }
    const std::error_code error(errno, std::generic_category());
    close(listener);
    if (client < 0) {
        throw InputError(fmt::format("--gdb {}: {}; give another port, or 0 for any", port, error.message()));
    }
    // Each packet waits for an answer, so none should be held back.
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    return client;
}

}  // namespace obu
