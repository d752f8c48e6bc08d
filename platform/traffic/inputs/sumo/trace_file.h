#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <streambuf>

struct gzFile_s;

namespace obu {

/// A file's bytes, unpacked if it is gzipped. Opening and reading throw InputError.
class TraceFile final : public std::streambuf {
public:
    explicit TraceFile(std::filesystem::path path);
    ~TraceFile() override;
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;

private:
    int_type underflow() override;

    std::filesystem::path path_;
    gzFile_s* file_;
    std::uint64_t lines_ = 0;
    std::array<char, std::size_t{1} << 16> block_{};
};

}  // namespace obu
