#include "sw/debugger/dap_channel.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "sw/debugger/numbers.h"

namespace obu {

std::optional<std::string> take_dap_message(std::string& received) {
    constexpr std::size_t kMaxHeaderBytes = 1024;
    constexpr std::string_view kField = "content-length:";
    constexpr std::string_view kHeaderEnd = "\r\n\r\n";
    const auto header_bytes = received.find(kHeaderEnd);
    if (header_bytes == std::string::npos && received.size() < kMaxHeaderBytes + kHeaderEnd.size()) {
        return std::nullopt;
    }
    const std::string header =
        header_bytes > kMaxHeaderBytes ? "" : to_lower(received.substr(0, header_bytes));
    const auto field = header.find(kField);
    const auto value =
        field == std::string::npos ? "" : std::string_view(header).substr(field + kField.size());
    const auto length = parse_whole(trim(value.substr(0, value.find('\r'))));
    if (!length || *length > kMaxDapMessageBytes) {
        throw InputError(fmt::format(
            "standard input: a Debug Adapter Protocol message needs a Content-Length of at most {}",
            kMaxDapMessageBytes));
    }
    const std::size_t start = header_bytes + kHeaderEnd.size();
    if (received.size() < start + *length) {
        return std::nullopt;
    }
    std::string content = received.substr(start, *length);
    received.erase(0, start + *length);
    return content;
}

std::optional<std::string> DapChannel::receive(bool wait) {
    while (!is_closed_) {
        if (auto content = take_dap_message(received_)) {
            return content;
        }
        pollfd source{input_, POLLIN, 0};
        if (poll(&source, 1, wait ? -1 : 0) <= 0 && !wait) {
            break;
        }
        std::array<char, 4096> buffer{};
        const ssize_t count = read(input_, buffer.data(), buffer.size());
        if (count > 0) {
            received_.append(buffer.data(), count);
        } else {
            is_closed_ = count == 0 || errno != EINTR;
        }
    }
    return std::nullopt;
}

void DapChannel::send(std::string_view content) {
    const std::string message = fmt::format("Content-Length: {}\r\n\r\n{}", content.size(), content);
    for (std::string_view rest = message; !rest.empty() && !is_closed_;) {
        const ssize_t count = write(output_, rest.data(), rest.size());
        if (count >= 0) {
            rest.remove_prefix(count);
        } else {
            is_closed_ = errno != EINTR;
            write_error_ = is_closed_ && errno != EPIPE && errno != ECONNRESET ? errno : 0;
        }
    }
}

}  // namespace obu
