#include <gmock/gmock.h>

#include <cmath>

#include "obusim/errors.h"
#include "tests/platform/obu/host.h"
#include "tests/support/own_process.h"

namespace obu::test {
namespace {

template <typename Module>
std::string refusal_by(const ObuParams& params) {
    return in_own_process([&]() -> std::string {
        try {
            const Module module("module", params);
            return "accepted";
        } catch (const InputError& error) {
            return error.what();
        }
    });
}

TEST(ObuParams, TheDefaultsSayWhatToSet) {
    const auto refusal = refusal_by<Obu>({});
    EXPECT_THAT(refusal, testing::HasSubstr("builtin_engines()"));
    EXPECT_THAT(refusal, testing::HasSubstr("builtin_firmware()"));
}

TEST(ObuParams, EachUnusableValueIsRefusedByTheNameOfItsField) {
    using P = ObuParams;
    // clang-format off
    const std::vector<std::pair<std::string, std::function<void(P&)>>> cases{
        {"timing", [](P& p) { p.timing = static_cast<Timing>(2); }},
        {"engines.engine", [](P& p) { p.engines.engine = nullptr; }},
        {"engines.count", [](P& p) { p.engines.count = 0; }},
        {"engines.count", [](P& p) { p.engines.count = 60; }},
        {"engines.clock_mhz", [](P& p) { p.engines.clock_mhz = 0; }},
        {"signing_engine.engine", [](P& p) { p.signing_engine.emplace(); }},
        {"signing_engine.count", [](P& p) { p.signing_engine = engines("glas", 2); }},
        {"wide_bus.clock_mhz", [](P& p) { p.wide_bus.clock_mhz = -50; }},
        {"wide_bus.width_bits", [](P& p) { p.wide_bus.width_bits = 0; }},
        {"wide_bus.header_bytes", [](P& p) { p.wide_bus.header_bytes = SIZE_MAX; }},
        {"small_bus.packet_bytes", [](P& p) { p.small_bus.packet_bytes = 0; }},
        {"small_bus.arbitration", [](P& p) { p.small_bus.arbitration = static_cast<Arbitration>(2); }},
        {"module_clock_mhz", [](P& p) { p.module_clock_mhz = NAN; }},
        {"dna_width_bits", [](P& p) { p.dna_width_bits = 0; }},
        {"hash_clock_mhz", [](P& p) { p.hash_clock_mhz = 50e6; }},
        {"cipher_cores", [](P& p) { p.cipher_cores = 0; }},
        {"cipher_cores", [](P& p) { p.cipher_cores = 3; }},
        {"nonces", [](P& p) { p.nonces = static_cast<NonceKind>(3); }},
        {"pseudonym_entries", [](P& p) { p.pseudonym_entries = 1; }},
        {"cache_entries", [](P& p) { p.cache_entries = SIZE_MAX; }},
        {"cache_policy", [](P& p) { p.cache_policy = static_cast<Replacement>(3); }},
        {"replay_entries", [](P& p) { p.replay_entries = 0; }},
        {"freshness.beacon_age_s", [](P& p) { p.freshness.beacon_age_s = NAN; }},
        {"freshness.event_age_s", [](P& p) { p.freshness.event_age_s = -1; }},
        {"freshness.ahead_s", [](P& p) { p.freshness.ahead_s = -1; }},
        {"radio_frames", [](P& p) { p.radio_frames = 0; }},
        {"ipm_service", [](P& p) { p.ipm_service = SimTime(-1); }},
        {"controller.clock_mhz", [](P& p) { p.controller.clock_mhz = INFINITY; }},
        {"controller.program", [](P& p) { p.controller.program = {}; }},
        {"controller.program", [](P& p) { p.controller.program.words[0] = 1U << 18; }},
        {"controller.program.lines", [](P& p) { p.controller.program.files.clear(); }},
        {"controller.program_words", [](P& p) { p.controller.options["program_words"] = std::int64_t{5000}; }},
        {"controller.scratchpad_bytes", [](P& p) { p.controller.options["scratchpad_bytes"] = std::int64_t{100}; }},
        {"controller.interrupt_vector", [](P& p) { p.controller.options["interrupt_vector"] = std::int64_t{4096}; }},
        {"controller.hwbuild", [](P& p) { p.controller.options["hwbuild"] = true; }},
        {"controller.rom_words", [](P& p) { p.controller.options["rom_words"] = std::int64_t{1}; }},
        {"firmware.queue_depth", [](P& p) { p.firmware.queue_depth = 256; }},
        {"firmware.policy", [](P& p) { p.firmware.policy = static_cast<QueuePolicy>(4); }},
        {"firmware.repeat_penalty_m", [](P& p) { p.firmware.repeat_penalty_m = 512; }},
        {"firmware.lookahead", [](P& p) { p.firmware.lookahead = 300; }},
        {"firmware.own_queue_depth", [](P& p) { p.firmware.own_queue_depth = 0; }},
        {"firmware.max_wait_ms", [](P& p) { p.firmware.max_wait_ms = 65536; }},
        {"firmware.relevance_m", [](P& p) { p.firmware.relevance_m = 1000; }},
        {"keys.trust_anchors[0].scheme", [](P& p) { p.keys.trust_anchors[0].scheme = nullptr; }},
        {"keys.pseudonyms[1].certificate", [](P& p) { p.keys.pseudonyms[1].certificate.clear(); }},
        {"keys.pseudonyms[2].private_key", [](P& p) { p.keys.pseudonyms[2].private_key = {}; }},
        {"keys.pseudonyms[1].scheme", [](P& p) { p.keys.pseudonyms[1].scheme = &ecdsa_on(CurveId::BrainpoolP256r1); }},
        {"keys.pseudonyms", [](P& p) { p.keys.pseudonyms.resize(70'000, Credential(p.keys.pseudonyms[0])); }},
        {"keys.decryption.private_key", [](P& p) { p.keys.decryption->private_key = {}; }},
    };
    // clang-format on
    const auto good = Road(openssl_backend()).obu(Timing::Loose);
    ASSERT_EQ(refusal_by<Obu>(good), "accepted");
    for (const auto& [field, spoil] : cases) {
        auto params = good;
        spoil(params);
        const auto refusal = refusal_by<Obu>(params);
        EXPECT_THAT(refusal, testing::StartsWith("ObuParams: " + field + " "));
        EXPECT_EQ(refusal_by<Host>(params), refusal);
    }
}

}  // namespace
}  // namespace obu::test
