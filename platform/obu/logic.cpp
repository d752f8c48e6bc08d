#include "platform/obu/logic.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "platform/obu/inventory.h"

namespace obu {
namespace {

using namespace ge;

constexpr Estimate kRomBit = assumed(0.5);
/// One state machine, with its counters and addresses.
constexpr Estimate kSequencer = assumed(1500);
constexpr double kIdBits = 64;

/// Glas et al., Table 3.
std::vector<AreaFigure> glas_pairs(bool is_as_in_paper, double pairs) {
    return is_as_in_paper ? std::vector<AreaFigure>{{"Virtex-5 LUT/FF pairs", pairs}}
                          : std::vector<AreaFigure>();
}

Estimate sha2_core(double word_bits, double rounds, unsigned rounds_per_cycle) {
    // The state, the working variables and the message schedule.
    const Estimate registers = (8 + 8 + 16) * kRegisterBit;
    // Seven additions and the schedule's three; four sigma functions of three terms; Ch and Maj.
    const Estimate round = 10 * kAdderBit + 8 * kXor + 3 * kMultiplexerBit;
    const Estimate final_sums = 8 * kAdderBit;
    return word_bits * (registers + rounds_per_cycle * round + final_sums + rounds * kRomBit) + assumed(500);
}

/// One SHA-2 core serves all hashes of that family up to its word size. Any other hash needs its own.
Estimate hash_cores(const std::vector<HashFunction>& hashes, unsigned rounds_per_cycle = 1) {
    constexpr Estimate kOtherCore = assumed(40'000);
    std::size_t sha2_block_bytes = 0;
    std::set<std::string_view> others;
    for (const HashFunction& hash : hashes) {
        if (std::string_view(hash.name).substr(0, 5) == "SHA2-") {
            sha2_block_bytes = std::max(sha2_block_bytes, hash.block_bytes);
        } else {
            others.insert(hash.name);
        }
    }
    const Estimate sha2 = sha2_block_bytes == 0                    ? Estimate{}
                          : sha2_block_bytes > kSha256.block_bytes ? sha2_core(64, 80, rounds_per_cycle)
                                                                   : sha2_core(32, 64, rounds_per_cycle);
    return sha2 + static_cast<double>(others.size() * rounds_per_cycle) * kOtherCore;
}

/// Each node has a register for each direction, an input of the bus's multiplexer, and a decoder.
Estimate bus_of(double nodes, double width_bits) {
    return nodes * (width_bits * (2 * kRegisterBit + kMultiplexerBit) + assumed(300));
}

Estimate parser_of(const std::vector<HashFunction>& hashes) {
    const Estimate distance = 32 * 32 * kMultiplierBit;
    return 4 * kSequencer + distance + hash_cores(hashes);
}

Estimate dna_of(const ObuParams& params) {
    // Slots, hash, cipher, cache, key container and revocation table.
    constexpr unsigned kUnits = 6;
    constexpr unsigned kSequencers = 7;
    const unsigned lanes = shared_lanes(params) + (params.signing_engine ? 1 : 0);
    return kSequencers * kSequencer + bus_of(kUnits + lanes, params.dna_width_bits);
}

/// A comparator for each tag, and for LRU each entry's rank.
Estimate cache_of(const ObuParams& params) {
    const auto entries = static_cast<double>(params.cache_entries);
    const double rank_bits = params.cache_policy == Replacement::Lru ? std::ceil(std::log2(entries + 1)) : 0;
    return kSequencer + entries * (kIdBits * kXor + rank_bits * (kRegisterBit + kXor));
}

Estimate checker_gates() {
    const Estimate multiplier = 32 * 32 * kMultiplierBit + 64 * (kAdderBit + kRegisterBit);
    // Three values, each with a shifter of five stages; and the table of angles.
    const Estimate cordic = 3 * 32 * (kAdderBit + kRegisterBit + 5 * kMultiplexerBit) + 32 * 32 * kRomBit;
    // Of 32 bits for the rules, and of 64 for each of the three limits on a message's age.
    const Estimate comparators = (32 + 3 * 64) * kAdderBit;
    return multiplier + cordic + comparators + 2 * kSequencer;
}

Estimate prng_of(NonceKind kind, const std::vector<HashFunction>& hashes) {
    if (kind == NonceKind::Lfsr) {
        return (256 + 224) * kRegisterBit;
    }
    const Estimate key_and_value = 2 * 256 * kRegisterBit;
    return key_and_value + kSequencer +
           hash_cores(kind == NonceKind::Rfc6979 ? hashes : std::vector{kSha256});
}

/// The register set's read multiplexer and writable ports, and the control of slots, event FIFO, heard table
/// and request list.
Estimate glue_gates() {
    return 256 * 8 * kMultiplexerBit + 32 * 8 * kRegisterBit + 4 * kSequencer;
}

}  // namespace

std::vector<Logic> logic_of(const ObuParams& params) {
    // Choi et al., Table VII.
    constexpr Estimate kAesCore = synthesised(21'000);
    // Associative tags are compared in one cycle of the hundred or so that a lookup takes.
    constexpr double kTagActivity = 0.01;

    std::vector<HashFunction> hashes;
    for (const Scheme* scheme : supported_schemes(params)) {
        hashes.push_back(scheme->facts().hash);
    }
    const Estimate hash_unit = hash_cores(hashes, params.hash_rounds_per_cycle);
    const bool is_papers_hash = hash_unit.value == hash_cores({kSha256}).value;
    const double module = params.module_clock_mhz;
    const double width = params.dna_width_bits;
    const auto authorities = static_cast<double>(key_room(params).anchors + params.learned_authorities);
    const Estimate replay_filter = (64 + 64) * kAdderBit + kSequencer;
    const Estimate revocation_table = 80 * kXor + 2 * kSequencer;
    const auto noc = [](std::string_view name, Block block, double nodes, const BusParams& bus) {
        return Logic{name, bus_of(nodes, bus.width_bits), block, bus.clock_mhz, 1, 2.0 * bus.width_bits};
    };
    // A transfer reads one memory and writes another.
    return {
        noc("noc_wide", Block::NocWide, 2, params.wide_bus),
        noc("noc_small", Block::NocSmall, 3, params.small_bus),
        {"parser", parser_of(hashes), Block::Parser, module, 1, 2 * 32},
        {"dna", dna_of(params), Block::Dna, module, 1, 2 * width},
        {"cache", cache_of(params), Block::Cache, module, kTagActivity, 2 * width},
        {"hash", hash_unit, Block::Hash, params.hash_clock_mhz, 1,
         8.0 * kSha256.block_bytes / static_cast<double>(kSha256.cycles(0, params.hash_rounds_per_cycle)),
         glas_pairs(is_papers_hash, 2277)},
        {"cipher", params.cipher_cores * kAesCore + hash_cores({kSha256}) + kSequencer, Block::Cipher, module,
         1, 128.0 * params.cipher_cores / 13},
        {"prng", prng_of(params.nonces, hashes), Block::Prng, module, 1, 0,
         glas_pairs(params.nonces == NonceKind::Lfsr, 482)},
        {"checker", checker_gates(), Block::Cache, module},
        {"key_container", kSequencer + authorities * kIdBits * kXor, Block::Cache, module, kTagActivity},
        {"replay_filter", params.firmware.check_replay ? replay_filter : Estimate{}, Block::Cache, module},
        {"revocation_table", records_of(params).widths().revocation ? revocation_table : Estimate{},
         Block::Cache, module},
        {"glue", glue_gates(), Block::Controller, params.controller.clock_mhz, kProcessorActivity},
    };
}

}  // namespace obu
