#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "obusim/bytes.h"
#include "obusim/outcome.h"
#include "obusim/time.h"

// What the models tell their probes. A model may run ahead of the kernel, so each event carries its own
// time, and events of different blocks need not come in order of time.

namespace obu {

/// A label that follows a message for the observers' sake. The hardware decides nothing by it.
using MessageId = std::uint64_t;
inline constexpr MessageId kNoMessage = 0;

enum class Block {
    NocWide,
    NocSmall,
    Parser,
    Controller,
    Dna,
    Cache,
    Hash,
    Engine,
    SigningEngine,
    Cipher,
    Prng
};
inline constexpr std::array<std::string_view, 11> kBlockNames{
    "noc_wide", "noc_small", "parser",         "controller", "dna", "cache",
    "hash",     "engine",    "signing_engine", "cipher",     "prng"};

/// A reset ends these blocks' spans at its time, although they were reported to last longer.
constexpr bool is_cut_short_by_reset(Block block) {
    return block == Block::Parser || block == Block::Hash || block == Block::Engine ||
           block == Block::SigningEngine || block == Block::Cipher;
}

/// A block is busy from `start` to `end`, which may both lie ahead. One instance's spans never overlap.
struct Activity {
    Block block;
    unsigned instance;
    SimTime start;
    SimTime end;
    MessageId message;
    /// A literal, such as "verify".
    std::string_view what;
    /// Of an engine's span, the time for which its host works and it waits.
    SimTime host_time{};
};

/// The controller's processor stops its clock, or starts it again. One that polls is awake.
struct SleepEvent {
    SimTime time;
    bool is_asleep;
};

/// What the cipher does when it turns linkage seeds into values.
inline constexpr std::string_view kExpansionJob = "expand";

enum class Stage { Bus, Queue, Firmware, Hash, Engine, CertificateCheck, Decryption };
inline constexpr std::array<std::string_view, 7> kStageNames{
    "bus", "queue", "firmware", "hash", "engine", "certificate_check", "decryption"};
using StageTimes = std::array<SimTime, kStageNames.size()>;

enum class CacheUse { None, Hit, Miss };

/// The OBU decided a message's fate. A Verified one then travels to the IPM, a Signed one to the radio.
struct Verdict {
    MessageId message = kNoMessage;
    SimTime time{};
    Outcome outcome = Outcome::InFlight;
    CacheUse cache = CacheUse::None;
    /// The engine's own cycles, over all of the message's jobs.
    Cycles engine_cycles = 0;
    /// From the start of the message's first engine job to the end of its last.
    SimTime engine_held{};
    /// An engine accepted the signature, under a key from the cache or from a certificate that passed.
    bool authenticated = false;
    /// It rests on a check that could not be made, on the message or, earlier, on its cached certificate.
    bool assumed = false;
    /// Of a rejected message: the rules that it breaks, among those that are switched on.
    RuleSet broken;
    /// It was refused as replayed because the replay filter has forgotten messages as old as this one.
    bool predates_replay_filter = false;
    /// From the message's admission to a slot until `time`. The rest of its latency belongs to Stage::Bus.
    StageTimes stages{};
    /// Of the weakest scheme with which an engine checked or signed anything for it; 0 if one's is unknown.
    std::optional<unsigned> security_bits;
};

enum class Endpoint { Radio, Ipm, Routing };

/// The last byte reached an endpoint: a plain payload, a failure notice or, at the radio, a signed message.
struct Delivery {
    MessageId message;
    SimTime time;
    Endpoint endpoint;
    bool is_notice;
    ByteSpan bytes;
};

struct CacheEvent {
    enum class Kind { Hit, Miss, Insertion, Eviction };
    Kind kind;
    SimTime time;
    MessageId message;
    /// The HashedId8.
    std::uint64_t certificate;
};

/// The number of received messages in slots on which no work has begun.
struct QueueLevel {
    SimTime time;
    unsigned waiting;
};

/// A line that the firmware wrote to the console port.
struct ConsoleLine {
    SimTime time;
    std::string_view text;
};

}  // namespace obu
