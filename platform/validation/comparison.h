#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace obu {

/// What agreement with a figure shows.
enum class Role {
    /// The figure had no part in building the model, so agreement is evidence.
    Prediction,
    /// The model was given the figure, or shaped with it in view.
    Input,
    /// Another row's cycles at another clock.
    Repeat,
    /// A closed form, which checks the simulator and says nothing of hardware.
    Theory,
};
inline constexpr std::array<std::string_view, 4> kRoleNames{"prediction", "input", "repeat", "theory"};

/// A figure from a paper or from theory, beside the model's.
struct Comparison {
    /// An engine's or a radio's name, or "obu".
    std::string engine;
    std::string variant;
    std::string curve;
    std::string quantity;
    std::string unit;
    double published = 0;
    double simulated = 0;
    double tolerance_percent = 0;
    Role role = Role::Prediction;
    std::string paper;
    std::string source;
    std::string note;
    /// Why a faithful model may miss the tolerance; empty if it must not.
    std::string deviation;

    double error_percent() const { return 100 * (simulated - published) / published; }
    bool is_within_tolerance() const;
    bool is_known_deviation() const { return !is_within_tolerance() && !deviation.empty(); }
    bool has_failed() const { return !is_within_tolerance() && deviation.empty(); }
};

std::string comparisons_as_text(const std::vector<Comparison>& rows);
std::string comparisons_as_markdown(const std::vector<Comparison>& rows);
std::string comparisons_as_json(const std::vector<Comparison>& rows);

}  // namespace obu
