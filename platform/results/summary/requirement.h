#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/results/summary/summary_json.h"

namespace obu {

/// A condition on one figure of the summary, such as "rx.loss<0.01".
class Requirement {
public:
    /// `known` are the figures of a run without traffic. Throws InputError.
    Requirement(std::string_view text, const FigureTable& known);

    /// Why it does not hold, if it does not. A figure without samples meets no condition.
    std::optional<std::string> failure(const FigureTable& figures) const;

private:
    std::string text_;
    std::string name_;
    std::string comparison_;
    double limit_ = 0;
};

}  // namespace obu
