#pragma once

#include <string>
#include <string_view>

#include "platform/results/summary/summary_json.h"

namespace obu {

inline constexpr const char* kLossFigure = "rx.loss";
inline constexpr const char* kDesignLossFigure = "rx.design_loss";
inline constexpr const char* kOwnLossFigure = "tx.loss";

/// The full name of the figure that the user means, in any letter case or by a short form. `known` are the
/// figures of some run. Throws InputError.
std::string figure_named(std::string_view typed, const FigureTable& known);

/// How a figure is shown to people.
struct FigureUnit {
    /// Empty if the figure has no unit.
    std::string_view symbol;
    /// From the summary's number to that unit: a share is shown in per cent.
    double scale = 1;
    /// The most that the summary's number can be.
    Figure most;
};

/// Of a figure or a config key, from the unit that its name carries.
FigureUnit figure_unit(std::string_view name);

/// A loss, or a latency, that a limit is meant to keep down.
bool is_loss_figure(std::string_view name);
bool is_latency_figure(std::string_view name);

}  // namespace obu
