#pragma once

#include <gtest/gtest.h>

#include <map>

#include "models/lib/wire/geonetworking.h"
#include "obusim/engine.h"
#include "obusim/firmware.h"
#include "obusim/obu.h"
#include "obusim/pki.h"
#include "tests/support/simulate.h"

namespace obu::test {

using std::chrono::microseconds;
using std::chrono::milliseconds;

inline constexpr Time64 kEpoch = 700'000'000'000'000;
inline constexpr Psid kCam = 36;

class ObuInEitherMode : public testing::TestWithParam<Timing> {};

inline EngineGroup engines(const std::string& name, unsigned count = 1, const KeyValues& keys = {}) {
    for (const auto& type : builtin_engines()) {
        if (type.name == name) {
            auto values = keys;
            values.merge(default_values(type.keys));
            const std::shared_ptr<Engine> engine = type.create(values);
            return {engine, count, engine->facts().clock_mhz};
        }
    }
    throw std::invalid_argument(name);
}

/// A CA, its senders, and the parameters of OBUs that trust it.
class Road {
public:
    explicit Road(const EcBackend& backend, CurveId curve = CurveId::P256)
        : backend_(backend), curve_(curve), authority_(backend, curve, 1) {}

    static CertificateRequest request(std::uint64_t serial) {
        return {serial, {kEpoch - 1'000'000, kEpoch + 1'000'000'000}, {kCam}};
    }

    const CertificateAuthority& authority() const { return authority_; }
    Credential sender(std::uint64_t serial) const { return authority_.issue(request(serial)); }

    ObuParams obu(Timing timing, std::uint64_t first_serial = 1000) const {
        ObuParams params;
        params.timing = timing;
        params.monitor_links = true;
        params.epoch = kEpoch;
        params.backend = &backend_;
        params.engines = engines("glas");
        params.controller.program = builtin_firmware();
        params.keys = authority_.provision(request(first_serial), 3, true);
        return params;
    }

    static Bytes payload(Hops hops = Hops::Single) { return geonetworking_payload({}, hops, 100); }

    /// No two are the same.
    Bytes message(const Credential& signer, bool attach_certificate = true, bool is_forged = false,
                  Hops hops = Hops::Single) {
        const auto body = payload(hops);
        const HeaderInfo header{kCam, kEpoch + static_cast<Time64>(now() / microseconds(1)) + ++messages_};
        return sign_message(backend_, signer,
                            {body, header, attach_certificate, draw_scalar(random_, curve_), is_forged})
            .bytes;
    }

    /// For an OBU whose first serial is the default.
    Bytes encrypted(const Bytes& message) {
        const auto recipient = authority_.provision(request(1000), 3, true).decryption;
        return encrypt_message(backend_, *recipient, message, random_).bytes;
    }

private:
    const EcBackend& backend_;
    CurveId curve_;
    CertificateAuthority authority_;
    RandomStream random_{1, "nonces"};
    Time64 messages_ = 0;
};

/// Some have a queue that their slots cannot hold, which is a warning.
inline ObuParams random_design(const Road& road, Timing timing, RandomStream& random) {
    const auto pick = [&random](auto... choices) {
        return std::array{choices...}[random.below(sizeof...(choices))];
    };
    auto params = road.obu(timing);
    params.engines = engines(pick("glas", "huang"), pick(1, 2, 5));
    params.engines.clock_mhz = pick(50.0, 333.0, 5000.0);
    if (random.chance(0.3)) {
        params.signing_engine = engines("glas");
    }
    params.wide_bus.clock_mhz = pick(50.0, 0.7);
    params.small_bus.clock_mhz = pick(50.0, 0.7);
    params.controller.clock_mhz = pick(50.0, 1.3, 400.0);
    params.hash_clock_mhz = pick(50.0, 3.0, 2000.0);
    params.ipm_service = microseconds(pick(0, 0, 900));
    params.radio_frames = pick(64, 2);
    params.cache_entries = pick(81, 3, 0);
    auto& firmware = params.firmware;
    firmware.queue_depth = pick(32, 0, 3, 240);
    firmware.policy = static_cast<QueuePolicy>(random.below(4));
    firmware.lookahead = pick(0, 0, 2);
    firmware.max_wait_ms = pick(0, 0, 5);
    firmware.keep_newest = random.chance(0.4);
    return params;
}

/// An OBU, and all that came out of it.
struct Rig {
    struct Arrival {
        SimTime time;
        bool is_notice;
        Bytes bytes;
    };

    Rig(const char* name, const ObuParams& params) : obu(name, params) {
        obu.probes().verdict.connect([this](const Verdict& verdict) {
            EXPECT_TRUE(verdicts.emplace(verdict.message, verdict).second);
        });
        obu.probes().delivery.connect([this](const Delivery& delivery) {
            at[delivery.endpoint][delivery.message] = {delivery.time, delivery.is_notice,
                                                       delivery.bytes.copy()};
        });
        obu.probes().activity.connect([this](const Activity& span) {
            auto& end = last_end[{span.block, span.instance}];
            EXPECT_LE(end, span.start)
                << kBlockNames[static_cast<std::size_t>(span.block)] << " overlaps itself";
            end = span.end;
            busy[span.block] += span.end - span.start;
        });
        obu.probes().reset.connect([this](SimTime time) {
            for (auto& [unit, end] : last_end) {
                end = is_cut_short_by_reset(unit.first) ? std::min(end, time) : end;
            }
        });
    }

    /// Runs until every message is through.
    void drain() {
        const auto limit = now() + std::chrono::seconds(20);
        do {
            run_until(now() + milliseconds(1));
        } while (!obu.is_idle() && now() < limit);
        ASSERT_TRUE(obu.is_idle());
        obu.expect_links_finished();
    }

    Outcome outcome(MessageId id) const {
        return verdicts.count(id) > 0 ? verdicts.at(id).outcome : Outcome::InFlight;
    }

    Obu obu;
    std::map<MessageId, Verdict> verdicts;
    std::map<Endpoint, std::map<MessageId, Arrival>> at;
    std::map<Block, SimTime> busy;
    std::map<std::pair<Block, unsigned>, SimTime> last_end;
};

}  // namespace obu::test
