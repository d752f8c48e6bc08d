#pragma once

#include <deque>

#include "models/fabric/dna/context.h"
#include "models/fabric/slots/parser.h"
#include "models/tlm/wires.h"

namespace obu {

/// Takes encrypted slots through the cipher in turn, and has what was inside parsed in their place. The seeds
/// of a revocation list take their turns among them.
class CipherSequencer : public DoneWire {
public:
    CipherSequencer(const DnaContext& dna, const Parser& parser, double parser_clock_mhz)
        : dna_(dna), parser_(parser), parser_clock_(parser_clock_mhz) {}

    void decrypt(Slot& slot);
    /// `done` gets the values.
    void expand(const LinkageJob& job, Port::Done done);
    void reset() { turns_.clear(); }

    void done_at(unsigned unit, SimTime time) override;

private:
    struct Turn {
        /// Null for seeds.
        Slot* slot;
        LinkageJob seeds;
        Port::Done expanded;
    };

    Port::Header header(std::uint64_t offset) const {
        const Slot* slot = turns_.front().slot;
        return {data_bus::kCipher + offset, slot != nullptr ? dna_.slots.label(*slot) : kNoMessage};
    }
    void enqueue(Turn turn);
    void start();
    void read_values();
    void read_plaintext(std::uint32_t length);
    void parse(ByteSpan plaintext);
    void finish(UnitStatus status);
    void end_turn();

    const DnaContext& dna_;
    const Parser& parser_;
    Clock parser_clock_;
    std::deque<Turn> turns_;
};

}  // namespace obu
