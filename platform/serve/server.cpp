#include "platform/serve/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <utility>

#include "models/lib/base/text.h"
#include "models/lib/wire/link.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/capture/capture_source.h"
#include "platform/traffic/inputs/capture/capture_time.h"

namespace obu {
namespace {

using nlohmann::json;

/// The first second of 2106, as far as a capture's stamps go.
constexpr double kLatestEpochS = 4'291'747'200;

std::string text_of(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::int64_t whole_nanoseconds(SimTime time) {
    return time / std::chrono::nanoseconds(1);
}

void allow_only(const json& request, std::initializer_list<const char*> keys) {
    for (const auto& item : request.items()) {
        if (std::find(keys.begin(), keys.end(), item.key()) == keys.end()) {
            const auto nearest = nearest_name(item.key(), {keys.begin(), keys.end()});
            throw InputError(fmt::format("a line with \"{}\" takes no key {}{}", *keys.begin(),
                                         shown(item.key()),
                                         nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : ""));
        }
    }
}

const json& field(const json& request, const char* key) {
    const auto found = request.find(key);
    if (found == request.end()) {
        throw InputError(fmt::format("the line lacks \"{}\"", key));
    }
    return *found;
}

double number_in(const json& request, const char* key, double least, double most) {
    const json& value = field(request, key);
    if (!value.is_number() || value.get<double>() < least || value.get<double>() > most) {
        throw InputError(fmt::format("\"{}\" must be a number from {:.0f} to {:.0f}", key, least, most));
    }
    return value.get<double>();
}

SimTime time_in(const json& request, const char* key) {
    const double nanoseconds = number_in(request, key, 0, kMaxDurationSeconds * 1e9);
    if (nanoseconds != std::floor(nanoseconds)) {
        throw InputError(fmt::format("\"{}\" must be a whole number", key));
    }
    return std::chrono::nanoseconds(static_cast<std::int64_t>(nanoseconds));
}

Time64 epoch_in(const json& request) {
    const double seconds = number_in(request, "epoch_s", 0, kLatestEpochS);
    return to_time64(std::chrono::microseconds(std::llround(seconds * 1e6)));
}

bool is_name(const json& value) {
    return value.is_string() && !value.get_ref<const std::string&>().empty() &&
           value.get_ref<const std::string&>().size() <= Server::kMaxNameBytes;
}

bool is_label(const json& value) {
    return value.is_number_integer() || is_name(value);
}

const std::string& name_in(const json& request, const char* key) {
    const json& value = field(request, key);
    if (!is_name(value)) {
        throw InputError(fmt::format("\"{}\" must be text of 1 to {} bytes", key, Server::kMaxNameBytes));
    }
    return value.get_ref<const std::string&>();
}

std::optional<GeoPosition> position_in(const json& request) {
    if (!request.contains("latitude_deg") && !request.contains("longitude_deg")) {
        return std::nullopt;
    }
    const auto on_air = [&](const char* key, double most) {
        return static_cast<std::int32_t>(std::lround(number_in(request, key, -most, most) * 1e7));
    };
    return GeoPosition{on_air("latitude_deg", 90), on_air("longitude_deg", 180)};
}

Frame frame_in(const json& request, std::uint64_t number) {
    const json& hex = field(request, "frame");
    const auto bytes = hex.is_string() ? from_hex(hex.get_ref<const std::string&>()) : std::nullopt;
    if (!bytes) {
        throw InputError("\"frame\" must be text of two hex digits a byte");
    }
    const auto packet = find_v2x_packet(LinkType::Ethernet, *bytes, true);
    if (!packet) {
        throw InputError(
            fmt::format("a frame {} holds no V2X packet; give an Ethernet frame of GeoNetworking or WSMP",
                        describe_other_traffic(LinkType::Ethernet, *bytes, true)));
    }
    return received_frame(number, *packet);
}

json parse_request(std::string_view line) {
    if (line.size() > Server::kMaxLineBytes) {
        throw InputError(fmt::format("the line is longer than the limit of {} bytes", Server::kMaxLineBytes));
    }
    // The parser would take a zero byte for the end.
    json request = line.find('\0') == std::string_view::npos ? json::parse(line, nullptr, false) : json();
    if (!request.is_object()) {
        throw InputError("the line is not one JSON object");
    }
    return request;
}

}  // namespace

void Server::answer(std::string_view line) {
    ++line_;
    if (line.size() <= kMaxLineBytes && trim(without_bom(line)).empty()) {
        return;
    }
    json request;
    try {
        request = parse_request(line);
        carry_out(request);
    } catch (const InputError& error) {
        complain(error.what(), request);
    } catch (const SimulationError& error) {
        complain(error.what(), request);
        throw;
    }
    if (!answers_.empty()) {
        write_(std::exchange(answers_, {}));
    }
}

void Server::carry_out(const json& request) {
    if (request.contains("advance_ns")) {
        allow_only(request, {"advance_ns"});
        advance(time_in(request, "advance_ns"));
    } else if (request.contains("epoch_s")) {
        allow_only(request, {"epoch_s"});
        fleet_.set_epoch(epoch_in(request));
    } else if (request.contains("remove")) {
        allow_only(request, {"remove"});
        fleet_.remove(name_in(request, "remove"));
    } else if (request.contains("frame")) {
        allow_only(request, {"frame", "obu", "id", "time_ns", "latitude_deg", "longitude_deg"});
        take_frame(request);
    } else {
        throw InputError(R"(the line has none of "frame", "advance_ns", "epoch_s" and "remove")");
    }
}

void Server::take_frame(const json& request) {
    const std::string& obu = name_in(request, "obu");
    const json& id = field(request, "id");
    if (!is_label(id)) {
        throw InputError(
            fmt::format("\"id\" must be a whole number, or text of 1 to {} bytes", kMaxNameBytes));
    }
    const SimTime time = time_in(request, "time_ns");
    const auto position = position_in(request);
    fleet_.add(obu, time, frame_in(request, line_), position);
    labels_.emplace(line_, fmt::format(R"("obu": {}, "id": {})", text_of(request.at("obu")), text_of(id)));
}

void Server::advance(SimTime time) {
    for (const Decision& decision : fleet_.advance(time)) {
        answers_ += fmt::format("{{{}, \"outcome\": \"{}\", \"done_ns\": {}}}\n",
                                labels_.extract(decision.frame).mapped(), name_of(decision.outcome),
                                whole_nanoseconds(decision.done));
    }
    answers_ += fmt::format("{{\"time_ns\": {}}}\n", whole_nanoseconds(time));
}

void Server::complain(std::string_view cause, const json& request) {
    std::string text = fmt::format(R"({{"error": {}, "line": {})", text_of(cause), line_);
    // The client may be holding the packet until it hears of it.
    for (const char* key : {"obu", "id"}) {
        if (request.contains(key) && is_label(request.at(key))) {
            text += fmt::format(R"(, "{}": {})", key, text_of(request.at(key)));
        }
    }
    write_(text + "}\n");
}

}  // namespace obu
