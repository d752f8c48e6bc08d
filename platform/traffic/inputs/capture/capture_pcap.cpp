#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>

#include "models/lib/wire/link.h"
#include "models/lib/wire/oer.h"
#include "obusim/errors.h"
#include "platform/traffic/inputs/capture/capture_file.h"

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
                                 link_type(),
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
    /// As in the file: libpcap gives raw IP the host's own number.
    int link_type() const {
        const int type = pcap_datalink(capture_.get());
        return type == DLT_RAW ? static_cast<int>(LinkType::RawIp) : type;
    }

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

CaptureFormat pcap_format() {
    return {[](ByteSpan start) {
                // The magic numbers for micro- and nanoseconds and the modified format share two bytes.
                const std::uint64_t magic = OerReader(start).number(4);
                return magic >> 16 == 0xA1B2 || (magic & 0xFFFF) == 0xB2A1;
            },
            [](CaptureStream& stream) -> std::unique_ptr<CaptureReader> {
                return std::make_unique<PcapReader>(stream);
            }};
}

}  // namespace obu
