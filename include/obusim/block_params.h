#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "obusim/circuit.h"
#include "obusim/outcome.h"
#include "obusim/time.h"

// The parameters of single blocks, which ObuParams puts together, and what parts report.

namespace obu {

enum class Timing {
    Loose,        ///< blocking transport with annotated delay, a message at a time
    Approximate,  ///< the four-phase base protocol, a packet at a time
};

enum class Arbitration { Priority, RoundRobin };

struct BusParams {
    double clock_mhz = 50;
    unsigned width_bits = 32;
    /// The most payload that one packet carries.
    std::size_t packet_bytes = 64;
    Arbitration arbitration = Arbitration::Priority;
    /// Destination mask, source, priority and length, ahead of each packet's payload.
    std::size_t header_bytes = 4;

    /// One cycle for the grant, then a word a cycle.
    constexpr Cycles packet_cycles(std::size_t bytes) const { return 1 + words(header_bytes) + words(bytes); }

    constexpr Cycles message_cycles(std::size_t bytes) const {
        if (bytes <= packet_bytes) {
            return packet_cycles(bytes);
        }
        const std::size_t full = (bytes - 1) / packet_bytes;
        return full * packet_cycles(packet_bytes) + packet_cycles(bytes - full * packet_bytes);
    }

    constexpr Cycles words(std::size_t bytes) const { return (8 * bytes + width_bits - 1) / width_bits; }
};

enum class Replacement { Lru, Fifo, Random };

enum class NonceKind { Lfsr, HmacDrbg, Rfc6979 };

/// How far a message's generation time may lie from its arrival.
struct FreshnessLimits {
    double beacon_age_s = 2;
    double event_age_s = 600;
    double ahead_s = 0.22;
};

enum class QueuePolicy : std::uint8_t { Fifo, Newest, Nearest, Events };

/// What the config tells the firmware, through read-only registers.
struct FirmwareSettings {
    /// Received messages that can wait: 0 to 240.
    unsigned queue_depth = 32;
    QueuePolicy policy = QueuePolicy::Fifo;
    /// Nearest first: a beacon ranks this much farther away if its sender has just been verified.
    unsigned repeat_penalty_m = 50;
    /// Messages that are looked up and hashed while every engine is still busy: 0 to 8.
    unsigned lookahead = 0;
    /// Own messages that can wait for an engine: 1 to 8.
    unsigned own_queue_depth = 4;
    /// A message that has waited longer is dropped as too old: up to 65,535, or 0 for never.
    unsigned max_wait_ms = 0;
    /// A sender's newer beacon displaces its waiting one, which counts as too old.
    bool keep_newest = false;
    /// Verify on demand: a beacon that claims to be farther away is skipped. Up to 506, or 0 to verify all.
    unsigned relevance_m = 0;

    bool accept_unknown_issuer = false;
    bool check_validity = true;
    bool check_permissions = true;
    bool check_freshness = true;
    bool check_replay = true;

    /// For the user's own firmware.
    std::array<std::uint8_t, 4> user{};

    /// Single rules that the hardware does not report. Rule::CriticalFields cannot be among them.
    RuleSet waived;

    /// Those of `rules` that reject a message.
    RuleSet enforced(RuleSet rules) const {
        return rules.without(waived.without({Rule::CriticalFields}))
            .without(check_validity ? RuleSet() : kValidityRules)
            .without(check_permissions ? RuleSet() : kPermissionRules);
    }
};

/// Amounts add up only within one unit, which names the device: "Virtex-5 LUT/FF pairs".
struct AreaFigure {
    std::string unit;
    double amount = 0;
};

struct MemoryBlock {
    std::string name;
    std::uint64_t bits = 0;
    /// What its owner reads or writes of it in a busy cycle, on average.
    double bits_per_cycle = 0;
};

/// A part's own figures for summary.json, by dotted names such as "channel.collisions" or
/// "channel.access_delay_ms", whose ending gives the unit. A part names the same ones from the start, so that
/// a requirement can use them; one that has no value yet is NaN.
using PartFigures = std::map<std::string, double>;

}  // namespace obu
