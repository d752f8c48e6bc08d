#pragma once

#include <functional>
#include <initializer_list>
#include <vector>

#include "models/engines/lattice/design.h"
#include "models/lib/crypto/lattice/ring.h"
#include "models/lib/crypto/lattice/shake.h"

namespace obu::lattice {

/// The engine's units round its polynomial memory, for one job: an array of butterflies, Keccak cores with a
/// sampler each, and a coder that packs, unpacks, rounds and checks. Each call computes one step and books
/// its time. A unit takes its steps in the order of the calls, each as soon as its operands are there.
class Datapath {
public:
    /// Of one polynomial in the memory.
    enum class Place : std::size_t {};
    using Places = std::vector<Place>;

    /// An input for a Keccak core, and when it is complete.
    struct Stream {
        Shake shake;
        Cycles ready = 0;
    };
    struct Hash {
        Bytes bytes;
        Cycles ready = 0;
    };
    using Sampler = std::function<Poly(Shake&)>;

    Datapath(const Design& design, const Ring& ring);

    const Design& design() const { return design_; }
    Places allocate(std::size_t count);
    /// For a step of the coder, which must book the reading.
    const Poly& operator[](Place place) const { return memory_[static_cast<std::size_t>(place)].poly; }

    // The array.
    void transform(Place to, Place from);
    void inverse(Place to, Place from);
    void add(Place to, Place a, Place b);
    void subtract(Place to, Place a, Place b);
    /// With `accumulates`, the product is added to what `to` holds.
    void multiply(Place to, Place a, Place b, bool accumulates = false);
    /// The same, with a factor that a sampler feeds in as it is drawn.
    void multiply(Place to, Stream stream, const Sampler& sampler, Place b, bool accumulates);

    // A Keccak core.
    Hash hash(Stream stream, std::size_t bytes);
    /// `shuffle_cycles` are the sampler's own, before it can write the first word.
    void sample(Place to, Stream stream, const Sampler& sampler, Cycles shuffle_cycles = 0);

    // The coder. `bits` are those that a step moves to or from the operand buffer.
    void load(Place to, Poly poly, std::size_t bits, Cycles least_cycles = 0);
    /// One pass, which gives nothing that another pass reads.
    void scan(std::initializer_list<Place> from, std::size_t bits = 0);
    void rewrite(Place place, Poly poly, std::size_t bits);
    /// A pass over each of `from`, while a Keccak core absorbs what they give.
    Hash scan_into_hash(const Places& from, Stream stream, std::size_t bytes);

    /// No later step starts before all earlier ones have ended.
    void wait_for_all() { floor_ = end_; }

    Cycles cycles() const { return end_; }
    std::size_t polynomials() const { return memory_.size(); }
    /// Of the polynomial memory, read or written.
    std::uint64_t coefficients_moved() const { return moved_; }

private:
    struct Cell {
        Poly poly;
        Cycles written = 0;
        /// Until then a step still reads or writes it.
        Cycles in_use = 0;
    };

    Cell& cell(Place place) { return memory_[static_cast<std::size_t>(place)]; }
    Cycles& first_free_core();
    /// Books a step on `unit`, and returns its end.
    Cycles step(Cycles& unit, const Places& reads, const Places& writes, Cycles duration, Cycles ready = 0);
    void run_transform(Place to, Place from, bool is_inverse);
    void pointwise(Place to, const Places& reads, Poly result, Cycles ready = 0, Cycles least_cycles = 0);

    Cycles memory_cycles(std::size_t reads) const;
    Cycles fill_cycles() const;
    Cycles coder_cycles(std::size_t reads, std::size_t bits) const;
    Cycles permutation_cycles() const;
    Cycles absorb_cycles(const Shake& shake, unsigned bits_a_cycle) const;
    Cycles squeeze_cycles(const Shake& shake, unsigned bits_a_cycle) const;

    const Design& design_;
    const Ring& ring_;
    std::vector<Cell> memory_;
    // When each unit is free.
    Cycles array_ = 0;
    Cycles coder_ = 0;
    std::vector<Cycles> cores_;
    Cycles floor_ = 0;
    Cycles end_ = 0;
    std::uint64_t moved_ = 0;
};

}  // namespace obu::lattice
