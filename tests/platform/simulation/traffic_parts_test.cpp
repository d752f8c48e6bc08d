// An input, a medium and a station from outside the library, through its public headers alone.

#include <gmock/gmock.h>

#include <deque>

#include "obusim/errors.h"
#include "obusim/simulation.h"
#include "obusim/traffic.h"

namespace obu {
namespace {

/// Cars that stand in a row, the first 10 m from the OBU.
class CarPark final : public Mobility {
public:
    explicit CarPark(unsigned cars) : cars_(cars) {}

    SimTime next_update() const override { return world_.own.is_present ? kNever : SimTime{}; }

    bool update(std::vector<Seat>& arrivals) override {
        world_.own.is_present = true;
        for (Seat seat = 0; seat < cars_; ++seat) {
            world_.seats.push_back({seat, true, {{}, {10.0 * (seat + 1), 0}}});
            arrivals.push_back(seat);
        }
        return true;
    }

    void add_figures(PartFigures& figures) const override { figures["source.row_m"] = 10.0 * cars_; }

private:
    unsigned cars_;
};

/// Holds frames until the next whole millisecond, and then delivers those from within its reach.
class SlottedMedium final : public Medium {
public:
    SlottedMedium(Air& air, double reach_m) : air_(air), reach_m_(reach_m) {}

    SimTime airtime(std::size_t /*bytes*/) const override { return std::chrono::milliseconds(1); }
    void transmit(const Transmission& frame) override { held_.push_back(frame); }

    SimTime next_time() const override {
        return held_.empty() ? kNever : std::chrono::ceil<std::chrono::milliseconds>(held_.front().sent);
    }

    void step() override {
        for (const Transmission& frame : std::exchange(held_, {})) {
            const bool arrives = reaches(frame, air_.world().own.motion.at(air_.now()));
            air_.settle(frame, {arrives ? Fate::Kind::Arrives : Fate::Kind::LostToDistance, air_.now(),
                                airtime(frame.bytes)});
            ++settled_;
        }
    }

    bool reaches(const Transmission& frame, Place listener) override {
        return air_.world().plane.distance_m(frame.from.place, listener) <= reach_m_;
    }

    void add_figures(PartFigures& figures) const override { figures["channel.slotted.frames"] = settled_; }

private:
    Air& air_;
    double reach_m_;
    std::vector<Transmission> held_;
    double settled_ = 0;
};

/// Stands 12 m on the other side of the OBU, and answers each frame of others that it hears.
class Echo final : public Station {
public:
    Echo(Scene& scene, SimTime delay)
        : scene_(scene),
          delay_(delay),
          radio_{scene.new_transmitter(), 0, {-12, 0}, 12},
          signer_(scene.new_pseudonym()) {}

    SimTime next_time() const override { return due_.empty() ? kNever : due_.front(); }

    void step() override {
        due_.pop_front();
        scene_.send({signer_, {{}, radio_.place}, scene_.clock()}, radio_);
    }

    void hear(const Transmission& frame, const Fate& fate) override {
        if (frame.from.id != radio_.id && scene_.reaches(frame, radio_.place)) {
            due_.push_back(fate.end + delay_);
            ++(frame.from.id == Transmitter::kObu ? from_obu_ : from_others_);
        }
    }

    void add_figures(PartFigures& figures) const override {
        figures["echo.from_obu"] = from_obu_;
        figures["echo.from_others"] = from_others_;
    }

private:
    Scene& scene_;
    SimTime delay_;
    Transmitter radio_;
    std::shared_ptr<Pseudonym> signer_;
    std::deque<SimTime> due_;
    double from_obu_ = 0;
    double from_others_ = 0;
};

Parts with_toys() {
    Parts parts = builtin_parts();
    parts.inputs.push_back({"car_park",
                            InputKind::Positions,
                            false,
                            {{integer_key("traffic.cars", 1, 0, 100, "", "In the row.")}},
                            [](const TrafficParams& params, const TrafficRun& run) {
                                const auto cars = static_cast<unsigned>(params.number("traffic.cars"));
                                return traffic_among(std::make_unique<CarPark>(cars), params, run);
                            }});
    parts.media.push_back({"slotted",
                           {{number_key("channel.reach_m", 100, 0, 1000, "m", "How far a frame carries.")}},
                           [](Air& air, const TrafficParams& params, const TrafficRun& /*run*/) {
                               return std::make_unique<SlottedMedium>(air, params.number("channel.reach_m"));
                           }});
    parts.stations.push_back(
        {"echo",
         {{number_key("traffic.echo_ms", 0, -10, 10, "ms", "Before an answer. 0: no echo.")}},
         [](Scene& scene, const TrafficParams& params, const TrafficRun& /*run*/) {
             const SimTime delay = from_seconds(params.number("traffic.echo_ms") / 1000);
             return delay != SimTime{} ? std::make_unique<Echo>(scene, delay) : nullptr;
         }});
    return parts;
}

Config toy_config(std::vector<std::string> assignments, const Parts& parts = with_toys()) {
    assignments.insert(
        assignments.begin(),
        {"traffic.source=car_park", "traffic.cars=3", "channel.model=slotted", "channel.reach_m=25",
         "traffic.jitter_ms=0", "traffic.event_hz=0", "run.duration_s=1", "run.crypto=none"});
    return load_config({"huang"}, assignments, parts);
}

TEST(TrafficParts, ToysOfEachKindRunEndToEndWithTheirKeysAndFigures) {
    const Config config = toy_config({"traffic.echo_ms=0.1", "run.crypto=openssl"});
    EXPECT_THAT(config.warnings, testing::IsEmpty());
    SimulationOptions options;
    // Each sends 10 beacons. The OBU hears the cars at 10 and 20 m, and the echo hears the OBU and the first
    // car.
    options.requirements = {"source.row_m==30",
                            "echo.from_obu==10",
                            "echo.from_others==10",
                            "channel.slotted.frames==60",
                            "channel.lost_to_distance==10",
                            "channel.busy_ratio==0.06",
                            "rx.offered==40",
                            "rx.verified==40",
                            "tx.signed==10"};
    Simulation simulation(config, options);
    std::vector<SimTime> into_slot;
    simulation.probes().activity.connect([&](const Activity& activity) {
        if (activity.block == Block::Parser) {
            into_slot.push_back(activity.start % std::chrono::milliseconds(1));
        }
    });
    const RunResults results = simulation.run().results;
    EXPECT_THAT(results.failed_requirements, testing::IsEmpty());
    EXPECT_THAT(results.json, testing::HasSubstr("\"reach_m\": 25"));
    EXPECT_THAT(results.json, testing::HasSubstr("\"distinct\": null"));
    EXPECT_THAT(into_slot, testing::AllOf(testing::SizeIs(40),
                                          testing::Each(testing::Lt(std::chrono::microseconds(50)))));
}

TEST(TrafficParts, AKeyOfAPartThatIsNotChosenGetsAWarning) {
    EXPECT_THAT(load_config({}, {"traffic.cars=2", "channel.reach_m=5"}, with_toys()).warnings,
                testing::ElementsAre("--set: traffic.cars has no effect without traffic.source = car_park",
                                     "--set: channel.reach_m has no effect without channel.model = slotted"));
    EXPECT_THAT(toy_config({"traffic.neighbours=5"}).warnings,
                testing::ElementsAre(testing::HasSubstr("without traffic.source = neighbours or poisson")));
}

TEST(TrafficParts, AStepInThePastEndsTheRun) {
    Simulation simulation(toy_config({"traffic.echo_ms=-1"}), {});
    EXPECT_THAT([&] { simulation.run(); },
                testing::ThrowsMessage<SimulationError>(testing::HasSubstr("in the past")));
}

TEST(TrafficParts, NoFigureOfAPartReplacesOneOfTheSummary) {
    struct Boaster final : Station {
        SimTime next_time() const override { return kNever; }
        void step() override {}
        void add_figures(PartFigures& figures) const override { figures["rx.loss"] = 0; }
    };
    Parts parts = with_toys();
    parts.stations.push_back(
        {"boaster", {}, [](auto&, const auto&, const auto&) { return std::make_unique<Boaster>(); }});
    EXPECT_THAT(
        [&] { Simulation(toy_config({}, parts), {}).run(); },
        testing::ThrowsMessage<SimulationError>(testing::HasSubstr("\"rx.loss\", which the summary has")));
}

}  // namespace
}  // namespace obu
