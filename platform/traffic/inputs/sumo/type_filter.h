#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/traffic/inputs/sumo/trace.h"

namespace obu {

/// Leaves out the vehicles whose type traffic.vehicle_types does not name.
class TypeFilter {
public:
    /// `types` holds patterns with * and ?, between commas; with none, all pass. So does the `ego`, if named.
    TypeFilter(std::string_view types, std::string ego);

    void apply(TraceStep& step);

    /// Each pattern has met a vehicle.
    bool is_satisfied() const;
    /// A notice for each pattern that has met none. Throws InputError, naming `file`, if that is all of them.
    std::vector<std::string> conclude(const std::string& file) const;

private:
    struct Pattern {
        std::string text;
        bool has_matched = false;
    };

    bool admits(const std::string& type);

    std::vector<Pattern> patterns_;
    std::string ego_;
    /// The first few that were met.
    std::vector<std::string> types_;
};

}  // namespace obu
