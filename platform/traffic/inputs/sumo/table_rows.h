#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "models/lib/files/table_reader.h"
#include "platform/traffic/inputs/sumo/sample.h"

namespace obu {

/// A row of a trajectory table, in seconds and metres.
struct TrajectoryRow {
    double time_s = 0;
    /// Nothing if the row only says that there is such a step.
    std::optional<TraceSample> sample;
    /// Its tag or its type says that it is a person or a container.
    bool is_named_person = false;
    bool has_lane = false;
    bool has_edge = false;
};

/// Knows the columns and units of SUMO's tables, of NGSIM's and highD's, and of plain ones. Whatever fails
/// throws InputError.
class TrajectoryRows {
public:
    /// `text` must outlive it, and `name` stands in messages.
    TrajectoryRows(std::streambuf& text, const std::string& name);

    std::optional<TrajectoryRow> next();

    bool declares_metres() const { return layout_ == Layout::Ngsim || layout_ == Layout::Highd; }
    bool is_from_sumo() const { return layout_ == Layout::Sumo; }
    bool has_tags() const { return tag_.has_value(); }
    bool has_edges() const { return edge_.has_value(); }
    /// SUMO names the columns after whoever came first, so such a table holds persons or containers.
    bool is_named_for_persons() const { return prefix_ == "person_" || prefix_ == "container_"; }

private:
    enum class Layout { Plain, Sumo, Ngsim, Highd };
    using Column = TableReader::Column;

    void find_plain_columns();
    void find_ngsim_columns();
    void find_highd_columns();
    Column attribute(const std::string& name) const;

    double read_time();
    TraceSample read_sample();
    void convert_ngsim(TraceSample& sample);
    void convert_highd(TraceSample& sample);
    std::optional<double> value(Column column, double largest);

    std::istream stream_;
    TableReader table_;
    Layout layout_ = Layout::Plain;
    std::string prefix_;
    double ticks_per_s_ = 1;
    Column time_;
    Column id_;
    Column x_;
    Column y_;
    Column speed_;
    Column angle_;
    Column type_;
    Column tag_;
    Column lane_;
    Column edge_;
    // Of highD.
    Column box_x_;
    Column box_y_;
    Column velocity_x_;
    Column velocity_y_;
    // Of NGSIM.
    Column site_;
    std::string first_site_;
};

}  // namespace obu
