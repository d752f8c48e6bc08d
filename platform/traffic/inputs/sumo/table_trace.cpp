#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "obusim/errors.h"
#include "platform/traffic/inputs/sumo/sorted_rows.h"
#include "platform/traffic/inputs/sumo/table_rows.h"
#include "platform/traffic/inputs/sumo/trace.h"

namespace obu {
namespace {

/// Gives each name a number.
class NameTable {
public:
    static constexpr std::size_t kMaxBytes = std::size_t{256} << 20;

    std::uint32_t number_of(const std::string& name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<std::uint32_t>(names_.size()));
        if (is_new) {
            names_.push_back(&entry->first);
            bytes_ += name.size();
        }
        return entry->second;
    }

    const std::string& operator[](std::uint32_t number) const { return *names_[number]; }
    bool is_overfull() const { return names_.size() > kMaxTraceVehicles || bytes_ > kMaxBytes; }

private:
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::vector<const std::string*> names_;
    std::size_t bytes_ = 0;
};

/// In SUMO's own tables persons share the vehicles' columns, and may share their ids. Without a tag or a
/// known type, only the whole table tells them apart: a person has no lane where others have one, or an edge
/// where others have none. In the mesoscopic model all have an edge, and none a lane.
class PersonRule {
public:
    explicit PersonRule(const TrajectoryRows& table)
        : has_tags_(table.has_tags()), has_edges_(table.has_edges()), is_from_sumo_(table.is_from_sumo()) {}

    void see(const PackedRow& row) {
        if (row.is_person || row.is_absent) {
            return;
        }
        someone_has_lane_ = someone_has_lane_ || row.has_lane;
        someone_lacks_edge_ = someone_lacks_edge_ || !row.has_edge;
        edges_.resize(std::max<std::size_t>(edges_.size(), row.vehicle + 1));
        edges_[row.vehicle] = row.has_edge || edges_[row.vehicle] == Edge::Had ? Edge::Had : Edge::Never;
    }

    void finish() {
        // In a script's table, a vehicle that is off the road for a while must not make persons of the rest.
        someone_lacks_edge_ =
            is_from_sumo_ ? someone_lacks_edge_ : std::count(edges_.begin(), edges_.end(), Edge::Never) > 0;
        edges_ = {};
    }

    bool is_person(const PackedRow& row) const {
        if (row.is_person || has_tags_ || row.has_lane) {
            return row.is_person;
        }
        return someone_has_lane_ ? row.has_edge || !has_edges_ : row.has_edge && someone_lacks_edge_;
    }

private:
    enum class Edge : std::uint8_t { Unseen, Never, Had };

    bool has_tags_;
    bool has_edges_;
    bool is_from_sumo_;
    bool someone_has_lane_ = false;
    bool someone_lacks_edge_ = false;
    /// By id.
    std::vector<Edge> edges_;
};

class TableTrace final : public Trace {
public:
    TableTrace(TrajectoryRows& table, const std::string& name)
        : name_(name), declares_metres_(table.declares_metres()), persons_(table), rows_(name) {
        while (const auto row = table.next()) {
            const PackedRow packed = pack(*row);
            if (row->sample) {
                persons_.see(packed);
            }
            rows_.add(packed);
        }
        rows_.finish();
        persons_.finish();
        count_persons();
        if (table.is_named_for_persons() && person_rows_ == 0) {
            throw InputError(fmt::format(
                "{}: the columns are named for persons or containers, but nothing tells their rows from "
                "those "
                "of vehicles; add tag to SUMO's --fcd-output.attributes, or write the trace as XML",
                name));
        }
    }

    std::unique_ptr<StepReader> read() const override { return std::make_unique<Reader>(*this); }
    bool is_streamed() const override { return false; }

    std::vector<std::string> notices() const override {
        if (person_rows_ == 0) {
            return {};
        }
        return {fmt::format("rows of the trace that are left out as persons or containers: {}, from line {}",
                            person_rows_, first_person_line_)};
    }

private:
    class Reader final : public StepReader {
    public:
        explicit Reader(const TableTrace& trace) : trace_(trace), rows_(trace.rows_), row_(rows_.next()) {}

        std::optional<TraceStep> next() override {
            if (!row_) {
                return std::nullopt;
            }
            TraceStep step{row_->time_s};
            for (; row_ && row_->time_s == step.time_s; row_ = rows_.next()) {
                if (row_->vehicle != PackedRow::kNobody && !trace_.persons_.is_person(*row_) &&
                    !is_repeat(*row_)) {
                    step.add(trace_.unpack(*row_), trace_.name_);
                }
            }
            return step;
        }

        bool declares_metres() const override { return trace_.declares_metres_; }

    private:
        struct LastRow {
            double time_s = NAN;
            Place place;
        };

        /// Exports that overlap hold some rows twice. One that contradicts the first is left for the survey.
        bool is_repeat(const PackedRow& row) {
            last_.resize(std::max<std::size_t>(last_.size(), row.vehicle + 1));
            LastRow& last = last_[row.vehicle];
            const bool is_same = last.time_s == row.time_s && last.place.x == row.x && last.place.y == row.y;
            last = {row.time_s, {row.x, row.y}};
            return is_same;
        }

        const TableTrace& trace_;
        SortedRows::Cursor rows_;
        std::optional<PackedRow> row_;
        /// By id.
        std::vector<LastRow> last_;
    };

    PackedRow pack(const TrajectoryRow& row) {
        if (!row.sample) {
            return {row.time_s};
        }
        const TraceSample& sample = *row.sample;
        if (ids_.is_overfull() || types_.is_overfull()) {
            throw InputError(fmt::format(
                "{}:{}: more than the limit of {} ids or types, or {} MB of them; split the table", name_,
                sample.line, kMaxTraceVehicles, NameTable::kMaxBytes >> 20));
        }
        return {row.time_s,
                sample.place.x,
                sample.place.y,
                sample.speed_mps.value_or(NAN),
                sample.angle_deg.value_or(NAN),
                ids_.number_of(sample.id),
                types_.number_of(sample.type),
                sample.line,
                sample.is_absent,
                row.has_lane,
                row.has_edge,
                row.is_named_person};
    }

    TraceSample unpack(const PackedRow& row) const {
        const auto given = [](double value) {
            return std::isnan(value) ? std::nullopt : std::optional(value);
        };
        return {ids_[row.vehicle],    types_[row.type], {row.x, row.y}, given(row.speed_mps),
                given(row.angle_deg), row.line,         row.is_absent};
    }

    void count_persons() {
        SortedRows::Cursor rows(rows_);
        while (const auto row = rows.next()) {
            if (row->vehicle != PackedRow::kNobody && !row->is_absent && persons_.is_person(*row)) {
                ++person_rows_;
                first_person_line_ = std::min(first_person_line_, row->line);
            }
        }
    }

    std::string name_;
    bool declares_metres_;
    PersonRule persons_;
    NameTable ids_;
    NameTable types_;
    SortedRows rows_;
    std::uint64_t person_rows_ = 0;
    std::uint32_t first_person_line_ = UINT32_MAX;
};

}  // namespace

std::unique_ptr<Trace> read_trace_table(std::streambuf& text, const std::string& name) {
    TrajectoryRows table(text, name);
    return std::make_unique<TableTrace>(table, name);
}

}  // namespace obu
