#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/capture/log_reader.h"

namespace obu {
namespace {

constexpr std::string_view kHexSeparators = " \t,;:-\"'";

bool is_hex_digit(char c) {
    return std::isxdigit(static_cast<unsigned char>(c)) != 0;
}

/// Of one run of hex, or of equal groups such as "03 81" or "0x03, 0x81". Nothing for any other text, and so
/// for a time or a count before the message.
std::optional<std::string> hex_digits_of(std::string_view line) {
    constexpr std::size_t kLongestGroup = 8;
    std::string digits;
    std::size_t first_size = 0;
    for (auto start = line.find_first_not_of(kHexSeparators); start != std::string_view::npos;) {
        const std::size_t stop = std::min(line.find_first_of(kHexSeparators, start), line.size());
        std::string_view group = line.substr(start, stop - start);
        if (group.substr(0, 2) == "0x" || group.substr(0, 2) == "0X") {
            group.remove_prefix(2);
        }
        const bool fits = digits.empty() || (first_size <= kLongestGroup && first_size % 2 == 0 &&
                                             digits.size() % first_size == 0 && group.size() <= first_size);
        if (!fits || group.empty() || !std::all_of(group.begin(), group.end(), is_hex_digit)) {
            return std::nullopt;
        }
        first_size = digits.empty() ? group.size() : first_size;
        digits += group;
        start = line.find_first_not_of(kHexSeparators, stop);
    }
    return digits;
}

/// A first message with a slip in it must not vanish as a title, nor a date be taken for a message.
bool looks_like_hex_data(std::string_view line) {
    constexpr std::ptrdiff_t kLeastDigits = 40;
    const auto digits = std::count_if(line.begin(), line.end(), is_hex_digit);
    const auto others = std::count_if(line.begin(), line.end(), [](char c) {
        return !is_hex_digit(c) && c != 'x' && kHexSeparators.find(c) == std::string_view::npos;
    });
    return digits >= kLeastDigits && digits > 4 * others;
}

/// A message or a packet on each line, below any title.
class HexLogReader final : public LogReader {
public:
    explicit HexLogReader(CaptureStream& stream) : LogReader(stream) {}

private:
    /// Room for "0x03, ".
    static constexpr std::size_t kMaxLineBytes = 6 * kMaxEntryBytes;
    static constexpr std::uint64_t kMaxTitleLines = 1000;

    std::optional<Bytes> next_entry() override {
        while (const auto line = next_line()) {
            const std::string_view text = trim(line->substr(0, line->find('#')));
            is_past_title_ = is_past_title_ || looks_like_hex_data(text);
            if (!is_past_title_) {
                first_words_ = first_words_.empty() ? text : first_words_;
                if (line_ > kMaxTitleLines) {
                    break;
                }
            } else if (text.find_first_not_of(kHexSeparators) != std::string_view::npos) {
                return entry_in(text);
            }
        }
        if (!is_past_title_) {
            stream_.refuse_format(first_words_.empty()
                                      ? "it holds only blank lines and comments"
                                      : "it is text that starts with " + shown(first_words_));
        }
        return std::nullopt;
    }

    std::optional<Bytes> entry_in(std::string_view text) {
        const auto digits = hex_digits_of(text);
        if (!digits) {
            fail(
                fmt::format("{} is not one message in hex; remove all else from the line, or start it with #",
                            shown(text)));
        }
        if (digits->size() > 2 * kMaxEntryBytes) {
            fail(fmt::format("the message is longer than the limit of {} bytes", kMaxEntryBytes));
        }
        auto entry = from_hex(*digits);
        if (!entry && has_line_end_) {
            fail("an odd number of hex digits; give each message whole, on one line");
        }
        end = entry ? End::Clean : End::InsideFrame;
        return entry;
    }

    /// Valid until the next.
    std::optional<std::string_view> next_line() {
        const ByteSpan ahead = stream_.peek(kMaxLineBytes + 2);
        if (ahead.empty()) {
            return std::nullopt;
        }
        const std::string_view text(reinterpret_cast<const char*>(ahead.data()), ahead.size());
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        ++line_;
        if (line.size() > kMaxLineBytes) {
            fail(fmt::format("the line is longer than the limit of {} bytes; give one message a line",
                             kMaxLineBytes));
        }
        has_line_end_ = line.size() < text.size();
        stream_.skip(line.size() + (text.substr(line.size(), 2) == "\r\n" ? 2 : has_line_end_ ? 1 : 0));
        return without_bom(line);
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}:{}: {}", stream_.name(), line_, cause));
    }

    std::uint64_t line_ = 0;
    bool has_line_end_ = false;
    bool is_past_title_ = false;
    std::string first_words_;
};

}  // namespace

CaptureFormat hex_log_format() {
    return {[](ByteSpan start) {
                return std::none_of(start.begin(), start.end(),
                                    [](std::uint8_t byte) { return byte < '\t'; });
            },
            [](CaptureStream& stream) -> std::unique_ptr<CaptureReader> {
                return std::make_unique<HexLogReader>(stream);
            }};
}

}  // namespace obu
