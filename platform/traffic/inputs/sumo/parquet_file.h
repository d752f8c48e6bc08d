#pragma once

#include <sys/types.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <streambuf>
#include <string>

namespace obu {

/// A Parquet file's rows as CSV, streamed by `obusim-explore csv` in a process of its own. Opening and
/// reading throw InputError, so a stream that breaks off never passes for a short table.
class ParquetFile final : public std::streambuf {
public:
    explicit ParquetFile(const std::filesystem::path& path);
    /// Ends a reader that has not finished.
    ~ParquetFile() override;
    ParquetFile(const ParquetFile&) = delete;
    ParquetFile& operator=(const ParquetFile&) = delete;

private:
    int_type underflow() override;
    int wait_for_reader();
    std::string last_complaint() const;

    std::string name_;
    std::filesystem::path program_;
    /// The reader's standard error. A pipe could fill, and stop it.
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> complaints_;
    pid_t reader_ = 0;
    int rows_ = -1;
    std::array<char, std::size_t{1} << 16> block_{};
};

}  // namespace obu
