#include <limits>
#include <vector>

#include "models/lib/wire/oer.h"
#include "platform/traffic/inputs/capture/capture_file.h"

namespace obu {
namespace {

enum BlockType : std::uint32_t {
    kInterface = 1,
    kObsoletePacket = 2,
    kSimplePacket = 3,
    kEnhancedPacket = 6,
    kJournalEntry = 9,
    kCustom = 0x00000BAD,
    kCustomNotCopied = 0x40000BAD,
    kSection = 0x0A0D0D0A,
};

constexpr std::size_t kMaxBlockBytes = std::size_t{16} << 20;
/// A block's type and length, and that length again at its end.
constexpr std::size_t kFramingBytes = 12;

struct Interface {
    int link_type = 0;
    std::uint64_t ticks_per_second = 1'000'000;
    std::uint64_t offset_s = 0;

    UnixTime stamp_of(std::uint64_t ticks) const {
        // A damaged stamp must not overflow the differences between stamps.
        const auto seconds = static_cast<std::uint32_t>(ticks / ticks_per_second + offset_s);
        const __uint128_t fraction = __uint128_t{ticks % ticks_per_second} * 1'000'000'000 / ticks_per_second;
        return std::chrono::seconds(seconds) + UnixTime(static_cast<std::int64_t>(fraction));
    }
};

/// A negative power of two if the top bit is set, else of ten. Zero if that is too fine.
std::uint64_t ticks_per_second_of(std::uint8_t resolution) {
    const unsigned base = (resolution & 0x80) != 0 ? 2 : 10;
    std::uint64_t ticks = 1;
    for (unsigned exponent = resolution & 0x7F; exponent > 0; --exponent) {
        ticks = ticks > std::numeric_limits<std::uint64_t>::max() / base ? 0 : ticks * base;
    }
    return ticks;
}

class PcapngReader final : public CaptureReader {
public:
    explicit PcapngReader(CaptureStream& stream) : stream_(stream) {
        if (!read_block()) {
            stream_.refuse_format("it ends within its header");
        }
    }

    std::optional<CaptureRecord> next() override {
        while (read_block()) {
            OerReader body(ByteSpan(block_).subspan(8, block_.size() - kFramingBytes));
            if (type_ == kSection) {
                interfaces_.clear();
            } else if (type_ == kInterface) {
                read_interface(body);
            } else if (holds_packet()) {
                return read_packet(body);
            } else if (type_ == kJournalEntry || type_ == kCustom || type_ == kCustomNotCopied) {
                // Wireshark numbers these as frames.
                return CaptureRecord{++frames_read, kNoLink};
            }
        }
        return std::nullopt;
    }

private:
    bool holds_packet() const {
        return type_ == kEnhancedPacket || type_ == kSimplePacket || type_ == kObsoletePacket;
    }

    End early_end() const { return holds_packet() ? End::InsideFrame : End::InsideOtherBlock; }

    void require(bool condition, std::string_view cause) const {
        if (condition) {
            return;
        }
        if (!is_open_) {
            stream_.refuse_format("unknown file format");
        }
        stream_.refuse_frame(frames_read + 1, cause);
    }

    std::uint64_t number(OerReader& in, std::size_t bytes) const {
        const std::uint64_t value = in.number(bytes);
        return is_big_endian_ ? value : __builtin_bswap64(value) >> (64 - 8 * bytes);
    }

    /// False at the end of the file.
    bool read_block() {
        constexpr std::uint32_t kByteOrderMark = 0x1A2B3C4D;
        block_.assign(kFramingBytes, 0);
        const std::size_t got = stream_.read(block_.data(), kFramingBytes);
        OerReader in(block_);
        type_ = number(in, 4);
        require(is_open_ || type_ == kSection, "");
        if (got < kFramingBytes) {
            end = got == 0 ? End::Clean : early_end();
            return false;
        }
        if (type_ == kSection) {
            OerReader mark(ByteSpan(block_).subspan(8));
            is_big_endian_ = OerReader(mark).number(4) == kByteOrderMark;
            require(number(mark, 4) == kByteOrderMark, "a section has no byte order mark");
        }
        const std::size_t length = number(in, 4);
        require(length >= kFramingBytes && length <= kMaxBlockBytes && length % 4 == 0,
                "a block has an impossible length");
        block_.resize(length);
        if (stream_.read(block_.data() + kFramingBytes, length - kFramingBytes) < length - kFramingBytes) {
            end = early_end();
            return false;
        }
        OerReader trailer(ByteSpan(block_).subspan(length - 4));
        require(number(trailer, 4) == length, "a block's two lengths differ");
        is_open_ = true;
        return true;
    }

    void read_interface(OerReader& in) {
        enum : std::uint16_t { kResolution = 9, kOffset = 14 };
        Interface& added = interfaces_.emplace_back();
        added.link_type = static_cast<int>(number(in, 2));
        in.skip(2 + 4);  // reserved, and the snap length
        while (in.remaining() > 0) {
            const std::uint64_t option = number(in, 2);
            const std::size_t length = number(in, 2);
            OerReader value(in.bytes((length + 3) / 4 * 4));
            if (option == kResolution) {
                added.ticks_per_second = ticks_per_second_of(value.byte());
            } else if (option == kOffset) {
                added.offset_s = number(value, 8);
            }
        }
        require(!in.failed() && added.ticks_per_second != 0, "an interface's description makes no sense");
    }

    CaptureRecord read_packet(OerReader& in) {
        if (type_ == kSimplePacket) {
            stream_.refuse_format("its frames have no time stamps");
        }
        const std::uint64_t index = number(in, type_ == kObsoletePacket ? 2 : 4);
        in.skip(type_ == kObsoletePacket ? 2 : 0);
        const std::uint64_t high_ticks = number(in, 4);
        const std::uint64_t ticks = high_ticks << 32 | number(in, 4);
        const std::size_t kept = number(in, 4);
        const std::size_t sent = number(in, 4);
        const ByteSpan bytes = in.bytes(kept);
        require(!in.failed(), "it is longer than its block");
        require(index < interfaces_.size(), "its interface is not described");
        const Interface& source = interfaces_[index];
        in.skip((4 - kept % 4) % 4);
        return {++frames_read, source.link_type, source.stamp_of(ticks),
                bytes,         kept >= sent,     is_outbound(in)};
    }

    bool is_outbound(OerReader& options) const {
        enum : std::uint16_t { kFlags = 2, kDirectionMask = 3, kOutbound = 2 };
        while (options.remaining() > 0) {
            const std::uint64_t option = number(options, 2);
            OerReader value(options.bytes((number(options, 2) + 3) / 4 * 4));
            if (option == kFlags) {
                return (number(value, 4) & kDirectionMask) == kOutbound;
            }
        }
        return false;
    }

    CaptureStream& stream_;
    bool is_open_ = false;
    bool is_big_endian_ = false;
    std::vector<Interface> interfaces_;
    std::uint64_t type_ = 0;
    Bytes block_;
};

}  // namespace

CaptureFormat pcapng_format() {
    return {[](ByteSpan start) { return OerReader(start).number(4) == kSection; },
            [](CaptureStream& stream) -> std::unique_ptr<CaptureReader> {
                return std::make_unique<PcapngReader>(stream);
            }};
}

}  // namespace obu
