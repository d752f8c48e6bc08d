#include "platform/config/file_uri.h"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "obusim/bytes.h"

namespace obu {
namespace {

constexpr std::string_view kFileScheme = "file://";

bool survives_json(const std::string& text) {
    using Handler = nlohmann::json::error_handler_t;
    const nlohmann::json value = text;
    return value.dump(-1, ' ', false, Handler::replace) == value.dump(-1, ' ', false, Handler::ignore);
}

}  // namespace

std::string spelled_path(const std::string& path) {
    if (survives_json(path)) {
        return path;
    }
    std::string uri(kFileScheme);
    for (const unsigned char byte : path) {
        const auto letter = static_cast<char>(byte);
        const bool is_plain =
            std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos;
        uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

std::optional<std::string> path_of_uri(std::string_view text) {
    if (text.substr(0, kFileScheme.size() + 1) != fmt::format("{}/", kFileScheme)) {
        return std::nullopt;
    }
    std::string path;
    for (std::size_t at = kFileScheme.size(); at < text.size(); ++at) {
        const auto escaped = text[at] == '%' ? from_hex(text.substr(at + 1, 2)) : std::nullopt;
        // No path holds a zero byte.
        if (escaped && escaped->size() == 1 && escaped->front() != 0) {
            path += static_cast<char>(escaped->front());
            at += 2;
        } else {
            path += text[at];
        }
    }
    return path;
}

}  // namespace obu
