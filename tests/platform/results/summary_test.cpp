#include "figures.h"
#include "obusim/errors.h"

namespace obu::test {
namespace {

using Kind = CacheEvent::Kind;

TEST_F(Figures, WithoutSamplesAreNull) {
    run_until(1000);
    for (const char* name :
         {"rx.loss", "latency_ms.rx.p99", "latency_ms.tx.mean", "latency_ms.rx_stages.engine",
          "cache.hit_rate", "source.neighbours.mean", "utilisation.signing_engine", "bottleneck",
          "awareness.age_ms.max", "awareness.never_heard", "area.total", "energy.total_mj"}) {
        EXPECT_TRUE(is_null(name)) << name;
    }
    expect("throughput_per_s.verified", 0);
}

TEST_F(Figures, HoldNothingOfTheHost) {
    end.config = {{"run.threads", std::int64_t{4}},
                  {"run.seed", std::int64_t{7}},
                  {"traffic.ego", std::string("\xE9")}};
    run_until(1);
    EXPECT_EQ(at("config.run").dump(), R"({"seed":7})");
}

TEST_F(Figures, LossCountsHonestMessagesThatEndedAnywhereButAtTheIpm) {
    pass(arrive(0), 10);
    decide(arrive(1), 11, Outcome::UnknownSigner);
    decide(arrive(2), 12, Outcome::QueueFull);
    decide(arrive(3), 13, Outcome::Skipped);
    decide(arrive(4, faulty(Fault::ForgedSignature)), 14, Outcome::BadSignature);
    arrive(5);
    run_until(100);
    expect("rx.offered", 6);
    expect("rx.verified", 1);
    expect("rx.rejected", 2);
    expect("rx.dropped", 2);
    expect("rx.in_flight", 1);
    expect("rx.loss", 0.75);
}

TEST_F(Figures, AMessageIsInFlightUntilItsLastByteEvenIfTheModelRanAhead) {
    const MessageId undelivered = arrive(1);
    decide(undelivered, 2, Outcome::Verified);
    pass(arrive(3), 10.001);
    const MessageId late = arrive(4);
    cache(Kind::Miss, 10.001, late, 1);
    decide(late, 10.001, Outcome::UnknownSigner);
    decide(show(5, OwnMessage{}), 6, Outcome::Signed);
    pass(arrive(7), 10);
    run_until(10);
    expect("rx.in_flight", 3);
    expect("rx.verified", 1);
    expect("tx.in_flight", 1);
    expect("cache.lookups", 0);
}

TEST_F(Figures, AnIdleObusLastVerdictCounts) {
    decide(arrive(1), 10.001, Outcome::Stale);
    end.obu_is_idle = true;
    run_until(10);
    expect("rx.outcomes.stale", 1);
}

TEST_F(Figures, TheWarmUpLeavesOutMessagesByArrivalAndClipsRates) {
    params.warmup = ms(100);
    const MessageId early = arrive(99.999);
    cache(Kind::Miss, 101, early, 1);
    pass(early, 150);
    const MessageId measured = arrive(100);
    cache(Kind::Hit, 151, measured, 1);
    pass(measured, 170);
    run_until(600);
    expect("rx.offered", 1);
    expect("latency_ms.rx.mean", 70);
    expect("cache.hit_rate", 1);
    expect("throughput_per_s.verified", 2 / 0.5);
}

TEST_F(Figures, UtilisationIsClippedToTheWindowAndSharedAmongEngines) {
    params.warmup = ms(100);
    obu.engines.count = 2;
    work(Block::Engine, 50, 120, kNoMessage, 0);
    work(Block::Engine, 190, 260, kNoMessage, 1);
    work(Block::Engine, 300, 400, kNoMessage, 1);
    work(Block::Hash, 0, 125);
    arrive(110);
    run_until(200);
    expect("utilisation.engine", (20 + 10) / 200.0);
    expect("utilisation.hash", 0.25);
    EXPECT_EQ(text("bottleneck"), "hash");
}

TEST_F(Figures, LongWorkWithoutAStimulusIsAllCounted) {
    for (int span = 0; span < 30'000; ++span) {
        work(Block::Controller, span, span + 0.5);
    }
    run_until(30'000);
    expect("utilisation.controller", 0.5);
}

TEST_F(Figures, TheBusStageTakesWhatTheOthersLeave) {
    for (const double held : {4.0, 8.0}) {
        Verdict verdict = Bench::verdict(arrive(held * 10), held * 11 + 2, Outcome::Verified);
        verdict.stages[static_cast<std::size_t>(Stage::Queue)] = ms(1);
        verdict.stages[static_cast<std::size_t>(Stage::Engine)] = verdict.engine_held = ms(held);
        verdict.engine_cycles = static_cast<Cycles>(held * 100);
        probes.verdict(verdict);
        deliver(verdict.message, held * 11 + 3);
    }
    run_until(100);
    expect("latency_ms.rx.mean", 9);
    expect("latency_ms.rx_stages.engine", 6);
    expect("latency_ms.rx_stages.bus", 2);
    expect("engine.rx.mean_cycles", 600);
    expect("engine.rx.mean_square_held_ms2", 40);
    expect("engine.rx.mean_wait_ms", 1);
}

TEST_F(Figures, EachFaultIsChargedItsEngineTime) {
    const MessageId honest = arrive(0);
    const MessageId forged = arrive(0, faulty(Fault::ForgedCertificate));
    work(Block::Engine, 0, 10, honest);
    work(Block::Engine, 10, 40, forged);
    decide(forged, 40, Outcome::BadCertificate);
    run_until(100);
    expect("faults.forged_certificate.engine_share", 0.75);
    expect("faults.forged_certificate.outcomes.bad_certificate", 1);
    EXPECT_TRUE(contains(results.text, "forged_certificate took 75.0%"));
}

TEST_F(Figures, TheAgeOfAPeriodicBeaconIsItsLatencyPlusHalfItsPeriod) {
    params.warmup = ms(1000);
    for (int time = 0; time < 3000; time += 100) {
        show(time, Census{{{0, 70}}});
        pass(beacon(time, 0, 70), time + 10);
    }
    run_until(3000);
    expect("awareness.age_ms.mean", 60);
    expect("awareness.age_ms.max", 110);
    expect("awareness.heard_share", 1);
    expect("awareness.by_distance.1.neighbour_s", 2);
    EXPECT_TRUE(is_null("awareness.by_distance.0.age_ms.mean"));
    EXPECT_TRUE(at("awareness.worst_heard").empty());
}

TEST_F(Figures, ANeighbourThatIsNeverHeardWeighsOnEveryFigure) {
    for (int time = 0; time < 10'000; time += 100) {
        show(time, Census{{{0, 10}, {1, 120 - time / 1000.0}}});
        pass(beacon(time, 0, 10), time);
        decide(beacon(time, 1, 120), time, Outcome::UnknownSigner);
    }
    run_until(10'000);
    expect("awareness.age_ms.mean", (50 + 5000) / 2.0);
    expect("awareness.heard_share", 0.5);
    expect("awareness.cryptographic_loss", 0.5);
    expect("awareness.by_distance.2.cryptographic_loss", 1);
    expect("awareness.never_heard", 1);
    expect("awareness.first_verified_ms.mean", 5000);
    EXPECT_EQ(at("awareness.worst_heard").size(), 1U);
    EXPECT_EQ(text("awareness.worst_heard.0.vehicle"), "car1");
    expect("awareness.worst_heard.0.unheard_s", 10);
    expect("awareness.worst_heard.0.nearest_unheard_m", 110.1);
}

TEST_F(Figures, AVehicleThatReturnsIsANewContactAndAnOlderBeaconIsNoNews) {
    show(0, Census{{{0, 10}}});
    const MessageId older = beacon(100, 0, 10);
    pass(beacon(200, 0, 10), 300);
    pass(older, 400);
    show(2000, Census{});
    show(5000, Census{{{0, 10}}});
    pass(beacon(5400, 0, 10), 5500);
    run_until(6000);
    expect("awareness.contacts", 2);
    expect("awareness.first_verified_ms.mean", (300 + 500) / 2.0);
    expect("awareness.age_ms.max", 1800);
    expect("awareness.heard_share", 1 - (300 + 800 + 500) / 3000.0);
}

TEST_F(Figures, TheWorstHeardAreTheTenLongestUnheard) {
    Census census;
    for (VehicleIndex vehicle = 0; vehicle < 30; ++vehicle) {
        census.neighbours.push_back({vehicle, 10});
    }
    for (double time = 0; !census.neighbours.empty(); time += 1000) {
        show(time, census);
        census.neighbours.pop_back();
    }
    run_until(30'000);
    EXPECT_EQ(at("awareness.worst_heard").size(), 10U);
    EXPECT_EQ(text("awareness.worst_heard.0.vehicle"), "car0");
    EXPECT_EQ(text("awareness.worst_heard.9.vehicle"), "car9");
}

TEST_F(Figures, OfVehiclesUnheardAlikeTheNearestIsWorst) {
    show(0, Census{{{0, 200}, {1, 20}, {2, 90}}});
    run_until(5000);
    EXPECT_EQ(text("awareness.worst_heard.0.vehicle"), "car1");
}

TEST_F(Figures, AStalledObuIsNotOverloadedAndHasNoBottleneck) {
    work(Block::Parser, 0, 1);
    decide(arrive(1), 1, Outcome::QueueFull);
    end.stalled = true;
    run_until(1000);
    EXPECT_FALSE(is_set("findings.overloaded"));
    EXPECT_TRUE(is_null("bottleneck"));
    EXPECT_TRUE(contains(results.text, "STALLED"));
}

TEST_F(Figures, AnUnknownIssuerInACaptureComesWithAWayToTimeIt) {
    decide(arrive(1), 1, Outcome::UnknownIssuer);
    run_until(2);
    EXPECT_TRUE(contains(results.text, "run.crypto=none"));
}

TEST_F(Figures, AMessageStuckPastItsDeadlineIsLate) {
    pass(arrive(0), 100);
    pass(arrive(0), 100.001);
    decide(arrive(0), 1, Outcome::QueueFull);
    arrive(0);
    arrive(950);
    run_until(1000);
    expect("awareness.within_deadline", 0.25);
}

TEST_F(Figures, OverloadIsSaidPlainlyWithItsBottleneck) {
    work(Block::NocSmall, 0, 990);
    pass(arrive(0), 5);
    decide(arrive(1), 1, Outcome::QueueFull);
    run_until(1000);
    EXPECT_TRUE(is_set("findings.overloaded"));
    EXPECT_TRUE(contains(results.text, "OVERLOADED: 50.0% of the received messages were dropped"));
    EXPECT_TRUE(contains(results.text, "max 5 ms; loss 50.00%"));
    EXPECT_TRUE(contains(results.text, "noc_small 99.0% (the bottleneck)"));
}

TEST_F(Figures, MissesOnEvictedCertificatesBlameTheCache) {
    for (int turn = 0; turn < 100; ++turn) {
        const MessageId id = arrive(turn * 100);
        cache(Kind::Miss, turn * 100, id, turn % 2);
        cache(Kind::Eviction, turn * 100, id, 1 - turn % 2);
    }
    run_until(10'000);
    EXPECT_TRUE(is_set("findings.cache_too_small"));
    EXPECT_FALSE(is_set("findings.cold_start"));
    EXPECT_TRUE(contains(results.text, "CACHE TOO SMALL"));
}

TEST_F(Figures, MissesAtTheStartBlameTheColdStart) {
    for (int turn = 0; turn < 100; ++turn) {
        cache(turn < 10 ? Kind::Miss : Kind::Hit, turn * 100, arrive(turn * 100), turn % 10);
    }
    run_until(10'000);
    EXPECT_FALSE(is_set("findings.cache_too_small"));
    EXPECT_TRUE(contains(results.text, "COLD START: the cache began empty, and that drives the miss rate."));
}

TEST_F(Figures, RequirementsCompareAsWrittenAndNullNeverHolds) {
    params.requirements = {"rx.offered<2",
                           "rx.offered<=1",
                           " RX.Offered == 1.0 ",
                           "rx.offered>=1",
                           "rx.offered>0",
                           "rx.offered<1",
                           "rx.offered>1",
                           "rx.offered==2",
                           "rx.loss<0.5",
                           "interrupted==false",
                           "awareness.by_distance.3.messages>0"};
    arrive(0);
    run_until(1);
    ASSERT_EQ(results.failed_requirements.size(), 5U);
    EXPECT_EQ(results.failed_requirements[0], R"(requirement "rx.offered<1" does not hold: rx.offered is 1)");
    EXPECT_TRUE(contains(results.failed_requirements[3], "rx.loss is null"));
}

TEST(Requirement, IsRefusedBeforeTheRunIfItCannotBeMeant) {
    for (const auto& [text, advice] :
         {std::pair("rx.los<1", R"(did you mean "rx.loss")"),
          std::pair("latency_ms.rx<1", "one of its parts"), std::pair("rx.loss", "one of < <="),
          std::pair("rx.loss=1", "one of < <="), std::pair("rx.loss<1%", "not a plain number"),
          std::pair("rx.loss<nan", "not a plain number")}) {
        Bench bench;
        bench.params.requirements = {text};
        EXPECT_TRUE(contains(error_of<InputError>([&] { bench.recorder(); }), advice));
    }
}

}  // namespace
}  // namespace obu::test
