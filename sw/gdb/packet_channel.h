#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace obu {

inline constexpr std::size_t kMaxGdbPacketBytes = 0x4000;

/// The framing of GDB's remote protocol, over descriptors that the caller owns. A failed read or write counts
/// as the client's leaving.
class PacketChannel {
public:
    PacketChannel(int input, int output) : input_(input), output_(output) {}

    /// Waits for the next packet. Nothing once the client has gone.
    std::optional<std::string> receive();
    void send(std::string_view packet);
    void stop_acknowledging() { acknowledges_ = false; }
    /// While the program runs: whether the client wants it to halt. Does not wait.
    bool wants_halt();
    bool is_closed() const { return is_closed_; }

private:
    std::optional<char> next_byte();
    void write_all(std::string_view bytes);

    int input_;
    int output_;
    std::string buffer_;
    std::size_t position_ = 0;
    std::string last_sent_;
    bool acknowledges_ = true;
    bool is_closed_ = false;
};

/// Waits for one client on the loopback address, and returns its descriptor. `listening` gets the port, which
/// the system chooses if it is 0. Throws InputError.
int accept_local_client(std::uint16_t port, const std::function<void(std::uint16_t)>& listening);

}  // namespace obu
