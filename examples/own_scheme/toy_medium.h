#pragma once

#include <obusim/traffic.h>

#include <algorithm>

/// A wire on which frames take turns and none is lost.
class ToyMedium final : public obu::Medium {
public:
    ToyMedium(obu::Air& air, double mbps) : air_(air), mbps_(mbps) {}

    obu::SimTime airtime(std::size_t bytes) const override {
        return obu::from_seconds(8e-6 * static_cast<double>(bytes) / mbps_);
    }

    void transmit(const obu::Transmission& frame) override {
        largest_ = std::max(largest_, frame.bytes);
        free_at_ = std::max(free_at_, frame.sent) + airtime(frame.bytes);
        air_.settle(frame, {obu::Fate::Kind::Arrives, free_at_, airtime(frame.bytes)});
    }

    void add_figures(obu::PartFigures& figures) const override {
        figures["channel.largest_bytes"] = static_cast<double>(largest_);
    }

private:
    obu::Air& air_;
    double mbps_;
    obu::SimTime free_at_{};
    std::size_t largest_ = 0;
};

inline obu::MediumType toy_medium() {
    return {"toy",
            {{obu::number_key("channel.wire_mbps", 100, 1, 10'000, "Mbit/s", "The wire's rate.")}},
            [](obu::Air& air, const obu::TrafficParams& params, const obu::TrafficRun& /*run*/) {
                return std::make_unique<ToyMedium>(air, params.number("channel.wire_mbps"));
            }};
}
