#include <algorithm>
#include <deque>

#include "obusim/traffic.h"
#include "platform/traffic/registries.h"
#include "platform/traffic/stations/poisson_process.h"

namespace obu {
namespace {

constexpr const char* kFloodKey = "traffic.flood_hz";
constexpr const char* kReplayKey = "traffic.replay_fraction";

/// A radio that keeps its distance from the OBU.
class Attacker : public Station {
protected:
    Attacker(Scene& scene, const TrafficParams& params)
        : scene_(scene),
          id_(scene.new_transmitter()),
          distance_m_(params.number("traffic.attacker_distance_m")) {}

    Motion motion() const {
        Motion motion = scene_.world().own.motion;
        motion.start = scene_.world().plane.north_of(motion.start, distance_m_);
        return motion;
    }

    Transmitter on_channel(std::uint32_t channel) const {
        return {id_, channel, motion().at(scene_.now()), distance_m_};
    }

    Scene& scene_;

private:
    std::uint64_t id_;
    double distance_m_;
};

/// Sends beacons at random times, each under a new valid certificate.
class Flooder final : public Attacker {
public:
    Flooder(Scene& scene, const TrafficParams& params, std::uint64_t seed)
        : Attacker(scene, params), times_(params.number(kFloodKey), {seed, "flood"}) {}

    SimTime next_time() const override { return times_.next_time(); }

    void step() override {
        times_.advance();
        Broadcast beacon{scene_.new_pseudonym(), motion(), scene_.clock()};
        beacon.is_flood = true;
        scene_.send(beacon, on_channel(0));
    }

    AirLoad load_beside(const AirLoad& /*neighbours*/) const override {
        AirLoad load;
        load.add(times_.rate_hz(), scene_.airtime(false, true));
        return load;
    }

private:
    PoissonProcess times_;
};

/// Sends first fragments at random times, and never the rest.
class FragmentFlooder final : public Attacker {
public:
    FragmentFlooder(Scene& scene, const TrafficParams& params, std::uint64_t seed)
        : Attacker(scene, params),
          times_(params.fragment_flood_hz, {seed, "fragment flood"}),
          fragment_{scene.new_pseudonym()} {
        fragment_.damage = Damage::LoneFragment;
    }

    SimTime next_time() const override { return times_.next_time(); }

    void step() override {
        times_.advance();
        scene_.send(fragment_, on_channel(0));
    }

private:
    PoissonProcess times_;
    Broadcast fragment_;
};

/// Records a share of the honest frames, and sends each again after a fixed delay.
class Replayer final : public Attacker {
public:
    Replayer(Scene& scene, const TrafficParams& params, std::uint64_t seed)
        : Attacker(scene, params),
          share_(params.number(kReplayKey)),
          delay_(wait_of(params.number("traffic.replay_delay_ms") / 1000)),
          random_(seed, "replay") {}

    SimTime next_time() const override {
        return recorded_.empty() ? kNever : std::max(recorded_.front().sent + delay_, scene_.now());
    }

    void step() override {
        const Transmission frame = std::move(recorded_.front());
        recorded_.pop_front();
        scene_.replay(frame, on_channel(frame.from.channel));
    }

    void hear(const Transmission& frame, const Fate& fate) override {
        const bool is_honest = frame.from.id != Transmitter::kObu && frame.truth.fault == Fault::None;
        // Only what the OBU heard: a copy of anything else would be news to it, and no replay.
        if (is_honest && random_.chance(share_) && fate.kind == Fate::Kind::Arrives) {
            recorded_.push_back(frame);
        }
    }

    AirLoad load_beside(const AirLoad& neighbours) const override {
        return {neighbours.frames_per_s * share_, neighbours.busy * share_};
    }

private:
    double share_;
    SimTime delay_;
    RandomStream random_;
    std::deque<Transmission> recorded_;
};

/// It takes part if the first of its `keys` is above 0.
template <typename Kind>
StationType attacker_type(std::string name, std::vector<PartKey> keys) {
    keys.push_back({number_key("traffic.attacker_distance_m", 20, 0, 100'000, "m",
                               "Of the attacker who replays or floods."),
                    "traffic.replay_fraction, traffic.flood_hz or traffic.fragment_flood_hz above 0",
                    [](const TrafficParams& params) {
                        const auto is_on = [&](const char* key) {
                            return params.options.count(key) > 0 && params.number(key) > 0;
                        };
                        return is_on(kReplayKey) || is_on(kFloodKey) || params.fragment_flood_hz > 0;
                    }});
    return {std::move(name), keys,
            [strength = keys.front().spec.name](Scene& scene, const TrafficParams& params,
                                                const TrafficRun& run) {
                return params.number(strength) > 0 ? std::make_unique<Kind>(scene, params, run.seed)
                                                   : nullptr;
            }};
}

}  // namespace

StationType flooding_attacker() {
    return attacker_type<Flooder>(
        "flood", {{number_key(kFloodKey, 0, 0, 100'000, "Hz",
                              "An attacker's beacons, each under a new valid certificate.")}});
}

StationType fragment_flooding_attacker() {
    return {"fragment flood", {}, [](Scene& scene, const TrafficParams& params, const TrafficRun& run) {
                return params.fragment_flood_hz > 0
                           ? std::make_unique<FragmentFlooder>(scene, params, run.seed)
                           : nullptr;
            }};
}

StationType replaying_attacker() {
    return attacker_type<Replayer>(
        "replay", {{number_key(kReplayKey, 0, 0, 1, "", "Honest messages that an attacker sends again.")},
                   {number_key("traffic.replay_delay_ms", 500, 0, 60'000, "ms",
                               "How long the attacker holds a message back."),
                    "traffic.replay_fraction above 0",
                    [](const TrafficParams& params) { return params.number(kReplayKey) > 0; }}});
}

}  // namespace obu
