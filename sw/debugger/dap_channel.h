#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace obu {

inline constexpr std::size_t kMaxDapMessageBytes = std::size_t{4} << 20;

/// Removes the first message from `received` and returns its content, if all of it is there. Throws
/// InputError for what is not the Debug Adapter Protocol's framing.
std::optional<std::string> take_dap_message(std::string& received);

/// The Debug Adapter Protocol's base protocol, over two file descriptors.
class DapChannel {
public:
    DapChannel(int input, int output) : input_(input), output_(output) {}

    /// Nothing once the client has gone, or if no message has come and `wait` is false.
    std::optional<std::string> receive(bool wait);
    void send(std::string_view content);
    bool is_closed() const { return is_closed_; }
    /// The errno of a write that failed although the client had not gone, or 0.
    int write_error() const { return write_error_; }

private:
    int input_;
    int output_;
    std::string received_;
    bool is_closed_ = false;
    int write_error_ = 0;
};

}  // namespace obu
