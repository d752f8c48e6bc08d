#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "obusim/bytes.h"
#include "platform/traffic/inputs/capture/capture_time.h"

struct gzFile_s;

namespace obu {

/// The link type of a record that Wireshark numbers, but that is no packet.
inline constexpr int kNoLink = -1;

struct CaptureRecord {
    /// Wireshark's frame number.
    std::uint64_t number = 0;
    int link_type = 0;
    UnixTime stamp{};
    /// Until the next record is read.
    ByteSpan bytes;
    /// False if the capture's snap length cut it.
    bool is_whole = true;
};

/// A file's bytes, unpacked if they are gzipped. Throws InputError.
class CaptureStream {
public:
    explicit CaptureStream(const std::filesystem::path& path);

    const std::string& name() const { return name_; }
    /// Less than `count` only at the end.
    std::size_t read(std::uint8_t* out, std::size_t count);
    std::optional<std::uint8_t> peek();
    /// Nothing for a pipe.
    std::optional<double> progress() const;

    [[noreturn]] void refuse_format(std::string_view cause) const;
    [[noreturn]] void refuse_frame(std::uint64_t number, std::string_view cause) const;

private:
    std::string name_;
    std::uintmax_t size_ = 0;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// Yields a capture's records in the order of the file. Throws InputError.
class CaptureReader {
public:
    virtual ~CaptureReader() = default;
    virtual std::optional<CaptureRecord> next() = 0;

    std::uint64_t frames_read = 0;
    enum class End { Clean, InsideFrame, InsideOtherBlock };
    End end = End::Clean;
};

/// `stream` must outlive the reader.
std::unique_ptr<CaptureReader> open_capture(CaptureStream& stream);

/// libpcap refuses a pcapng file whose interfaces differ in link type or snap length, as they do in most
/// that mergecap writes. open_capture() gives every pcapng file to this reader.
std::unique_ptr<CaptureReader> open_pcapng(CaptureStream& stream);

}  // namespace obu
