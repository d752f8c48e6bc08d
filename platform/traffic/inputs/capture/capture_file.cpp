#include "platform/traffic/inputs/capture/capture_file.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "obusim/errors.h"

namespace obu {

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

std::size_t CaptureStream::read_file(std::uint8_t* out, std::size_t count) {
    const int got = gzread(file_.get(), out, static_cast<unsigned>(count));
    int status = Z_OK;
    const char* cause = gzerror(file_.get(), &status);
    // Z_BUF_ERROR is a gzipped file that ends early. zlib's text starts with the file's name.
    if (got < 0 || (status != Z_OK && status != Z_BUF_ERROR)) {
        throw InputError(fmt::format("{}; the file is damaged or cannot be read", cause));
    }
    return static_cast<std::size_t>(got);
}

std::size_t CaptureStream::read(std::uint8_t* out, std::size_t count) {
    const std::size_t held = std::min(count, peeked_.size() - peeked_start_);
    std::copy_n(peeked_.data() + peeked_start_, held, out);
    skip(held);
    return held + read_file(out + held, count - held);
}

ByteSpan CaptureStream::peek(std::size_t count) {
    const std::size_t held = peeked_.size() - peeked_start_;
    if (held < count && gzeof(file_.get()) == 0) {
        peeked_.erase(peeked_.begin(), peeked_.end() - static_cast<std::ptrdiff_t>(held));
        peeked_start_ = 0;
        peeked_.resize(held + count);
        peeked_.resize(held + read_file(peeked_.data() + held, count));
    }
    return {peeked_.data() + peeked_start_, std::min(count, peeked_.size() - peeked_start_)};
}

std::optional<double> CaptureStream::progress() const {
    if (size_ == 0) {
        return std::nullopt;
    }
    // What waits in a buffer does not count, or --fail-fast would take the run for shorter than it is.
    constexpr double kInflatedAhead = 16384;
    const auto delivered = static_cast<double>(gztell(file_.get()));
    const double taken = delivered - static_cast<double>(peeked_.size() - peeked_start_);
    const double packing = gzdirect(file_.get()) != 0
                               ? 1
                               : static_cast<double>(gzoffset(file_.get())) / (delivered + kInflatedAhead);
    return std::clamp(taken * packing / static_cast<double>(size_), 0.0, 1.0);
}

void CaptureStream::refuse_format(std::string_view cause) const {
    throw InputError(fmt::format(
        "{}: not a pcap or pcapng capture, nor a log of IEEE 1609.2 messages in binary or hex ({})", name_,
        cause));
}

void CaptureStream::refuse_frame(std::uint64_t number, std::string_view cause) const {
    throw InputError(
        fmt::format("{}: frame {}: {}; the file is damaged, but editcap can copy the frames before this one",
                    name_, number, cause));
}

std::unique_ptr<CaptureReader> open_capture(CaptureStream& stream) {
    const ByteSpan start = stream.peek(256);
    if (start.empty()) {
        stream.refuse_format("the file is empty");
    }
    for (const CaptureFormat& format : {pcapng_format(), pcap_format(), coer_format(), hex_log_format()}) {
        if (format.matches(start)) {
            return format.open(stream);
        }
    }
    const std::string bytes = to_hex(start.subspan(0, std::min<std::size_t>(start.size(), 8)));
    const bool is_utf16 = bytes.rfind("fffe", 0) == 0 || bytes.rfind("feff", 0) == 0;
    stream.refuse_format(is_utf16 ? "it is UTF-16 text; save it in UTF-8"
                                  : "it starts with the bytes " + bytes);
}

}  // namespace obu
