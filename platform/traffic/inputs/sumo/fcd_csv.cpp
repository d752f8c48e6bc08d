#include <fmt/core.h>

#include <algorithm>

#include "models/lib/files/table_reader.h"
#include "platform/traffic/inputs/sumo/fcd_reader.h"

namespace obu {
namespace {

/// xml2csv.py gives vehicles, persons and containers columns of their own. SUMO's own CSV has one set for
/// all, named after whichever came first or not at all, and there only a vehicle has a lane and no edge.
class CsvReader final : public FcdReader {
public:
    CsvReader(std::istream& input, const std::string& name)
        : FcdReader(name),
          table_(input, name,
                 {"timestep_time", "vehicle_id", "vehicle_x", "vehicle_y", "person_id", "container_id",
                  "time", "id", "x", "y"}) {
        time_ = table_.column("time") ? table_.column("time") : table_.required_column("timestep_time");
        std::string prefix = "vehicle_";
        for (const char* candidate : {"vehicle_", "", "person_", "container_"}) {
            if (table_.column(std::string(candidate) + "id")) {
                prefix = candidate;
                break;
            }
        }
        id_ = table_.required_column(prefix + "id");
        x_ = table_.column(prefix + "x");
        y_ = table_.column(prefix + "y");
        speed_ = table_.column(prefix + "speed");
        angle_ = table_.column(prefix + "angle");
        lane_ = table_.column(prefix + "lane");
        edge_ = table_.column(prefix + "edge");
        is_named_for_vehicles_ = prefix == "vehicle_" || prefix.empty();
        if (!is_named_for_vehicles_ && !lane_) {
            table_.fail(
                fmt::format("the columns are named {}*, and without a lane column no row can be told to "
                            "be a vehicle; write the trace as XML",
                            prefix));
        }
    }

private:
    /// A run may stop reading at any step, so none is given out with a number that is in doubt.
    bool read_more() override {
        bool has_row = read_row();
        while (has_row && table_.is_in_doubt()) {
            has_row = read_row();
        }
        return has_row;
    }

    bool read_row() {
        // SUMO may write every number with three decimals, but these two never reach a thousand.
        constexpr double kLargestSpeedOrAngle = 999;
        if (!table_.next_row()) {
            return false;
        }
        std::string time(table_.cell(time_));
        std::replace(time.begin(), time.end(), ',', '.');
        if (parse_decimal(time)) {
            table_.number(time_);  // refuses one that may hold a thousands separator
        }
        set_time(time);
        if (table_.cell(id_).empty() && table_.cell(x_).empty()) {
            return true;
        }
        if (std::max({id_, x_, y_, lane_}) >= table_.cell_count()) {
            fail("the row is cut short; is SUMO still running, or was it killed?");
        }
        if (is_vehicle()) {
            add({table_.cell(id_), table_.number(x_), table_.number(y_),
                 table_.number(speed_, kLargestSpeedOrAngle), table_.number(angle_, kLargestSpeedOrAngle)});
        }
        return true;
    }

    /// The mesoscopic model has no lanes, so there a vehicle has an edge. Its traces have no walkers, and
    /// never a lane.
    bool is_vehicle() {
        const bool has_lane = !table_.cell(lane_).empty();
        has_seen_lane_ = has_seen_lane_ || has_lane;
        return has_lane || (is_named_for_vehicles_ && (!has_seen_lane_ || table_.cell(edge_).empty()));
    }

    unsigned line() const override { return table_.line(); }

    TableReader table_;
    TableReader::Column time_;
    TableReader::Column id_;
    TableReader::Column x_;
    TableReader::Column y_;
    TableReader::Column speed_;
    TableReader::Column angle_;
    TableReader::Column lane_;
    TableReader::Column edge_;
    bool is_named_for_vehicles_ = true;
    bool has_seen_lane_ = false;
};

}  // namespace

std::unique_ptr<FcdReader> open_fcd_csv(std::istream& input, const std::string& name) {
    return std::make_unique<CsvReader>(input, name);
}

}  // namespace obu
