#pragma once

#include <string>
#include <vector>

namespace obu {

struct RunResults {
    /// The text of summary.json.
    std::string json;
    /// The summary for a person, in whole lines.
    std::string text;
    /// A line for each requirement that does not hold, with the figure that was measured.
    std::vector<std::string> failed_requirements;
};

}  // namespace obu
