#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "obusim/block_params.h"
#include "obusim/credentials.h"
#include "obusim/engine.h"
#include "obusim/processor.h"

namespace obu {

/// Identical engines.
struct EngineGroup {
    std::shared_ptr<Engine> engine;
    unsigned count = 1;
    double clock_mhz = 50;
    /// What the results call them.
    std::string type;
};

/// The processor behind each engine, which does in software what the engines lack, and holds its engine
/// meanwhile. The defaults are those of P256-Cortex-M4, hand-written assembly for P-256.
struct HostSoftware {
    /// ECDSA on some curves.
    std::vector<const Scheme*> schemes;
    double clock_mhz = 64;
    // At 256 bits. The time grows with the cube of the curve's bits.
    Cycles verify_cycles = 976'000;
    Cycles sign_cycles = 375'000;
    /// A Cortex-M4 with 16 KiB of program and 4 KiB of data. It takes the place of an engine's smaller host.
    HostCircuit circuit{ge::assumed(50'000), 8 * (16'384 + 4096)};
};

/// How the radio splits what exceeds a frame, and joins what others have split.
struct FragmentParams {
    /// Of a secured message in one frame. With 0 the radio does neither.
    std::size_t frame_bytes = 0;
    /// For the parts that wait for the rest.
    std::size_t memory_bytes = 65'536;
    /// From a message's first fragment to its last.
    SimTime timeout = std::chrono::milliseconds(100);
};

/// The defaults are the OBU of Glas et al., but with a sound source of nonces. `engines.engine` and
/// `controller.program` must be set. A number has the range of its config key.
struct ObuParams {
    Timing timing = Timing::Loose;
    /// Puts a protocol monitor on every link.
    bool monitor_links = false;
    std::uint64_t seed = 1;
    Time64 epoch = 0;

    /// Where the engines' results come from; null for their own datapaths. It must outlive the OBU.
    const Backend* backend = nullptr;
    /// What the parser can tell apart. Of these, the OBU supports those that an engine takes.
    Schemes schemes;
    /// Those of them that only CAs may use, so that the cache needs no room for their keys. If there is one,
    /// beacons carry an own certificate in pieces where it is too long for one.
    std::vector<const Scheme*> only_of_authorities;
    /// Nothing can be checked: each job is charged, passes, and counts as assumed.
    bool assume_all = false;
    EngineGroup engines;
    /// The rest of a mixed pool. Engines are numbered in this order, and firmware takes the first free one
    /// that can do a job.
    std::vector<EngineGroup> other_engines;
    /// If present, it does all the signing and nothing else.
    std::optional<EngineGroup> signing_engine;
    HostSoftware software;

    BusParams wide_bus{50, 32, 64};
    BusParams small_bus{50, 8, 64};
    /// The DNA controller's transfers, the parser, cache, PRNG and cipher.
    double module_clock_mhz = 50;
    unsigned dna_width_bits = 32;
    double hash_clock_mhz = 50;
    /// Of the hash unit: 1, 2, 4 or 8.
    unsigned hash_rounds_per_cycle = 1;
    unsigned cipher_cores = 1;
    NonceKind nonces = NonceKind::HmacDrbg;

    /// The longest message that a slot holds. 0: the longest that the OBU's schemes can make.
    std::size_t slot_bytes = 0;
    /// What the key container has room for; `keys` must fit. 0: the usual room, or more if `keys` needs it.
    std::size_t anchor_entries = 0;
    std::size_t pseudonym_entries = 0;

    std::size_t cache_entries = 81;
    Replacement cache_policy = Replacement::Lru;
    /// The room beside each cached key for an engine's KeyTables.
    unsigned precomputed_points = 0;
    /// The CAs from the air that the key container has room for.
    std::size_t learned_authorities = 8;
    /// The unknown signers that the next own CAM can ask for: up to 32. With 0 the OBU neither asks nor
    /// answers.
    std::size_t certificate_requests = 0;
    /// The verified messages that the replay filter remembers.
    std::size_t replay_entries = 8192;
    /// The periods whose linkage values the revocation table holds at once.
    unsigned revocation_periods = 2;
    /// The least size of its memory, for lists that come in mid-run. It always fits keys.revocation_lists.
    std::uint64_t revocation_memory_bits = 0;
    FreshnessLimits freshness;

    /// The frames that the radio holds while the wide bus is busy.
    std::size_t radio_frames = 64;
    FragmentParams fragments;
    /// How long the IPM is busy with a message. Its full buffer holds up the small bus.
    SimTime ipm_service{};

    ControllerParams controller;
    FirmwareSettings firmware;
    Provisioning keys;

    /// `engines`, then `other_engines`.
    std::vector<EngineGroup> pool() const {
        std::vector<EngineGroup> groups{engines};
        groups.insert(groups.end(), other_engines.begin(), other_engines.end());
        return groups;
    }
};

}  // namespace obu
