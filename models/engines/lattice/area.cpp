#include "models/engines/lattice/area.h"

#include <algorithm>

#include "models/lib/crypto/lattice/falcon.h"
#include "models/lib/crypto/schemes/lattice.h"

namespace obu::lattice {
namespace {

constexpr unsigned kMlDsaBits = 23;
constexpr unsigned kFalconBits = 14;

/// The highest level of ML-DSA, if any.
const ml_dsa::Params* largest_level(const Workload& workload) {
    const ml_dsa::Params* largest = nullptr;
    for (const Scheme* scheme : workload.schemes) {
        const ml_dsa::Params* level = ml_dsa_under(*scheme);
        largest = level != nullptr && (largest == nullptr || level->k > largest->k) ? level : largest;
    }
    return largest;
}

bool has_falcon(const Workload& workload) {
    return std::any_of(workload.schemes.begin(), workload.schemes.end(),
                       [](const Scheme* scheme) { return ml_dsa_under(*scheme) == nullptr; });
}

/// Both primes have three bits set or cleared, so shifts and sums reduce by them.
Estimate butterfly_gates(double bits, unsigned primes) {
    constexpr double kReducingAdders = 6;
    // A sum and a difference, each corrected by q, and each halved.
    constexpr double kOtherAdders = 6;
    constexpr double kValuesAStage = 3;
    constexpr double kSelectors = 6;
    return bits * bits * ge::kMultiplierBit +
           (primes * kReducingAdders + kOtherAdders) * bits * ge::kAdderBit +
           kButterflyStages * kValuesAStage * bits * ge::kFlipFlop + kSelectors * bits * ge::kMultiplexerBit;
}

Estimate keccak_gates(const Design& design) {
    constexpr double kState = 1600;
    constexpr double kBlock = 8 * static_cast<double>(Rate::Shake128);
    // θ takes two XORs a bit. χ takes one, and a NAND.
    const Estimate round = kState * (3 * ge::kXor + exactly(1));
    return (kState + 2 * kBlock) * ge::kRegisterBit + kBlock * ge::kXor + design.keccak_rounds * round;
}

/// A register of twice the width, and a shifter over it.
Estimate gearbox_gates(double bits) {
    constexpr double kShifterStages = 6;
    return 2 * bits * (ge::kFlipFlop + kShifterStages * ge::kMultiplexerBit);
}

}  // namespace

unsigned coefficient_bits(const Workload& workload) {
    return largest_level(workload) != nullptr ? kMlDsaBits : kFalconBits;
}

Estimate logic_of(const Design& design, const Workload& workload) {
    const ml_dsa::Params* level = largest_level(workload);
    const double bits = coefficient_bits(workload);
    const double word = bits * design.word_coefficients;
    const unsigned families = (level != nullptr ? 1 : 0) + (has_falcon(workload) ? 1 : 0);

    Estimate gates = design.butterflies * butterfly_gates(bits, families) +
                     2 * design.reorder_words() * word * ge::kRegisterBit;

    // A sampler compares each bit that it takes, and queues what passes.
    const Estimate sampler =
        gearbox_gates(design.sampler_bits) + design.sampler_bits * ge::kAdderBit + gearbox_gates(word);
    gates += design.keccak_cores * (keccak_gates(design) + sampler);

    gates += gearbox_gates(design.operand_bits) + gearbox_gates(word);
    if (level != nullptr) {
        constexpr double kRoundingAdders = 8;
        gates += kRoundingAdders * word * (ge::kAdderBit + ge::kFlipFlop);
        // A hint for each coefficient, two bits for each of c's, and ρ, tr, μ and c̃.
        const std::size_t held_bits =
            (level->k + 2) * ml_dsa::kN +
            8 * (ml_dsa::kSeedBytes + 2 * ml_dsa::kHashBytes + level->challenge_bytes);
        // K, and ρ′ or ρ″.
        const std::size_t secret_bits = workload.signs ? 8 * (ml_dsa::kSeedBytes + ml_dsa::kHashBytes) : 0;
        gates += static_cast<double>(held_bits + secret_bits) * (ge::kRegisterBit + ge::kMultiplexerBit);
    }
    if (has_falcon(workload)) {
        // For the norm.
        gates += design.word_coefficients *
                 (kFalconBits * kFalconBits * ge::kMultiplierBit + 2 * kFalconBits * ge::kAdderBit);
    }

    // A bank for each port, and every port reaches every bank. Units that work at once bring their own.
    const double ports = design.memory_ports + (design.overlaps ? design.keccak_cores + 1 : 0);
    gates += 2 * ports * word * (ge::kFlipFlop + (ports - 1) * ge::kMultiplexerBit);

    constexpr double kSequencerGates = 6000;
    return gates + (families + (level != nullptr && workload.signs ? 1 : 0)) * ge::assumed(kSequencerGates);
}

std::uint64_t buffer_bits(const Workload& workload) {
    std::size_t operand_bytes = 0;
    for (const Scheme* scheme : workload.schemes) {
        const SchemeFacts& facts = scheme->facts();
        operand_bytes =
            std::max(operand_bytes, facts.key_bytes + facts.signature_bytes + facts.hash.digest_bytes);
    }
    std::uint64_t bits = 8 * operand_bytes + (has_falcon(workload) ? falcon::kN * kFalconBits : 0);
    if (const ml_dsa::Params* level = largest_level(workload)) {
        bits += ml_dsa::kN * (kMlDsaBits + (workload.signs ? level->k * level->w1_bits : 0));
    }
    return bits;
}

}  // namespace obu::lattice
