#include <gmock/gmock.h>

#include <set>

#include "tests/platform/obu/host.h"
#include "tests/support/reports.h"
#include "tests/support/simulate.h"

namespace obu::test {
namespace {

/// An OBU, and what it has been given.
struct Vehicle : Rig {
    enum class Given { Genuine, Forged, Own };

    using Rig::Rig;

    void receive(const Bytes& message, Given kind = Given::Genuine) {
        given.push_back({kind, message});
        obu.receive(given.size(), message);
    }

    void send() {
        given.push_back({Given::Own, {}});
        obu.send(given.size(), Road::payload(), kCam);
    }

    void expect_balanced_books() {
        ASSERT_EQ(verdicts.size(), given.size());
        std::set<Bytes> passed;
        for (const auto& [id, verdict] : verdicts) {
            const auto& [kind, bytes] = given.at(id - 1);
            const auto result = verdict.outcome;
            SCOPED_TRACE(std::string(obu.name()) + " " + std::to_string(id) + " " +
                         std::string(name_of(result)));
            EXPECT_EQ(at[Endpoint::Radio].count(id) > 0, result == Outcome::Signed);
            EXPECT_EQ(at[Endpoint::Ipm].count(id) > 0, result == Outcome::Verified || is_rejected(result));
            EXPECT_GE(*std::min_element(verdict.stages.begin(), verdict.stages.end()), SimTime());
            if (result == Outcome::Verified) {
                EXPECT_TRUE(kind == Given::Genuine && verdict.authenticated);
                EXPECT_EQ(at[Endpoint::Ipm][id].bytes, Road::payload());
                EXPECT_TRUE(passed.insert(bytes).second) << "a replay passed";
            } else if (kind == Given::Genuine && is_rejected(result)) {
                EXPECT_THAT(name_of(result), testing::AnyOf("replayed", "unknown_signer", "stale"));
            }
        }
    }

    std::vector<std::pair<Given, Bytes>> given;
};

void give_something(Vehicle& vehicle, Road& road, RandomStream& random) {
    auto request = Road::request(random.below(4));
    request.is_implicit = request.serial % 2 == 0;
    const auto choice = random.below(10);
    if (choice < 2) {
        vehicle.send();
    } else if (choice == 2) {
        vehicle.obu.change_pseudonym();
    } else if (choice == 3 && !vehicle.given.empty()) {
        const auto [kind, bytes] = vehicle.given[random.below(vehicle.given.size())];
        kind == Vehicle::Given::Own ? vehicle.send() : vehicle.receive(bytes, kind);
    } else {
        const auto message = road.message(road.authority().issue(request), random.chance(0.7), choice == 4);
        vehicle.receive(choice == 5 ? road.encrypted(message) : message,
                        choice == 4 ? Vehicle::Given::Forged : Vehicle::Given::Genuine);
    }
}

TEST_P(ObuInEitherMode, TwoObusThatAreResetInMidRunCarryOnWithBalancedBooks) {
    Road road(tag_backend());
    RandomStream random(1, "resets");
    const ExpectedReports shortened_queues("obusim/parameters");
    std::vector<std::unique_ptr<Vehicle>> vehicles(24);
    for (std::size_t index = 0; index < vehicles.size(); ++index) {
        const auto params = index < 2 ? road.obu(GetParam()) : random_design(road, GetParam(), random);
        vehicles[index] = std::make_unique<Vehicle>(sc_core::sc_gen_unique_name("obu"), params);
        vehicles[index]->obu.probes().delivery.connect([&vehicles, index](const Delivery& sent) {
            if (sent.endpoint == Endpoint::Radio) {
                vehicles[index ^ 1]->receive(sent.bytes.copy());
            }
        });
    }
    // From a few clock cycles to a few jobs, so that resets meet messages at every stage.
    const auto pause = [&random] {
        return SimTime(1) + from_seconds(1e-7 * std::pow(1e5, random.uniform()));
    };

    for (std::size_t first = 0; first < vehicles.size(); first += 2) {
        const std::array pair{vehicles[first].get(), vehicles[first + 1].get()};
        const auto act = [&] {
            auto& vehicle = *pair[random.below(2)];
            random.chance(0.12) ? vehicle.obu.reset() : give_something(vehicle, road, random);
        };
        for (int step = 0; step < 300; ++step) {
            run_until(now() + pause());
            act();
        }
        const auto process = sc_core::sc_spawn([&] {
            for (int step = 0; step < 300; ++step) {
                sc_core::wait(to_sc_time(pause()));
                act();
            }
        });
        while (!process.terminated()) {
            const auto end = now() + milliseconds(10);
            pair[0]->obu.allow_lead_until(end);
            run_until(end);
        }
        for (auto* vehicle : {pair[0], pair[1], pair[0]}) {
            vehicle->drain();
        }
        for (auto* vehicle : pair) {
            vehicle->receive(road.message(road.sender(9)));
            vehicle->drain();
            EXPECT_EQ(name_of(vehicle->outcome(vehicle->given.size())), "verified");
            EXPECT_EQ(vehicle->obu.stall(), std::nullopt);
            vehicle->expect_balanced_books();
            EXPECT_TRUE(
                std::any_of(vehicle->verdicts.begin(), vehicle->verdicts.end(),
                            [](const auto& entry) { return entry.second.outcome == Outcome::Reset; }));
        }
    }
}

TEST_P(ObuInEitherMode, AfterAResetAtAnyCycleOfAMessageTheNextTakesAsLongAsInANewObu) {
    Road road(tag_backend());
    auto params = road.obu(GetParam());
    params.engines = engines("custom");
    params.engines.clock_mhz = 50'000;
    Vehicle vehicle("obu", params);
    const auto sender = road.sender(1);
    const auto latency = [&] {
        run_until(std::chrono::ceil<milliseconds>(now()) + milliseconds(1));
        const auto start = now();
        vehicle.receive(road.message(sender));
        vehicle.drain();
        return vehicle.at[Endpoint::Ipm].at(vehicle.given.size()).time - start;
    };
    const auto of_new_obu = latency();
    for (SimTime delay{}; delay < of_new_obu + microseconds(20); delay += 3 * kCycleAt50Mhz) {
        vehicle.obu.reset();
        const auto message = road.message(sender);
        vehicle.receive(road.encrypted(message));
        vehicle.send();
        run_until(now() + delay);
        vehicle.obu.reset();
        vehicle.drain();
        // A frame that was crossing the bus may have filled the cache again.
        vehicle.obu.reset();
        ASSERT_EQ(latency().count(), of_new_obu.count()) << "after a reset at " << delay.count() << " ps";
    }
    vehicle.expect_balanced_books();
}

TEST(Reset, KeepsThePseudonymAndTheReplayFilterAndRepeatsNoNonce) {
    Road road(openssl_backend());
    std::vector<std::unique_ptr<Vehicle>> vehicles;
    for (const auto nonces : {NonceKind::Lfsr, NonceKind::HmacDrbg, NonceKind::Rfc6979}) {
        auto params = road.obu(Timing::Loose);
        params.nonces = nonces;
        vehicles.push_back(std::make_unique<Vehicle>(sc_core::sc_gen_unique_name("obu"), params));
    }
    const auto second_pseudonym = road.obu(Timing::Loose).keys.pseudonyms.at(1).certificate;
    for (auto& vehicle : vehicles) {
        const auto message = road.message(road.sender(1));
        vehicle->obu.change_pseudonym();
        std::set<Bytes> seen;
        for (int life = 0; life < 4; ++life) {
            vehicle->send();
            vehicle->receive(message);
            vehicle->drain();
            const MessageId last = vehicle->given.size();
            EXPECT_EQ(name_of(vehicle->outcome(last)), life == 0 ? "verified" : "replayed");
            const Bytes sent = vehicle->at[Endpoint::Radio].at(last - 1).bytes;
            EXPECT_EQ(parse_secured_message(sent).signed_data.certificate->encoded.copy(), second_pseudonym);
            // A message ends with r and s, and r depends on the nonce alone.
            EXPECT_TRUE(seen.emplace(sent.end() - 64, sent.end() - 32).second);
            vehicle->obu.reset();
        }
    }
}

TEST_P(ObuInEitherMode, EachRequestOnTheSocketsGetsOneAnswerThroughResets) {
    Road road(tag_backend());
    auto params = road.obu(GetParam());
    params.engines = engines("huang");
    Host host("host", params);
    RandomStream random(1, "resets");
    constexpr MessageId kRequests = 300;
    sc_core::sc_spawn([&] {
        for (int reset = 0; reset < 100; ++reset) {
            sc_core::wait(to_sc_time(from_seconds(random.exponential(3e-4))));
            host.security.reset();
        }
    });
    simulate([&] {
        for (MessageId id = 1; id <= kRequests; ++id) {
            id % 5 == 0 ? host.send(id) : host.receive(id, road.message(road.sender(1)));
            sc_core::wait(to_sc_time(from_seconds(random.chance(0.8) ? 0 : random.exponential(5e-4))));
        }
    });
    std::map<Outcome, int> counts;
    for (MessageId id = 1; id <= kRequests; ++id) {
        ASSERT_EQ(host.answers[id].size(), 1U) << id;
        ++counts[host.answers[id].front().outcome];
    }
    EXPECT_GT(counts[Outcome::Reset], 50);
    EXPECT_GT(counts[Outcome::Verified], 0);
}

TEST(Reset, SparesAMessageWhoseAnnotatedTimeLiesAfterIt) {
    Road road(tag_backend());
    Host host("host", road.obu(Timing::Loose));
    simulate([&] {
        host.receive(1, road.message(road.sender(1)));
        host.receive(2, road.message(road.sender(1)), microseconds(1));
        host.security.reset();
    });
    EXPECT_EQ(host.answers.at(1).at(0).outcome, Outcome::Reset);
    EXPECT_EQ(host.answers.at(2).at(0).outcome, Outcome::Verified);
}

TEST(Reset, StopsTheTimerAndStartsTheFirmwareAsAtPowerOn) {
    auto params = Road(tag_backend()).obu(Timing::Loose);
    AssemblerOptions options;
    options.built_in = firmware_files();
    params.controller.program = assemble_text("boot.psm", R"(
        INCLUDE "registers.psm"
        FETCH s1, 00
        OR s1, s2
        INPUT s0, TIMER_PERIOD_0
        OR s1, s0
        INPUT s0, EVENT_COUNT
        OR s1, s0
        OUTPUT s1, CONSOLE_HEX
        LOAD s2, 01
        STORE s2, 00
        OUTPUT s2, TIMER_PERIOD_0
        OUTPUT s3, TIMER_PERIOD_1
        here: JUMP here)",
                                              options);
    Obu obu("obu", params);
    std::string console;
    obu.probes().console.connect([&](const ConsoleLine& line) { console += std::string(line.text) + ";"; });
    for (int life = 1; life <= 3; ++life) {
        // At the very moment of a tick, since the eleventh instruction starts the timer.
        run_until(life * (milliseconds(5) + 20 * kCycleAt50Mhz));
        obu.reset();
    }
    EXPECT_EQ(console, "00;00;00;");
}

TEST(Reset, IsRefusedFromInsideTheObusOwnWork) {
    Road road(tag_backend());
    Vehicle vehicle("obu", road.obu(Timing::Loose));
    vehicle.obu.probes().verdict.connect([&](const Verdict&) { vehicle.obu.reset(); });
    vehicle.obu.probes().delivery.connect([&](const Delivery&) { vehicle.obu.reset(); });
    const ExpectedReports refusals("obusim/reset");
    vehicle.receive(road.message(road.sender(1)));
    vehicle.drain();
    EXPECT_THAT(refusals.messages,
                testing::ElementsAre(testing::HasSubstr("a process of your own"), testing::_));
    vehicle.expect_balanced_books();
}

}  // namespace
}  // namespace obu::test
