#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace obu {

/// A table's row with numbers for its names, as it lies on disk.
struct PackedRow {
    static constexpr std::uint32_t kNobody = UINT32_MAX;

    double time_s = 0;
    double x = 0;
    double y = 0;
    /// NaN for none.
    double speed_mps = 0;
    double angle_deg = 0;
    std::uint32_t vehicle = kNobody;
    std::uint32_t type = 0;
    std::uint32_t line = 0;
    bool is_absent = false;
    bool has_lane = false;
    bool has_edge = false;
    bool is_person = false;
};

/// Puts any number of rows in order of time and line, in bounded memory: a merge sort whose runs lie in a
/// temporary file with no name. Whatever fails throws InputError.
class SortedRows {
public:
    static constexpr std::size_t kRowsInMemory = std::size_t{1} << 17;
    static constexpr std::uint64_t kMaxRows = 1'000'000'000;

    /// One pass over the rows.
    class Cursor {
    public:
        /// `rows` must be finished, and outlive it.
        explicit Cursor(const SortedRows& rows);
        std::optional<PackedRow> next();

    private:
        /// What is left of one sorted run.
        struct Run {
            /// The earliest is last.
            std::vector<PackedRow> loaded;
            std::uint64_t next = 0;
            std::uint64_t end = 0;
        };

        static bool starts_later(const Run& a, const Run& b);
        void load(Run& run) const;

        const SortedRows& rows_;
        /// A heap, with the earliest in front.
        std::vector<Run> runs_;
    };

    /// `name` stands in messages.
    explicit SortedRows(std::string name) : name_(std::move(name)) {}
    ~SortedRows();
    SortedRows(const SortedRows&) = delete;
    SortedRows& operator=(const SortedRows&) = delete;

    void add(const PackedRow& row);
    void finish();

private:
    void write_run();
    [[noreturn]] void refuse_disk() const;

    std::string name_;
    /// The last run, which stays in memory.
    std::vector<PackedRow> latest_;
    std::uint64_t rows_on_disk_ = 0;
    int file_ = -1;
};

}  // namespace obu
