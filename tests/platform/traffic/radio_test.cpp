#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "obusim/random.h"
#include "platform/traffic/media/airtime.h"
#include "platform/traffic/media/propagation.h"
#include "platform/traffic/mobility/roads.h"
#include "played_traffic.h"

namespace obu::test {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

TrafficParams on_radio(const char* radio, KeyValues options = {}) {
    TrafficParams params;
    params.medium = medium_named(radio);
    params.options = std::move(options);
    params.own_beacon_hz = 0;
    params.event_hz = 0;
    return params;
}

/// A medium alone, with the OBU at x = 0 and senders along the x axis.
class AirBench final : public Air {
public:
    struct Settled : Fate {
        Transmission frame;
    };

    explicit AirBench(const TrafficParams& params) : medium(params.medium.create(*this, params, {})) {}

    void send(SimTime time, std::uint64_t sender, double x_m, std::size_t bytes = 178) {
        run_until(time);
        now_ = time;
        medium->transmit(
            {time, {sender, static_cast<std::uint32_t>(sender), {x_m, 0}, std::abs(x_m)}, bytes});
    }

    void run_until(SimTime time = from_seconds(1e6)) {
        while (medium->next_time() <= time) {
            ASSERT_GE(medium->next_time(), now_);
            now_ = medium->next_time();
            medium->step();
        }
    }

    double share(Fate::Kind kind) const {
        const auto found = std::count_if(settled.begin(), settled.end(),
                                         [&](const Fate& fate) { return fate.kind == kind; });
        return static_cast<double>(found) / static_cast<double>(settled.size());
    }

    SimTime now() const override { return now_; }
    const World& world() const override { return world_; }
    void settle(const Transmission& frame, const Fate& fate) override { settled.push_back({fate, frame}); }

    std::vector<Settled> settled;
    std::unique_ptr<Medium> medium;

private:
    World world_;
    SimTime now_{};
};

double winner_loss_db(double d, double h, double f) {
    const double loss = d < 4 * h * h * f / 0.3
                            ? 22.7 * std::log10(d) + 27 + 20 * std::log10(f)
                            : 40 * std::log10(d) + 7.56 - 34.6 * std::log10(h) + 2.7 * std::log10(f);
    return std::max(loss, 20 * std::log10(d) + 46.4 + 20 * std::log10(f / 5));
}

TEST(Propagation, TheLossIsThatOfWinnerB1AtEveryDistanceAndHeight) {
    RandomStream random(1, "links");
    for (const double height_m : {0.5, 1.0, 1.5, 4.0, 10.0}) {
        const Propagation propagation({5.9, -85, 23, height_m});
        for (int i = 0; i < 500; ++i) {
            const double metres = std::exp(random.uniform(0, 10));
            ASSERT_NEAR(23 - to_db(propagation.median_mw(metres)),
                        winner_loss_db(std::max(metres, 3.0), height_m, 5.9), 1e-9);
        }
    }
}

TEST(Propagation, ALoneSenderIsHeardWheneverShadowingLeavesItAboveTheThreshold) {
    for (const double fading_range_m : {400.0, 100.0}) {
        for (const double usual_m : {100.0, 350.0, 410.0, 500.0}) {
            // At 3 Mbit/s noise takes less than 1.5% of such frames.
            AirBench air(on_radio(
                "80211p", {{"channel.data_rate_mbps", 3.0}, {"channel.fading_range_m", fading_range_m}}));
            double elsewhere = 0;
            for (int i = 0; i < 5000; ++i) {
                air.send(i * milliseconds(2), 1, usual_m * fading_range_m / 400);
            }
            for (const auto& settled : air.settled) {
                elsewhere += air.medium->reaches(settled.frame, {2 * settled.frame.from.place.x, 0}) ? 1 : 0;
            }
            const double margin_db = 23 + 85 - winner_loss_db(usual_m, 1.5, 5.89);
            const double above = std::erfc(-margin_db / 3 / std::sqrt(2)) / 2;
            EXPECT_NEAR(air.share(Fate::Kind::Arrives), above, 0.025) << usual_m;
            EXPECT_NEAR(elsewhere / 5000, above, 0.025) << usual_m;
            EXPECT_EQ(air.share(Fate::Kind::LostToCollision), 0);
        }
    }
}

TEST(Propagation, AFrameReachesTheSameHearersTogetherAsOneByOne) {
    RandomStream random(1, "hearers");
    for (const char* radio : {"80211p", "cv2x"}) {
        const AirBench air(on_radio(radio, {}));
        const Transmission frame{milliseconds(7), {3, 0, {40, 4}, 40}, 300};
        std::vector<Hearer> hearers;
        std::vector<Seat> expected;
        for (Seat seat = 0; seat < 2000; ++seat) {
            const Place place{random.uniform(-900, 900), random.uniform(-10, 10)};
            hearers.push_back({seat, place, air.world().plane.distance_m(frame.from.place, place)});
            if (air.medium->reaches(frame, place)) {
                expected.push_back(seat);
            }
        }
        std::vector<Seat> reached(air.medium->keep_reached(frame, hearers.data(), hearers.size()));
        for (std::size_t index = 0; index < reached.size(); ++index) {
            reached[index] = hearers[index].seat;
        }
        EXPECT_EQ(reached, expected);
        EXPECT_NEAR(static_cast<double>(expected.size()), 1000, 400);
    }
}

TEST(Ieee80211p, SendersTakeTurnsUnlessTheyAreHiddenFromEachOther) {
    const auto collided = [](double second_m) {
        AirBench air(on_radio("80211p"));
        for (int i = 0; i < 1000; ++i) {
            air.send(i * milliseconds(10), 1, 340);
            air.send(i * milliseconds(10) + microseconds(100), 2, second_m);
        }
        return air.share(Fate::Kind::LostToCollision) / (1 - air.share(Fate::Kind::LostToDistance));
    };
    EXPECT_EQ(collided(341), 0);
    EXPECT_GT(collided(-340), 0.9);
}

TEST(Ieee80211p, AStrongerFrameWinsOnlyIfItStartsBeforeTheFirstIsDetected) {
    const auto near_one_arrives = [](microseconds delay) {
        AirBench air(on_radio("80211p", {{"channel.data_rate_mbps", 3.0}}));
        for (int i = 0; i < 1000; ++i) {
            air.send(i * milliseconds(10), 1, 340);
            air.send(i * milliseconds(10) + delay, 2, -150);
        }
        return std::count_if(air.settled.begin(), air.settled.end(), [](const auto& settled) {
            return settled.frame.from.id == 2 && settled.kind == Fate::Kind::Arrives;
        });
    };
    EXPECT_GT(near_one_arrives(microseconds(4)), 700);
    EXPECT_LT(near_one_arrives(microseconds(20)), 400);
}

TEST(Ieee80211p, ADeferredFrameFollowsAfterTheGapAndZeroToFifteenSlots) {
    AirBench air(on_radio("80211p"));
    std::set<std::int64_t> waits_us;
    for (int i = 0; i < 300; ++i) {
        air.send(i * milliseconds(10), 1, 10);
        air.send(i * milliseconds(10) + microseconds(100), 2, 20);
        air.run_until(i * milliseconds(10) + milliseconds(5));
        ASSERT_EQ(air.settled.at(0).end, i * milliseconds(10) + microseconds(344));
        waits_us.insert((air.settled.at(1).end - air.settled.at(0).end) / microseconds(1) - 344);
        air.settled.clear();
    }
    EXPECT_EQ(waits_us.size(), 16U);
    EXPECT_EQ(*waits_us.begin(), 110);
    EXPECT_EQ(*waits_us.rbegin(), 110 + 15 * 13);
}

TEST(Ieee80211p, SaturatedSendersCollideAsBianchisModelSays) {
    for (const unsigned channels : {1U, 3U}) {
        TrafficParams params =
            on_radio("80211p", {{"traffic.neighbours", 5 * channels}, {"channel.fading_range_m", 0}});
        params.beacon_hz = 1000;
        params.channels = channels;
        const Played played(params, 3);
        const ChannelReport& channel = *played.report.channel;
        // Each of the four others sends in a given slot with the chance 2 / (16 + 1).
        EXPECT_NEAR(played.count() / (played.count() + static_cast<double>(channel.lost_to_collision)),
                    std::pow(1 - 2.0 / 17, 4), 0.03);
        const double frame_s = to_seconds(airtime(played.frames[0].message.size(), 6));
        EXPECT_LT(played.count() / channels, 3 / (frame_s + 110e-6));
        EXPECT_GT(channel.lost_to_congestion, 5000U * channels);
    }
}

TEST(Cv2x, ASenderKeepsItsMillisecondForFiveToFifteenPackets) {
    AirBench air(on_radio("cv2x"));
    for (int i = 0; i < 3000; ++i) {
        air.send(i * milliseconds(100), 1, 10);
    }
    std::set<int> kept;
    int run = 0;
    for (std::size_t i = 20; i < air.settled.size(); ++i, ++run) {
        if (air.settled[i].end - air.settled[i - 1].end != milliseconds(100)) {
            kept.insert(i > 40 ? run : 10);
            run = 0;
        }
    }
    EXPECT_EQ(kept, (std::set{5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}));
}

TEST(Cv2x, SensingAvoidsMostCollisionsAndTheObuIsDeafWhileItSends) {
    AirBench air(on_radio("cv2x", {{"channel.fading_range_m", 0}}));
    for (int i = 0; i < 20000; ++i) {
        air.send(i * microseconds(500), static_cast<std::uint64_t>(i % 200), 10);
    }
    // Blind choices among 400 resources would collide in 39% of the cases. Sensing cannot see the ten or so
    // who have chosen among the same quietest 80 and not yet sent.
    EXPECT_LT(air.share(Fate::Kind::LostToCollision), 0.2);
    std::set<SimTime> own;
    std::map<SimTime, int> batches;
    for (const auto& settled : air.settled) {
        ASSERT_EQ(settled.end % milliseconds(1), SimTime{});
        if (settled.frame.from.id == Transmitter::kObu) {
            own.insert(settled.end);
        } else if (settled.kind == Fate::Kind::Arrives) {
            ++batches[settled.end];
        }
    }
    EXPECT_GT(own.size(), 95U);
    EXPECT_TRUE(std::none_of(own.begin(), own.end(), [&](SimTime end) { return batches.count(end) > 0; }));
    EXPECT_TRUE(
        std::any_of(batches.begin(), batches.end(), [](const auto& batch) { return batch.second == 4; }));
}

TEST(Cv2x, ALongerFrameTakesMoreSubchannelsAndThenMoreSubframes) {
    const AirBench air(on_radio("cv2x"));
    // A block holds 19 bytes, a subchannel has 12, and a packet's control message takes 2.
    for (const auto& [bytes, subchannels] :
         {std::pair{190, 1}, {191, 2}, {418, 2}, {419, 3}, {874, 4}, {1748, 8}}) {
        EXPECT_EQ(air.medium->airtime(bytes - kHeaderBytes), subchannels * microseconds(250)) << bytes;
    }
}

TEST(Radios, SettleEveryFrameOnceAndSoonAtAnyLoad) {
    RandomStream random(1, "loads");
    for (int round = 0; round < 30; ++round) {
        TrafficParams params =
            round % 2 == 0 ? on_radio("80211p") : on_radio("cv2x", {{"channel.subchannels", 1 + round / 3}});
        params.channels = 1 + static_cast<unsigned>(random.below(2));
        params.beacon_hz = std::exp(random.uniform(-1, 6));
        const auto senders = static_cast<std::uint64_t>(std::exp(random.uniform(0, 6)));
        const double gap_s = std::exp(random.uniform(-11, -4));
        AirBench air(params);
        SimTime time{};
        for (int i = 0; i < 2000; ++i) {
            time += from_seconds(random.exponential(gap_s)) + SimTime{1};
            air.send(time, random.below(senders), random.uniform(-900, 900), 1 + random.below(3000));
        }
        air.run_until();
        std::set<SimTime> frames;
        SimTime busy{};
        for (const auto& settled : air.settled) {
            ASSERT_TRUE(frames.insert(settled.frame.sent).second);
            ASSERT_TRUE(settled.kind == Fate::Kind::LostToCongestion ||
                        settled.end - settled.frame.sent <= milliseconds(105));
            busy += settled.busy;
        }
        EXPECT_EQ(frames.size(), 2000U) << round;
        EXPECT_LE(busy, air.now() * params.channels) << round;
    }
}

TEST(Radios, ARoadKeepsItsCountInRangeAndGoesOnAsDenselyBeyond) {
    RandomStream random(1, "roads");
    for (const std::string road : {"none", "motorway", "city", "jam"}) {
        for (const unsigned neighbours : {1U, 7U, 70U}) {
            TrafficParams params =
                on_radio("80211p", {{"traffic.road", road}, {"traffic.neighbours", neighbours}});
            params.range_m = neighbours == 70 ? 300 : random.uniform(50, 900);
            const auto mobility = make_road(params, {}, 1);
            const World& world = mobility->world();
            std::vector<Seat> arrivals;
            double farther = 0;
            for (int second = 0; second < 300; ++second) {
                const SimTime now = from_seconds(second);
                while (mobility->next_update() <= now) {
                    mobility->update(arrivals);
                }
                unsigned in_range = 0;
                for (const World::Vehicle& vehicle : world.seats) {
                    const double metres =
                        world.plane.distance_m(world.own.motion.at(now), vehicle.motion.at(now));
                    in_range += metres <= params.range_m ? 1 : 0;
                    farther += metres > 300 && metres <= 600 ? 1.0 / 300 : 0;
                }
                ASSERT_EQ(in_range, neighbours) << road << " at " << second;
            }
            // The city has 1,731 m of street within 300 m, and 7,385 m within 600 m.
            if (neighbours == 70) {
                EXPECT_NEAR(farther / 70 / (road == "city" ? 3.27 : 1), 1, 0.15) << road;
            }
        }
    }
}

TEST(Radios, MostVehiclesAreHeardBeforeTheyComeIntoRange) {
    for (const std::string road : {"motorway", "city"}) {
        TrafficParams params = on_radio("80211p", {{"traffic.road", road}, {"traffic.neighbours", 40}});
        params.beacon_hz = 2;
        const Played played(params, 40);
        std::map<VehicleIndex, double> first_heard_m;
        for (const auto& frame : played.frames) {
            first_heard_m.emplace(*frame.truth.vehicle, *frame.truth.distance_m);
        }
        std::set<VehicleIndex> neighbours;
        double from_afar = 0;
        for (const auto& [time_s, census] : played.censuses) {
            for (const auto& neighbour : census.neighbours) {
                const bool is_new = neighbours.insert(neighbour.vehicle).second;
                from_afar += is_new && time_s > 0 && first_heard_m[neighbour.vehicle] > 300 ? 1 : 0;
            }
        }
        const auto distinct = static_cast<double>(neighbours.size());
        EXPECT_GT(from_afar / (distinct - 40), 0.8) << road;
        EXPECT_NEAR(static_cast<double>(played.report.neighbours->distinct), distinct, 3) << road;
    }
}

TEST(Radios, ARoadThatWouldHoldTooManyVehiclesIsRefused) {
    TrafficParams params = on_radio("cv2x", {{"traffic.neighbours", 5000}});
    params.range_m = 1;
    EXPECT_TRUE(contains(refusal(params, 1), "the limit is 1000000; lower traffic.neighbours"));
}

}  // namespace
}  // namespace obu::test
