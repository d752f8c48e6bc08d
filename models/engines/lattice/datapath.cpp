#include "models/engines/lattice/datapath.h"

#include <algorithm>
#include <utility>

namespace obu::lattice {
namespace {

constexpr Cycles kKeccakRounds = 24;
constexpr unsigned kLaneBits = 64;

constexpr Cycles steps_for(std::size_t amount, std::size_t at_a_time) {
    return (amount + at_a_time - 1) / at_a_time;
}

}  // namespace

Datapath::Datapath(const Design& design, const Ring& ring)
    : design_(design), ring_(ring), cores_(design.keccak_cores) {}

Datapath::Places Datapath::allocate(std::size_t count) {
    Places places;
    while (places.size() < count) {
        places.push_back(static_cast<Place>(memory_.size()));
        memory_.emplace_back();
    }
    return places;
}

Cycles Datapath::step(Cycles& unit, const Places& reads, const Places& writes, Cycles duration,
                      Cycles ready) {
    Cycles start = std::max({unit, ready, design_.overlaps ? floor_ : end_});
    for (const Place place : reads) {
        start = std::max(start, cell(place).written);
    }
    for (const Place place : writes) {
        start = std::max(start, cell(place).in_use);
    }
    unit = start + duration;
    for (const Place place : reads) {
        cell(place).in_use = std::max(cell(place).in_use, unit);
    }
    for (const Place place : writes) {
        cell(place).in_use = cell(place).written = unit;
    }
    moved_ += (reads.size() + writes.size()) * ring_.n();
    end_ = std::max(end_, unit);
    return unit;
}

Cycles Datapath::memory_cycles(std::size_t reads) const {
    return steps_for(ring_.n(), design_.word_coefficients) *
           std::max<Cycles>(1, steps_for(reads, design_.memory_ports));
}

Cycles Datapath::fill_cycles() const {
    return design_.depth() * kButterflyStages + design_.reorder_words() + kCyclesBetweenPasses;
}

void Datapath::run_transform(Place to, Place from, bool is_inverse) {
    const unsigned side_by_side = design_.butterflies / design_.depth();
    const Cycles pass = std::max(steps_for(ring_.n() / 2, side_by_side), memory_cycles(1)) + fill_cycles();
    for (unsigned done = 0; done < ring_.layers(); from = to) {
        Poly poly = (*this)[from];
        for (const unsigned last = std::min(done + design_.depth(), ring_.layers()); done < last; ++done) {
            if (is_inverse) {
                ring_.inverse_layer(poly, ring_.layers() - 1 - done);
            } else {
                ring_.forward_layer(poly, done);
            }
        }
        step(array_, {from}, {to}, pass);
        cell(to).poly = std::move(poly);
    }
}

void Datapath::transform(Place to, Place from) {
    run_transform(to, from, false);
}

void Datapath::inverse(Place to, Place from) {
    run_transform(to, from, true);
}

void Datapath::pointwise(Place to, const Places& reads, Poly result, Cycles ready, Cycles least_cycles) {
    const Cycles pass =
        std::max({steps_for(ring_.n(), design_.butterflies), memory_cycles(reads.size()), least_cycles});
    step(array_, reads, {to}, pass + fill_cycles(), ready);
    cell(to).poly = std::move(result);
}

void Datapath::add(Place to, Place a, Place b) {
    pointwise(to, {a, b}, ring_.add((*this)[a], (*this)[b]));
}

void Datapath::subtract(Place to, Place a, Place b) {
    pointwise(to, {a, b}, ring_.subtract((*this)[a], (*this)[b]));
}

void Datapath::multiply(Place to, Place a, Place b, bool accumulates) {
    Poly product = ring_.multiply((*this)[a], (*this)[b]);
    if (accumulates) {
        pointwise(to, {a, b, to}, ring_.add(std::move(product), (*this)[to]));
    } else {
        pointwise(to, {a, b}, std::move(product));
    }
}

void Datapath::multiply(Place to, Stream stream, const Sampler& sampler, Place b, bool accumulates) {
    Poly product = ring_.multiply(sampler(stream.shake), (*this)[b]);
    Cycles& core = first_free_core();
    const Cycles first_block = step(core, {}, {}, absorb_cycles(stream.shake, kLaneBits), stream.ready);
    const Cycles drawing = squeeze_cycles(stream.shake, design_.sampler_bits);
    if (accumulates) {
        pointwise(to, {b, to}, ring_.add(std::move(product), (*this)[to]), first_block, drawing);
    } else {
        pointwise(to, {b}, std::move(product), first_block, drawing);
    }
    // The core is held until the array has taken the last coefficient.
    core = array_ - fill_cycles();
}

Cycles& Datapath::first_free_core() {
    return *std::min_element(cores_.begin(), cores_.end());
}

Cycles Datapath::permutation_cycles() const {
    return steps_for(kKeccakRounds, design_.keccak_rounds);
}

// A buffer gathers the next block while the core permutes. The last block is the one with the padding.
Cycles Datapath::absorb_cycles(const Shake& shake, unsigned bits_a_cycle) const {
    Cycles cycles = 0;
    for (std::size_t taken = 0; taken <= shake.absorbed_bytes(); taken += shake.block_bytes()) {
        const Cycles gathering =
            steps_for(8 * std::min(shake.block_bytes(), shake.absorbed_bytes() - taken), bits_a_cycle);
        cycles += taken == 0 ? gathering : std::max(gathering, permutation_cycles());
    }
    return cycles + permutation_cycles();
}

// Another buffer hands one block out while the core permutes for the next.
Cycles Datapath::squeeze_cycles(const Shake& shake, unsigned bits_a_cycle) const {
    const Cycles whole_blocks = (shake.squeezed_bytes() - 1) / shake.block_bytes();
    return whole_blocks * std::max(steps_for(8 * shake.block_bytes(), bits_a_cycle), permutation_cycles()) +
           steps_for(8 * (shake.squeezed_bytes() - whole_blocks * shake.block_bytes()), bits_a_cycle);
}

Datapath::Hash Datapath::hash(Stream stream, std::size_t bytes) {
    Bytes digest = stream.shake.squeeze(bytes).copy();
    const Cycles duration = absorb_cycles(stream.shake, std::min(kLaneBits, design_.operand_bits)) +
                            squeeze_cycles(stream.shake, kLaneBits);
    return {std::move(digest), step(first_free_core(), {}, {}, duration, stream.ready)};
}

void Datapath::sample(Place to, Stream stream, const Sampler& sampler, Cycles shuffle_cycles) {
    cell(to).poly = sampler(stream.shake);
    const Cycles drawing =
        std::max(squeeze_cycles(stream.shake, design_.sampler_bits), shuffle_cycles + memory_cycles(0));
    step(first_free_core(), {}, {to}, absorb_cycles(stream.shake, kLaneBits) + drawing + kCyclesBetweenPasses,
         stream.ready);
}

Cycles Datapath::coder_cycles(std::size_t reads, std::size_t bits) const {
    return std::max(memory_cycles(reads), steps_for(bits, design_.operand_bits)) + kCyclesBetweenPasses;
}

void Datapath::load(Place to, Poly poly, std::size_t bits, Cycles least_cycles) {
    step(coder_, {}, {to}, std::max(coder_cycles(0, bits), least_cycles + kCyclesBetweenPasses));
    cell(to).poly = std::move(poly);
}

void Datapath::scan(std::initializer_list<Place> from, std::size_t bits) {
    step(coder_, from, {}, coder_cycles(from.size(), bits));
}

void Datapath::rewrite(Place place, Poly poly, std::size_t bits) {
    step(coder_, {place}, {place}, coder_cycles(1, bits));
    cell(place).poly = std::move(poly);
}

Datapath::Hash Datapath::scan_into_hash(const Places& from, Stream stream, std::size_t bytes) {
    Bytes digest = stream.shake.squeeze(bytes).copy();
    // Whichever is slower sets the pace, and the last permutation follows the last coefficient.
    const Cycles passes = std::max(from.size() * coder_cycles(1, 0),
                                   absorb_cycles(stream.shake, kLaneBits) - permutation_cycles());
    Cycles& core = first_free_core();
    const Cycles absorbed = step(coder_, from, {}, passes, std::max(core, stream.ready));
    return {std::move(digest),
            step(core, {}, {}, permutation_cycles() + squeeze_cycles(stream.shake, kLaneBits), absorbed)};
}

}  // namespace obu::lattice
