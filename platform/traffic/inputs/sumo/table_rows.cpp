#include "platform/traffic/inputs/sumo/table_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "models/lib/base/text.h"

namespace obu {
namespace {

constexpr double kMetresPerFoot = 0.3048;
constexpr double kHighdFramesPerS = 25;
/// SUMO may write every number with three decimals, but speeds, angles and sizes never reach a thousand.
constexpr double kBelowThousand = 999;
constexpr double kAnyNumber = std::numeric_limits<double>::max();

bool names_a_person(std::string_view tag_or_type) {
    constexpr std::array<std::string_view, 6> kNames{"person",
                                                     "container",
                                                     "pedestrian",
                                                     "default_pedtype",
                                                     "default_containertype",
                                                     "pedestrian/bicycle"};
    // SUMO puts "@" and the person's id after a type that it has changed for that person.
    const std::string name = to_lower(tag_or_type.substr(0, tag_or_type.find('@')));
    return std::find(kNames.begin(), kNames.end(), name) != kNames.end();
}

}  // namespace

TrajectoryRows::TrajectoryRows(std::streambuf& text, const std::string& name)
    : stream_(&text),
      table_(stream_, name,
             {"time", "id", "x", "y", "timestep_time", "vehicle_id", "vehicle_x", "vehicle_y", "person_id",
              "container_id", "global_time", "local_x", "local_y", "frame"}) {
    if (table_.column("local_x") || table_.column("global_time")) {
        find_ngsim_columns();
    } else {
        find_plain_columns();
    }
}

TrajectoryRows::Column TrajectoryRows::attribute(const std::string& name) const {
    const Column prefixed = table_.column(prefix_ + name);
    return prefixed ? prefixed : table_.column(name);
}

void TrajectoryRows::find_plain_columns() {
    for (const char* candidate : {"vehicle_", "", "person_", "container_", "track_"}) {
        if (table_.column(std::string(candidate) + "id")) {
            prefix_ = candidate;
            break;
        }
    }
    constexpr std::array<std::pair<std::string_view, double>, 5> kClocks{
        {{"time", 1}, {"timestep_time", 1}, {"time_s", 1}, {"time_ms", 1000}, {"timestamp_ms", 1000}}};
    const auto* const clock = std::find_if(kClocks.begin(), kClocks.end(),
                                           [&](const auto& known) { return table_.column(known.first); });
    if (clock == kClocks.end() && table_.column("frame")) {
        find_highd_columns();
    } else {
        time_ = table_.required_column(clock == kClocks.end() ? "time" : clock->first);
        ticks_per_s_ = clock->second;
        layout_ = clock->first == "timestep_time" ? Layout::Sumo : Layout::Plain;
    }
    id_ = table_.required_column(prefix_ + "id");
    if (layout_ == Layout::Sumo && !(attribute("x") && attribute("y"))) {
        table_.fail(
            "the table has no positions; run SUMO without --fcd-output.attributes, or list x and y in it");
    }
    x_ = attribute("x") ? attribute("x") : table_.required_column("x");
    y_ = attribute("y") ? attribute("y") : table_.required_column("y");
    speed_ = attribute("speed");
    angle_ = attribute("angle");
    tag_ = attribute("tag");
    lane_ = attribute("lane");
    edge_ = attribute("edge");
    for (const char* name : {"type", "class", "agent_type"}) {
        type_ = type_ ? type_ : attribute(name);
    }
}

void TrajectoryRows::find_ngsim_columns() {
    layout_ = Layout::Ngsim;
    ticks_per_s_ = 1000;
    time_ = table_.required_column("global_time");
    id_ = table_.required_column("vehicle_id");
    x_ = table_.required_column("local_x");
    y_ = table_.required_column("local_y");
    speed_ = table_.column("v_vel");
    type_ = table_.column("v_class");
    site_ = table_.column("location");
}

void TrajectoryRows::find_highd_columns() {
    layout_ = Layout::Highd;
    ticks_per_s_ = kHighdFramesPerS;
    time_ = table_.column("frame");
    box_x_ = table_.column("width");
    box_y_ = table_.column("height");
    const auto two_words = [this](const std::string& first, const std::string& second) {
        const Column joined = table_.column(first + second);
        return joined ? joined : table_.column(first + "_" + second);
    };
    velocity_x_ = two_words("x", "velocity");
    velocity_y_ = two_words("y", "velocity");
    if (!velocity_x_ && !two_words("lane", "id")) {
        table_.fail(
            "the table counts frames, but lacks highD's xVelocity and laneId, so their rate is unknown; add "
            "a "
            "column \"time\" in seconds");
    }
}

std::optional<TrajectoryRow> TrajectoryRows::next() {
    if (!table_.next_row()) {
        return std::nullopt;
    }
    TrajectoryRow row;
    row.time_s = read_time();
    if (table_.cell(id_).empty() && table_.cell(x_).empty()) {
        return row;
    }
    if (std::max({id_, x_, y_, lane_}) >= table_.cell_count()) {
        table_.fail("the row is cut short; is the file still being written?");
    }
    row.sample = read_sample();
    row.is_named_person = names_a_person(table_.cell(tag_)) || names_a_person(row.sample->type);
    row.has_lane = !table_.cell(lane_).empty();
    row.has_edge = !table_.cell(edge_).empty();
    return row;
}

double TrajectoryRows::read_time() {
    std::string text(table_.cell(time_));
    std::replace(text.begin(), text.end(), ',', '.');
    const auto ticks = parse_trace_time(text);
    if (parse_decimal(text)) {
        table_.number(time_);  // refuses one that may hold a thousands separator
    }
    const auto time_s = ticks ? step_time_s(*ticks / ticks_per_s_) : std::nullopt;
    if (!time_s) {
        table_.fail(fmt::format(
            "the time is {}; expected {}", shown(table_.cell(time_)),
            ticks_per_s_ == 1 ? "seconds, or hours:minutes:seconds; name a column of milliseconds time_ms"
                              : "a number with no thousands separators"));
    }
    return *time_s;
}

/// NaN is how numerical tools write that they have no value.
std::optional<double> TrajectoryRows::value(Column column, double largest) {
    const std::string_view text = table_.cell(column);
    return text == "nan" || text == "NaN" ? std::nullopt : table_.number(column, largest);
}

TraceSample TrajectoryRows::read_sample() {
    const auto x = value(x_, kAnyNumber);
    const auto y = value(y_, kAnyNumber);
    if (x.has_value() != y.has_value()) {
        table_.fail(
            fmt::format("vehicle {} has half a position; give both x and y, or neither if it is absent",
                        shown(table_.cell(id_))));
    }
    TraceSample sample{std::string(table_.cell(id_)),
                       std::string(table_.cell(type_)),
                       {x.value_or(0), y.value_or(0)},
                       value(speed_, kBelowThousand),
                       value(angle_, kBelowThousand),
                       table_.line(),
                       !x};
    if (const std::string cause = sample.settle(); !cause.empty()) {
        table_.fail(cause);
    }
    if (layout_ == Layout::Ngsim) {
        convert_ngsim(sample);
    } else if (layout_ == Layout::Highd && !sample.is_absent) {
        convert_highd(sample);
    }
    if (const std::string cause = sample.settle(); !cause.empty()) {
        table_.fail(cause);
    }
    return sample;
}

void TrajectoryRows::convert_ngsim(TraceSample& sample) {
    sample.place = {sample.place.x * kMetresPerFoot, sample.place.y * kMetresPerFoot};
    if (sample.speed_mps) {
        *sample.speed_mps *= kMetresPerFoot;
    }
    const std::string site = to_lower(table_.cell(site_));
    first_site_ = first_site_.empty() ? site : first_site_;
    if (!site.empty() && site != first_site_) {
        table_.fail(fmt::format("the table holds the locations {} and {}, each with its own map; keep one",
                                shown(first_site_), shown(site)));
    }
}

/// highD gives the upper left corner of a box in an image, whose y points down.
void TrajectoryRows::convert_highd(TraceSample& sample) {
    sample.place = {sample.place.x + value(box_x_, kBelowThousand).value_or(0) / 2,
                    -sample.place.y - value(box_y_, kBelowThousand).value_or(0) / 2};
    if (const auto along = value(velocity_x_, kBelowThousand)) {
        sample.speed_mps = std::hypot(*along, value(velocity_y_, kBelowThousand).value_or(0));
    }
}

}  // namespace obu
