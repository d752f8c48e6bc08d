#include "platform/traffic/inputs/capture/capture_file.h"

#include <fmt/core.h>
#include <pcap/pcap.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>

#include "obusim/errors.h"

namespace obu {
namespace {

class PcapReader final : public CaptureReader {
public:
    explicit PcapReader(CaptureStream& stream) : stream_(stream) {
        // libpcap reads only from a FILE.
        cookie_io_functions_t functions{};
        functions.read = read_for_libpcap;
        std::FILE* file = fopencookie(this, "r", functions);
        if (file == nullptr) {
            throw std::bad_alloc();
        }
        std::array<char, PCAP_ERRBUF_SIZE> cause{};
        capture_.reset(
            pcap_fopen_offline_with_tstamp_precision(file, PCAP_TSTAMP_PRECISION_NANO, cause.data()));
        if (!capture_) {
            std::fclose(file);
            rethrow_read_error();
            stream_.refuse_format(cause.data());
        }
    }

    std::optional<CaptureRecord> next() override {
        pcap_pkthdr* header = nullptr;
        const u_char* bytes = nullptr;
        const int status = pcap_next_ex(capture_.get(), &header, &bytes);
        if (status == 1) {
            // libpcap takes the seconds for signed, which they are not.
            const std::chrono::seconds seconds(static_cast<std::uint32_t>(header->ts.tv_sec));
            const UnixTime fraction(std::clamp<std::int64_t>(header->ts.tv_usec, 0, 999'999'999));
            return CaptureRecord{++frames_read,
                                 pcap_datalink(capture_.get()),
                                 seconds + fraction,
                                 {bytes, header->caplen},
                                 header->caplen >= header->len};
        }
        rethrow_read_error();
        if (status != PCAP_ERROR_BREAK) {
            if (std::feof(pcap_file(capture_.get())) == 0) {
                stream_.refuse_frame(frames_read + 1, pcap_geterr(capture_.get()));
            }
            end = End::InsideFrame;
        }
        return std::nullopt;
    }

private:
    /// No exception may pass through libpcap.
    static ssize_t read_for_libpcap(void* cookie, char* buffer, std::size_t size) {
        auto& reader = *static_cast<PcapReader*>(cookie);
        try {
            return static_cast<ssize_t>(reader.stream_.read(reinterpret_cast<std::uint8_t*>(buffer), size));
        } catch (const InputError&) {
            reader.read_error_ = std::current_exception();
            return -1;
        }
    }

    void rethrow_read_error() const {
        if (read_error_) {
            std::rethrow_exception(read_error_);
        }
    }

    CaptureStream& stream_;
    std::exception_ptr read_error_;
    std::unique_ptr<pcap_t, decltype(&pcap_close)> capture_{nullptr, pcap_close};
};

}  // namespace

CaptureStream::CaptureStream(const std::filesystem::path& path)
    : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) {
        throw InputError(fmt::format("{}: cannot read: {}", name_, std::strerror(errno)));
    }
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) {
        refuse_format("it is a folder");
    }
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    size_ = error ? 0 : size;
}

std::size_t CaptureStream::read(std::uint8_t* out, std::size_t count) {
    const int got = gzread(file_.get(), out, static_cast<unsigned>(count));
    int status = Z_OK;
    const char* cause = gzerror(file_.get(), &status);
    // Z_BUF_ERROR is a gzipped file that ends early. zlib's text starts with the file's name.
    if (got < 0 || (status != Z_OK && status != Z_BUF_ERROR)) {
        throw InputError(fmt::format("{}; the file is damaged or cannot be read", cause));
    }
    return static_cast<std::size_t>(got);
}

std::optional<std::uint8_t> CaptureStream::peek() {
    std::uint8_t byte = 0;
    if (read(&byte, 1) == 0) {
        return std::nullopt;
    }
    gzungetc(byte, file_.get());
    return byte;
}

std::optional<double> CaptureStream::progress() const {
    if (size_ == 0) {
        return std::nullopt;
    }
    return std::clamp(static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_), 0.0, 1.0);
}

void CaptureStream::refuse_format(std::string_view cause) const {
    throw InputError(fmt::format("{}: not a pcap or pcapng capture ({}); save one from Wireshark or tcpdump",
                                 name_, cause));
}

void CaptureStream::refuse_frame(std::uint64_t number, std::string_view cause) const {
    throw InputError(
        fmt::format("{}: frame {}: {}; the file is damaged, but editcap can copy the frames before this one",
                    name_, number, cause));
}

std::unique_ptr<CaptureReader> open_capture(CaptureStream& stream) {
    constexpr std::uint8_t kPcapngFirstByte = 0x0A;
    const auto first = stream.peek();
    if (!first) {
        stream.refuse_format("the file is empty");
    }
    return first == kPcapngFirstByte ? open_pcapng(stream) : std::make_unique<PcapReader>(stream);
}

}  // namespace obu
