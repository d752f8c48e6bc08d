#include "platform/traffic/media/propagation.h"

namespace obu {
namespace {

double normal_share_below(double deviations) {
    return std::erfc(-deviations / M_SQRT2) / 2;
}

/// The point between `low` and `high` from which `is_past` holds.
template <typename Test>
double first_point(double low, double high, const Test& is_past) {
    constexpr int kHalvings = 32;
    for (int i = 0; i < kHalvings; ++i) {
        const double middle = (low + high) / 2;
        (is_past(middle) ? high : low) = middle;
    }
    return high;
}

}  // namespace

Propagation::Propagation(const Params& params)
    : free_space_gain_(from_db(-46.4 - 20 * std::log10(params.carrier_ghz / 5))),
      near_gain_(from_db(-27 - 20 * std::log10(params.carrier_ghz))),
      far_gain_(
          from_db(-7.56 + 34.6 * std::log10(params.antenna_height_m) - 2.7 * std::log10(params.carrier_ghz))),
      free_space_until_m_(std::pow(near_gain_ / free_space_gain_, 1 / (kNearExponent - 2))),
      breakpoint_m_(4 * params.antenna_height_m * params.antenna_height_m * params.carrier_ghz / 0.3),
      threshold_mw_(from_db(params.threshold_dbm)),
      power_mw_(from_db(params.power_dbm)),
      shrink_(params.stretch > 0 ? 1 / params.stretch : 0) {
    const auto count = static_cast<double>(shadowing_.size());
    for (std::size_t i = 0; i < shadowing_.size(); ++i) {
        const double share = (static_cast<double>(i) + 0.5) / count;
        const double deviations = first_point(-4, 4, [&](double x) { return normal_share_below(x) > share; });
        shadowing_[i] = static_cast<float>(from_db(kShadowingDb * deviations));
        mean_shadowing_ += shadowing_[i] / count;
    }
}

double Propagation::sensed_share(double distance_m) const {
    return normal_share_below(to_db(median_mw(distance_m) / threshold_mw_) / kShadowingDb);
}

double Propagation::horizon_m() const {
    constexpr double kFarthestM = 1e6;
    const double faintest_mw = threshold_mw_ * from_db(-4 * kShadowingDb);
    return shrink_ == 0 ? 0
                        : first_point(0, kFarthestM, [&](double d) { return median_mw(d) < faintest_mw; });
}

}  // namespace obu
