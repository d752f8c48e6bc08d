#include "platform/traffic/inputs/sumo/sorted_rows.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <tuple>

#include "obusim/errors.h"

namespace obu {
namespace {

constexpr std::uint64_t kRowsLoadedAtOnce = 128;

bool is_earlier_row(const PackedRow& a, const PackedRow& b) {
    return std::tie(a.time_s, a.line) < std::tie(b.time_s, b.line);
}

}  // namespace

SortedRows::~SortedRows() {
    if (file_ >= 0) {
        close(file_);
    }
}

void SortedRows::add(const PackedRow& row) {
    if (rows_on_disk_ + latest_.size() == kMaxRows) {
        throw InputError(fmt::format("{}: more than the limit of {} rows; split the table", name_, kMaxRows));
    }
    if (latest_.size() == kRowsInMemory) {
        write_run();
    }
    latest_.push_back(row);
}

void SortedRows::finish() {
    std::sort(latest_.begin(), latest_.end(), is_earlier_row);
}

void SortedRows::write_run() {
    if (file_ < 0) {
        std::error_code error;
        std::string path = std::filesystem::temp_directory_path(error) / "obusim-XXXXXX";
        errno = error.value();
        file_ = error ? -1 : mkostemp(path.data(), O_CLOEXEC);
        if (file_ < 0) {
            refuse_disk();
        }
        unlink(path.c_str());
    }
    finish();
    const auto* bytes = reinterpret_cast<const char*>(latest_.data());
    for (std::size_t left = latest_.size() * sizeof(PackedRow); left > 0;) {
        const ssize_t written = write(file_, bytes, left);
        if (written <= 0) {
            refuse_disk();
        }
        bytes += written;
        left -= static_cast<std::size_t>(written);
    }
    rows_on_disk_ += latest_.size();
    latest_.clear();
}

void SortedRows::refuse_disk() const {
    throw InputError(fmt::format(
        "{}: cannot sort its rows in a temporary file: {}; set TMPDIR to a folder with room for {} "
        "bytes a row",
        name_, std::strerror(errno), sizeof(PackedRow)));
}

SortedRows::Cursor::Cursor(const SortedRows& rows) : rows_(rows) {
    const std::uint64_t total = rows.rows_on_disk_ + rows.latest_.size();
    for (std::uint64_t start = 0; start < total; start += kRowsInMemory) {
        runs_.push_back({{}, start, std::min<std::uint64_t>(start + kRowsInMemory, total)});
        load(runs_.back());
    }
    std::make_heap(runs_.begin(), runs_.end(), starts_later);
}

bool SortedRows::Cursor::starts_later(const Run& a, const Run& b) {
    return is_earlier_row(b.loaded.back(), a.loaded.back());
}

void SortedRows::Cursor::load(Run& run) const {
    run.loaded.resize(std::min(kRowsLoadedAtOnce, run.end - run.next));
    const std::size_t bytes = run.loaded.size() * sizeof(PackedRow);
    if (run.next >= rows_.rows_on_disk_) {
        std::copy_n(rows_.latest_.data() + (run.next - rows_.rows_on_disk_), run.loaded.size(),
                    run.loaded.begin());
    } else if (pread(rows_.file_, run.loaded.data(), bytes,
                     static_cast<off_t>(run.next * sizeof(PackedRow))) != static_cast<ssize_t>(bytes)) {
        rows_.refuse_disk();
    }
    run.next += run.loaded.size();
    std::reverse(run.loaded.begin(), run.loaded.end());
}

std::optional<PackedRow> SortedRows::Cursor::next() {
    if (runs_.empty()) {
        return std::nullopt;
    }
    std::pop_heap(runs_.begin(), runs_.end(), starts_later);
    Run& run = runs_.back();
    const PackedRow row = run.loaded.back();
    run.loaded.pop_back();
    if (run.loaded.empty() && run.next == run.end) {
        runs_.pop_back();
        return row;
    }
    if (run.loaded.empty()) {
        load(run);
    }
    std::push_heap(runs_.begin(), runs_.end(), starts_later);
    return row;
}

}  // namespace obu
