#include "platform/traffic/media/airtime.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace obu {
namespace {

constexpr std::size_t kPreambleUs = 40;
/// QoS data header and checksum.
constexpr std::size_t kFramingBytes = 26 + 4;

}  // namespace

SimTime plain_airtime(std::size_t payload_bytes, double data_rate_mbps) {
    const auto bits = static_cast<double>(8 * (payload_bytes + kFramingBytes));
    return from_seconds((kPreambleUs + bits / data_rate_mbps) / 1e6);
}

std::chrono::microseconds payload_airtime(std::size_t payload_bytes, double data_rate_mbps) {
    constexpr std::size_t kSymbolUs = 8;
    constexpr std::size_t kServiceAndTailBits = 22;
    const auto bits_per_symbol = static_cast<std::size_t>(data_rate_mbps * kSymbolUs);
    const std::size_t bits = kServiceAndTailBits + 8 * (payload_bytes + kFramingBytes);
    return std::chrono::microseconds(kPreambleUs +
                                     kSymbolUs * ((bits + bits_per_symbol - 1) / bits_per_symbol));
}

std::chrono::microseconds airtime(std::size_t message_bytes, double data_rate_mbps) {
    return payload_airtime(message_bytes + kHeaderBytes, data_rate_mbps);
}

PartKey data_rate_key() {
    PartKey key{number_key("channel.data_rate_mbps", 6, 3, 27, "Mbit/s", "3, 4.5, 6, 9, 12, 18, 24 or 27.")};
    key.objection = [](const KeyValue& value) {
        constexpr std::array<double, 8> kRates{3, 4.5, 6, 9, 12, 18, 24, 27};
        const double rate = std::get<double>(value);
        return std::count(kRates.begin(), kRates.end(), rate) > 0
                   ? ""
                   : fmt::format(
                         "channel.data_rate_mbps is {}, but 802.11p has 3, 4.5, 6, 9, 12, 18, 24 and 27",
                         rate);
    };
    return key;
}

}  // namespace obu
