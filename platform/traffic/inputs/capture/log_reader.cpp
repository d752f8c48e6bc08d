#include "platform/traffic/inputs/capture/log_reader.h"

#include <fmt/core.h>

#include <functional>
#include <limits>
#include <string_view>
#include <utility>

#include "models/lib/wire/link.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/capture/capture_contents.h"

namespace obu {
namespace {

std::optional<UnixTime> generation_stamp(const V2xPacket& packet) {
    // As far as a capture's stamps reach.
    constexpr Time64 kLatest = to_time64(std::chrono::seconds(std::numeric_limits<std::uint32_t>::max()));
    const SecuredMessage message = parse_secured_message(packet.message);
    const auto& time = message.signed_data.generation_time;
    const bool is_read = packet.has_envelope && message.kind != SecuredMessage::Kind::Malformed;
    return is_read && time && *time <= kLatest ? std::optional(to_unix_time(*time)) : std::nullopt;
}

}  // namespace

std::optional<CaptureRecord> LogReader::next() {
    if (!stamp_) {
        find_first_stamp();
    }
    if (!leading_.empty()) {
        entry_ = std::move(leading_.front());
        leading_.pop_front();
    } else if (auto entry = next_entry()) {
        entry_ = std::move(*entry);
    } else {
        return std::nullopt;
    }
    const V2xPacket packet = read_logged_packet(entry_);
    const auto generated = generation_stamp(packet);
    const bool has_own_time = generated && !is_repeat(packet.message);
    stamp_ = has_own_time ? generated : stamp_;
    CaptureRecord record{++frames_read, kLogEntry, stamp_.value_or(UnixTime{}), entry_};
    record.has_own_time = has_own_time;
    return record;
}

void LogReader::find_first_stamp() {
    CaptureContents contents;
    while (!stamp_ && leading_.size() <= kMaxLeadingEntries) {
        auto entry = next_entry();
        if (!entry) {
            break;
        }
        const V2xPacket packet = read_logged_packet(leading_.emplace_back(std::move(*entry)));
        stamp_ = generation_stamp(packet);
        contents.add(packet, ecdsa_schemes(), true);
    }
    if (!stamp_ && !leading_.empty()) {
        throw InputError(
            fmt::format("{}: a log has no stamps, and none of its {}{} messages has a generation time to "
                        "arrive by: it holds "
                        "{}; give a pcap capture instead",
                        stream_.name(), leading_.size() > kMaxLeadingEntries ? "first " : "", leading_.size(),
                        contents.text()));
    }
}

bool LogReader::is_repeat(ByteSpan message) {
    const std::size_t hash =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(message.data()), message.size()});
    return std::exchange(seen_[hash % seen_.size()], hash) == hash;
}

}  // namespace obu
