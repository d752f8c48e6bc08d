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
/// That of a log's entries, for read_logged_packet().
inline constexpr int kLogEntry = -2;

struct CaptureRecord {
    /// Wireshark's frame number.
    std::uint64_t number = 0;
    int link_type = 0;
    UnixTime stamp{};
    /// Until the next record is read.
    ByteSpan bytes;
    /// False if the capture's snap length cut it.
    bool is_whole = true;
    /// The file's own structure says that the recording station sent it.
    bool is_outbound = false;
    /// False if the stamp is only that of a neighbour in the file.
    bool has_own_time = true;
};

/// A file's bytes, unpacked if they are gzipped. Throws InputError.
class CaptureStream {
public:
    explicit CaptureStream(const std::filesystem::path& path);

    const std::string& name() const { return name_; }
    /// Less than `count` only at the end.
    std::size_t read(std::uint8_t* out, std::size_t count);
    /// What read() would give, without moving on. Valid until the next read() or peek().
    ByteSpan peek(std::size_t count);
    /// Moves on over bytes that peek() has shown.
    void skip(std::size_t count) { peeked_start_ += count; }
    /// Nothing for a pipe.
    std::optional<double> progress() const;

    [[noreturn]] void refuse_format(std::string_view cause) const;
    [[noreturn]] void refuse_frame(std::uint64_t number, std::string_view cause) const;

private:
    std::size_t read_file(std::uint8_t* out, std::size_t count);

    std::string name_;
    std::uintmax_t size_ = 0;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    Bytes peeked_;
    std::size_t peeked_start_ = 0;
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

/// One kind of file, which is known by its content. Each is listed in capture_file.cpp.
struct CaptureFormat {
    /// From the file's first bytes, of which there is at least one.
    bool (*matches)(ByteSpan start);
    std::unique_ptr<CaptureReader> (*open)(CaptureStream& stream);
};

CaptureFormat pcap_format();
/// libpcap refuses a pcapng file whose interfaces differ in link type or snap length, as they do in most
/// that mergecap writes, so this reader takes them all.
CaptureFormat pcapng_format();
CaptureFormat coer_format();
CaptureFormat hex_log_format();

/// `stream` must outlive the reader.
std::unique_ptr<CaptureReader> open_capture(CaptureStream& stream);

}  // namespace obu
