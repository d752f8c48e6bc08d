#include <fmt/core.h>

#include <algorithm>

#include "models/lib/wire/message_length.h"
#include "obusim/errors.h"
#include "obusim/secured_message.h"
#include "platform/traffic/inputs/capture/log_reader.h"

namespace obu {
namespace {

/// Version 3, and the tag of its content.
bool starts_like_a_message(ByteSpan bytes) {
    return bytes.size() >= 2 && bytes[0] == 3 && (bytes[1] & 0xF8) == 0x80;
}

/// IEEE 1609.2 messages end to end.
class CoerReader final : public LogReader {
public:
    explicit CoerReader(CaptureStream& stream) : LogReader(stream) {}

private:
    std::optional<Bytes> next_entry() override {
        const ByteSpan ahead = stream_.peek(kMaxEntryBytes);
        if (const auto length = secured_message_length(ahead)) {
            stream_.skip(*length);
            offset_ += *length;
            ++messages_;
            return ahead.subspan(0, *length).copy();
        }
        const bool is_end = ahead.size() < kMaxEntryBytes;
        const auto is_filler = [](std::uint8_t byte) { return byte == 0 || byte == '\r' || byte == '\n'; };
        if (is_end && std::all_of(ahead.begin(), ahead.end(), is_filler)) {
            return std::nullopt;
        }
        if (!is_end || messages_ == 0 || holds_a_later_message(ahead)) {
            throw InputError(
                fmt::format("{}: message {}, at byte {}, is malformed or longer than the limit of {} bytes, "
                            "so the start of "
                            "the next cannot be found; cut the file there",
                            stream_.name(), messages_ + 1, offset_, kMaxEntryBytes));
        }
        end = End::InsideFrame;
        return std::nullopt;
    }

    /// Tells damage from a file that was cut in its last message.
    static bool holds_a_later_message(ByteSpan bytes) {
        for (std::size_t start = 1; start < bytes.size(); ++start) {
            const ByteSpan rest = bytes.subspan(start);
            if (starts_like_a_message(rest) &&
                parse_secured_message(rest).kind == SecuredMessage::Kind::Signed) {
                return true;
            }
        }
        return false;
    }

    std::uint64_t messages_ = 0;
    std::uint64_t offset_ = 0;
};

}  // namespace

CaptureFormat coer_format() {
    return {starts_like_a_message, [](CaptureStream& stream) -> std::unique_ptr<CaptureReader> {
                return std::make_unique<CoerReader>(stream);
            }};
}

}  // namespace obu
