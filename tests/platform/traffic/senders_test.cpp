#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <list>
#include <set>

#include "obusim/random.h"
#include "platform/traffic/inputs/capture/capture_writer.h"
#include "platform/traffic/media/airtime.h"
#include "platform/traffic/signing/frame_factory.h"
#include "played_traffic.h"
#include "software_verifier.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

/// Beacons from neighbours that stay as they are, and nothing else.
TrafficParams steady(unsigned neighbours) {
    TrafficParams params;
    params.options["traffic.neighbours"] = neighbours;
    params.own_beacon_hz = 0;
    params.event_hz = 0;
    params.options["traffic.mean_contact_s"] = 0;
    params.pseudonym_change_s = 0;
    return params;
}

TrafficParams eventful() {
    TrafficParams params;
    params.options["traffic.road"] = std::string("city");
    params.options["traffic.neighbours"] = 30;
    params.profile = Profile::Etsi;
    params.medium = medium_named("80211p");
    params.event_hz = 5;
    params.options["traffic.flood_hz"] = 5;
    params.pseudonym_change_s = 2;
    params.encrypted_fraction = 0.1;
    params.options["traffic.replay_fraction"] = 0.1;
    params.options["traffic.forged_fraction"] = 0.05;
    params.options["traffic.forged_certificate_fraction"] = 0.05;
    return params;
}

bool has_certificate(const Played::Heard& frame) {
    return frame.data().certificate.has_value();
}

TEST(Neighbours, EachBeaconsAtItsRateWithinTheJitter) {
    const Played played(steady(8), 20);
    std::map<VehicleIndex, std::vector<double>> offsets_s;
    for (const auto& frame : played.frames) {
        auto& offsets = offsets_s[*frame.truth.vehicle];
        offsets.push_back(frame.time_s - 0.1 * static_cast<double>(offsets.size()));
    }
    ASSERT_EQ(offsets_s.size(), 8U);
    for (const auto& [vehicle, offsets] : offsets_s) {
        EXPECT_NEAR(static_cast<double>(offsets.size()), 200, 1);
        const auto [least, most] = std::minmax_element(offsets.begin(), offsets.end());
        EXPECT_NEAR(*most - *least, 0.0095, 0.0005);
    }
    EXPECT_EQ(played.share(has_certificate), 1);
}

TEST(Neighbours, NewCertificatesComeWithArrivalsAndChangesAtARandomPhase) {
    for (const char* source : {"neighbours", "poisson"}) {
        TrafficParams params;
        params.input = input_named(source);
        params.options["traffic.mean_contact_s"] = 6.5;
        params.pseudonym_change_s = 6;
        const Played played(params, 800);
        std::set<HashedId8> certificates;
        for (const auto& frame : played.frames) {
            certificates.insert(*frame.sender);
        }
        // Changes that were timed from a vehicle's arrival would give a fifth fewer.
        const double miss_rate = static_cast<double>(certificates.size()) / played.count();
        EXPECT_NEAR(miss_rate / (1.0 / 65 + 1.0 / 60), 1, 0.07);
        EXPECT_NEAR(played.count(), 64000, 800);
        EXPECT_NEAR(static_cast<double>(played.report.neighbours->distinct), 8 * 800 / 6.5, 100);
    }
}

TEST(Neighbours, TakeTurnsSoThatLruWithOneEntryTooFewMisses) {
    const auto hit_rate = [](double jitter_ms, std::size_t entries) {
        TrafficParams params = steady(8);
        params.jitter_ms = jitter_ms;
        std::list<HashedId8> cache;
        return Played(params, 30).share([&](const Frame& frame) {
            const std::size_t before = cache.size();
            cache.remove(*frame.sender);
            const bool is_hit = cache.size() < before;
            cache.push_front(*frame.sender);
            cache.resize(std::min(cache.size(), entries));
            return is_hit;
        });
    };
    EXPECT_GT(hit_rate(5, 8), 0.99);
    EXPECT_EQ(hit_rate(0, 7), 0);
    EXPECT_LT(hit_rate(5, 7), 0.3);
}

TEST(Neighbours, ChangeTogetherOnRequest) {
    TrafficParams params = steady(20);
    params.own_beacon_hz = 10;
    params.pseudonym_change_s = 2;
    params.change_together = true;
    const Played played(params, 5);
    std::set<HashedId8> seen;
    for (const auto& frame : played.frames) {
        EXPECT_TRUE(!seen.insert(*frame.sender).second || std::fmod(frame.time_s, 2) < 0.111) << frame.time_s;
    }
    EXPECT_EQ(seen.size(), 60U);
    EXPECT_EQ(played.own_changes_s, (std::vector<double>{2, 4}));
}

TEST(Poisson, GapsAreExponentialAndEventsArePartOfTheRate) {
    TrafficParams params;
    params.input = input_named("poisson");
    params.options["traffic.rate_hz"] = 200;
    params.event_hz = 50;
    const Played played(params, 100);
    EXPECT_NEAR(played.count(), 20000, 500);
    EXPECT_NEAR(played.share([](const Frame& frame) { return frame.truth.is_event; }), 0.25, 0.01);
    for (const double gap_s : {0.001, 0.005, 0.015}) {
        double previous_s = 0;
        EXPECT_NEAR(played.share([&](const auto& frame) {
            return frame.time_s - std::exchange(previous_s, frame.time_s) > gap_s;
        }),
                    std::exp(-200 * gap_s), 0.01);
    }
}

TEST(Roads, KeepTheirNeighboursInRangeAndTheMessagesSayWhereTheyAre) {
    RandomStream random(1, "roads");
    for (unsigned round = 0; round < 24; ++round) {
        TrafficParams params;
        params.options["traffic.road"] =
            std::string(std::array{"none", "motorway", "city", "jam"}[round % 4]);
        params.profile = static_cast<Profile>(round % 3);
        const unsigned neighbours = 1 + static_cast<unsigned>(random.below(20));
        params.options["traffic.neighbours"] = neighbours;
        params.range_m = std::exp(random.uniform(0, 8));
        params.beacon_hz = 1;
        SCOPED_TRACE(testing::Message() << "round " << round << ", range " << params.range_m);
        const Played played(params, 100);
        for (const auto& [time_s, census] : played.censuses) {
            ASSERT_EQ(census.neighbours.size(), neighbours) << time_s;
        }
        for (const auto& frame : played.frames) {
            ASSERT_LE(*frame.truth.distance_m, params.range_m + 0.01);
            ASSERT_NEAR(distance_m(frame.data().position.value(), frame.own_position),
                        *frame.truth.distance_m, 0.1);
        }
        EXPECT_NEAR(played.count() / neighbours, 100, 30);
    }
}

TEST(Roads, MotorwayTurnoverFollowsFromTheLanesSpeeds) {
    TrafficParams params = steady(60);
    params.options["traffic.road"] = std::string("motorway");
    params.beacon_hz = 0;
    // Relative to the OBU the lanes move at 0.025 (by their spread), 0.2, 0.2, 1.8, 2 and 2.2 times its
    // speed.
    const double per_s = 10 * 6.425 * (115 / 3.6) / 600;
    EXPECT_NEAR(static_cast<double>(Played(params, 200).report.neighbours->distinct), 60 + per_s * 200, 30);
}

TEST(Etsi, ASenderBeaconsEveryFourMetresAndAtLeastOnceASecond) {
    for (const auto& [speed_kmh, rate_hz] : {std::pair{150.0, 10.0}, {100, 5}, {30, 2}, {2, 1}}) {
        TrafficParams params = steady(40);
        params.profile = Profile::Etsi;
        params.options["traffic.speed_kmh"] = speed_kmh;
        const Played played(params, 10);
        EXPECT_NEAR(played.count() / 400, rate_hz, 0.02) << speed_kmh;
        EXPECT_NEAR(played.share(has_certificate) * played.count() / 400, 1, 0.02) << speed_kmh;
        // The senders must not all start in step.
        EXPECT_NEAR(played.share([](const auto& frame) { return std::fmod(frame.time_s, 1) < 0.5; }), 0.5,
                    0.2);
    }
}

TEST(Etsi, AllShowTheirCertificatesOnceForEachNewPseudonymThatTheyHear) {
    TrafficParams params = steady(5);
    params.profile = Profile::Etsi;
    params.range_m = 1000;
    params.certificate_interval_ms = 60000;
    params.options["traffic.flood_hz"] = 0.2;
    params.options["traffic.attacker_distance_m"] = 0;
    const Played played(params, 50);
    std::set<VehicleIndex> owing;
    unsigned greetings = 0;
    for (const auto& frame : played.frames) {
        if (!frame.truth.vehicle) {
            owing = {0, 1, 2, 3, 4};
        } else if (greetings > 0 || !owing.empty()) {
            ASSERT_EQ(has_certificate(frame), owing.erase(*frame.truth.vehicle) > 0) << frame.time_s;
            greetings += has_certificate(frame) ? 1 : 0;
        }
    }
    EXPECT_GT(greetings, 20U);
}

TEST(Etsi, ANewcomerShowsItsCertificate) {
    TrafficParams params = steady(20);
    params.profile = Profile::Etsi;
    params.options["traffic.road"] = std::string("motorway");
    params.own_beacon_hz = 10;
    params.certificate_interval_ms = 60000;
    const Played played(params, 20);
    std::set<VehicleIndex> heard;
    std::set<VehicleIndex> introduced;
    for (const auto& frame : played.frames) {
        if (*frame.truth.vehicle >= 20 && frame.time_s < 19) {
            heard.insert(*frame.truth.vehicle);
        }
        if (has_certificate(frame)) {
            introduced.insert(*frame.truth.vehicle);
        }
    }
    EXPECT_GT(heard.size(), 10U);
    EXPECT_TRUE(std::includes(introduced.begin(), introduced.end(), heard.begin(), heard.end()));
}

TEST(Etsi, CongestionControlSettlesWhereItsEquationSays) {
    TrafficParams params = steady(400);
    params.profile = Profile::Etsi;
    params.options["traffic.speed_kmh"] = 150;
    TrafficRun run = run_for(10);
    run.warmup = from_seconds(5);
    const ChannelReport channel = *Played(params, run).report.channel;
    EXPECT_NEAR(channel.busy_ratio, 400 * 0.0012 * 0.68 / (0.016 + 400 * 0.0012), 0.015);
}

TEST(Sae, OneBeaconInFiveCarriesAnImplicitCertificateAndDensitySlowsThemDown) {
    TrafficParams params = steady(20);
    params.profile = Profile::Sae;
    params.range_m = 100;
    const Played played(params, 5);
    EXPECT_NEAR(played.share(has_certificate), 0.2, 0.005);
    for (const auto& frame : played.frames) {
        ASSERT_TRUE(has_certificate(frame) ? frame.data().certificate->is_implicit
                                           : frame.message.size() == 167);
        ASSERT_TRUE(frame.network == Network::Wsmp && frame.data().psid == 32);
    }
    for (const auto& [neighbours, interval_s] : {std::pair{25U, 0.1}, {75U, 0.3}, {300U, 0.6}}) {
        params.options["traffic.neighbours"] = neighbours;
        EXPECT_NEAR(Played(params, 6).count() / neighbours, 6 / interval_s, 0.1);
    }
}

TEST(Channel, AirtimeIsThePreambleAndWholeSymbols) {
    // With 42 bytes of framing and 22 bits of service and tail: 1,782 bits.
    EXPECT_EQ(airtime(178, 6).count(), 40 + 38 * 8);
    EXPECT_EQ(airtime(178, 4.5).count(), 40 + 50 * 8);
    EXPECT_EQ(airtime(178, 27).count(), 40 + 9 * 8);
}

TEST(Channel, TheIdealOneSaysWhenTheLoadCouldNotBeOnTheAir) {
    EXPECT_TRUE(Played(steady(140), 1).report.notices.empty());
    EXPECT_TRUE(contains(Played(steady(170), 1).report.notices.at(0), "could not be on the air"));
}

TEST(Faults, EachComesAtItsShareAndFailsAsItShouldUnderOpenssl) {
    TrafficParams params = steady(10);
    for (const std::string fault :
         {"forged", "forged_certificate", "expired", "unknown_issuer", "stale", "malformed", "unsecured"}) {
        params.options["traffic." + fault + "_fraction"] = 0.1;
    }
    const Played played(params, run_for(10, openssl_backend()));
    SoftwareVerifier verifier(openssl_backend(), played.traffic.keys.trust_anchors);
    std::map<std::pair<Fault, Outcome>, double> counts;
    for (const auto& frame : played.frames) {
        Outcome outcome = verifier.receive(frame.message);
        if (outcome == Outcome::Verified) {
            const Time64 time = *frame.data().generation_time;
            const double sent_s =
                (static_cast<double>(time) - static_cast<double>(played.traffic.source->epoch())) / 1e6;
            outcome = !frame.data().certificate->validity.contains(time) ? Outcome::Expired
                      : frame.time_s - sent_s > 600                      ? Outcome::Stale
                                                                         : outcome;
        }
        ++counts[{frame.truth.fault, outcome}];
    }
    EXPECT_EQ(counts.size(), 8U);
    EXPECT_NEAR((counts[{Fault::None, Outcome::Verified}]), 300, 50);
    for (const auto& kind : {std::pair{Fault::ForgedSignature, Outcome::BadSignature},
                             {Fault::ForgedCertificate, Outcome::BadCertificate},
                             {Fault::ExpiredCertificate, Outcome::Expired},
                             {Fault::UnknownIssuer, Outcome::UnknownIssuer},
                             {Fault::Stale, Outcome::Stale},
                             {Fault::Malformed, Outcome::Malformed},
                             {Fault::Unsecured, Outcome::Unsecured}}) {
        EXPECT_NEAR(counts[kind], 100, 35) << name_of(kind.second);
    }
    params.options["traffic.forged_fraction"] = 0.5;
    EXPECT_TRUE(contains(refusal(params, 1), "add up to 1.1"));
}

TEST(Faults, AReplayCopiesAFrameThatWasHeardAndAFloodNeverRepeatsACertificate) {
    const Played played(eventful(), 20);
    std::set<Bytes> messages;
    std::set<HashedId8> signers;
    for (const auto& frame : played.frames) {
        ASSERT_EQ(!messages.insert(frame.message).second, frame.truth.fault == Fault::Replay);
        ASSERT_TRUE(signers.insert(*frame.sender).second || frame.truth.fault != Fault::Flood);
    }
    EXPECT_GT(played.share([](const Frame& frame) { return frame.truth.fault == Fault::Replay; }), 0.05);
    EXPECT_NEAR(
        played.count() * played.share([](const Frame& frame) { return frame.truth.fault == Fault::Flood; }),
        100, 30);
}

TEST(Faults, LeaveTheTimesOfTheMessagesAsTheyWere) {
    TrafficParams params;
    const Played honest(params, 5);
    params.options["traffic.forged_fraction"] = 0.3;
    params.encrypted_fraction = 0.3;
    const Played spoilt(params, 5);
    EXPECT_TRUE(std::equal(honest.frames.begin(), honest.frames.end(), spoilt.frames.begin(),
                           spoilt.frames.end(),
                           [](const auto& a, const auto& b) { return a.time_s == b.time_s; }));
    EXPECT_NEAR(spoilt.share([](const Frame& frame) {
        return parse_secured_message(frame.message).kind == SecuredMessage::Kind::Encrypted;
    }),
                0.3, 0.07);
}

TEST(Signing, NoThreadCountChangesAByteOrTheReport) {
    const Played alone(eventful(), 20);
    for (const unsigned threads : {2U, 5U}) {
        TrafficRun run = run_for(20);
        run.threads = threads;
        const Played shared(eventful(), run);
        EXPECT_TRUE(std::equal(
            alone.frames.begin(), alone.frames.end(), shared.frames.begin(), shared.frames.end(),
            [](const auto& a, const auto& b) { return a.time_s == b.time_s && a.message == b.message; }));

        const auto report_part_way = [&](unsigned count) {
            run.threads = count;
            const Traffic traffic = make_traffic(eventful(), run);
            for (int i = 0; i < 500; ++i) {
                traffic.source->next();
            }
            return traffic.source->report().channel->busy_ratio;
        };
        EXPECT_EQ(report_part_way(threads), report_part_way(1));
    }
}

TEST(Signing, WorkersPrefetchTheJobsThatTheReceiverRuns) {
    std::mutex mutex;
    std::condition_variable prefetched;
    std::set<std::string> digests;
    TrafficRun run = run_for(60);
    run.threads = 2;
    run.prefetch = [&](const Job& job) {
        const std::lock_guard lock(mutex);
        digests.insert(to_hex(job.digest));
        prefetched.notify_one();
    };
    const Traffic traffic = make_traffic(steady(8), run);
    SoftwareVerifier verifier(tag_backend(), traffic.keys.trust_anchors);
    std::set<std::string> needed;
    while (const auto stimulus = traffic.source->next()) {
        if (const auto* frame = std::get_if<Frame>(&stimulus->content)) {
            verifier.receive(frame->message);
            needed.insert(to_hex(verifier.jobs.back().digest));
        }
        if (needed.size() == 100) {
            std::unique_lock lock(mutex);
            ASSERT_TRUE(
                prefetched.wait_for(lock, std::chrono::seconds(60), [&] { return !digests.empty(); }));
        }
    }
    EXPECT_TRUE(std::includes(needed.begin(), needed.end(), digests.begin(), digests.end()));
}

TEST(Signing, TheTagBackendKeepsEveryTimeSizeAndFault) {
    const Played real(eventful(), run_for(4, openssl_backend()));
    const Played cheap(eventful(), 4);
    ASSERT_GT(real.count(), 100);
    EXPECT_TRUE(std::equal(real.frames.begin(), real.frames.end(), cheap.frames.begin(), cheap.frames.end(),
                           [](const auto& a, const auto& b) {
                               return a.time_s == b.time_s && a.message.size() == b.message.size() &&
                                      a.truth.fault == b.truth.fault;
                           }));
}

TEST(Signing, ThePlannedSizeIsTheSizeOnTheAir) {
    RandomStream random(1, "plans");
    for (unsigned round = 0; round < 60; ++round) {
        TrafficParams params;
        params.input = input_named("script");
        params.scheme = &ecdsa_on(static_cast<CurveId>(round % kCurveNames.size()));
        params.profile = static_cast<Profile>(random.below(3));
        params.payload_bytes = random.chance(0.5) ? random.below(100) : 1800;
        const FrameFactory factory(params, tag_backend(), round, Time64{1} << 49);
        for (unsigned form = 0; form <= static_cast<unsigned>(Form::Unsupported); ++form) {
            const auto defect = static_cast<CertificateDefect>(random.below(6));
            FramePlan plan{factory.pseudonym(form, random.chance(0.5), defect),
                           form,
                           {},
                           random.chance(0.3),
                           random.chance(0.5),
                           false,
                           static_cast<Form>(form)};
            if (random.chance(0.5)) {
                plan.requests =
                    std::make_shared<const Signers>(1 + random.below(8), factory.own_pseudonym(0));
                plan.payload = std::make_shared<const Payload>(
                    Payload{Network::Wsmp, static_cast<Psid>(random.below(300)), Bytes(random.below(300))});
            }
            Frame frame;
            factory.complete(frame, plan, {});
            ASSERT_EQ(frame.message.size(), factory.message_bytes(plan)) << round << ' ' << form;
            ASSERT_LE(frame.message.size(), kMaxFrameBytes);
        }
    }
}

TEST(Options, ThoseThatNoPartTakesAreRefused) {
    const auto refusal_of = [](const std::string& key, const KeyValue& value) {
        TrafficParams params;
        params.options[key] = value;
        return refusal(params, 1);
    };
    EXPECT_TRUE(contains(refusal_of("traffic.rate_hz", 5), "is no key of the neighbours input"));
    EXPECT_TRUE(contains(refusal_of("traffic.neighbours", 2.5), "of the wrong type"));
    EXPECT_TRUE(contains(refusal_of("traffic.neighbours", -1), "must be from 0 to 100000"));
    EXPECT_TRUE(contains(refusal_of("traffic.road", std::string("lane")), "has no choice \"lane\""));
    EXPECT_TRUE(contains(refusal_of("channel.data_rate_mbps", 5), "802.11p has 3, 4.5, 6"));
    EXPECT_THROW(medium_named("smoke"), InputError);
}

TEST(OwnVehicle, BeaconsBesideACaptureUntilItEnds) {
    const Played original(steady(2), 3);
    const TemporaryFolder folder;
    TrafficParams params;
    params.input = input_named("pcap");
    params.file = folder.path() / "air.pcap";
    params.pseudonym_change_s = 1;
    CaptureWriter writer(params.file, original.traffic.source->epoch());
    for (const auto& frame : original.frames) {
        writer.write_received(from_seconds(frame.time_s), frame);
    }
    writer.finish();

    const Played replayed(params, 0);
    EXPECT_EQ(replayed.count(), original.count());
    EXPECT_NEAR(static_cast<double>(replayed.own.size()), 30, 1);
    EXPECT_EQ(replayed.own_changes_s.size(), 3U);
    EXPECT_TRUE(replayed.traffic.keys.trust_anchors.empty());
    EXPECT_NEAR(static_cast<double>(Played(params, 5).own.size()), 50, 1);
}

}  // namespace
}  // namespace obu::test
