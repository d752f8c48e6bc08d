#include "platform/traffic/inputs/sumo/trace_file.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "obusim/errors.h"

namespace obu {

TraceFile::TraceFile(std::filesystem::path path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb")) {
    if (file_ == nullptr) {
        throw InputError(fmt::format("{}: cannot read: {}", path_.string(), std::strerror(errno)));
    }
}

TraceFile::~TraceFile() {
    gzclose(file_);
}

TraceFile::int_type TraceFile::underflow() {
    const int count = gzread(file_, block_.data(), static_cast<unsigned>(block_.size()));
    if (count > 0) {
        lines_ += std::count(block_.data(), block_.data() + count, '\n');
        setg(block_.data(), block_.data(), block_.data() + count);
        return traits_type::to_int_type(block_[0]);
    }
    int error = Z_OK;
    gzerror(file_, &error);
    if (error == Z_ERRNO) {
        throw InputError(fmt::format("{}: cannot read: {}", path_.string(), std::strerror(errno)));
    }
    if (error != Z_OK) {
        throw InputError(fmt::format(
            "{}:{}: the gzip data {}", path_.string(), lines_ + 1,
            error == Z_BUF_ERROR ? "is cut short; is the file still being written?" : "is damaged"));
    }
    return traits_type::eof();
}

}  // namespace obu
