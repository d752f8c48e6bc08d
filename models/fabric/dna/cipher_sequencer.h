#pragma once

#include <deque>

#include "models/fabric/dna/context.h"
#include "models/fabric/slots/parser.h"
#include "models/tlm/wires.h"

namespace obu {

/// Takes encrypted slots through the cipher in turn, and has what was inside parsed in their place.
class CipherSequencer : public DoneWire {
public:
    CipherSequencer(const DnaContext& dna, const Parser& parser, double parser_clock_mhz)
        : dna_(dna), parser_(parser), parser_clock_(parser_clock_mhz) {}

    void decrypt(Slot& slot);

    void done_at(unsigned unit, SimTime time) override;

private:
    Port::Header header(std::uint64_t offset) const {
        return dna_.header(data_bus::kCipher + offset, *slots_.front());
    }
    void start();
    void read_plaintext(std::uint32_t length);
    void parse(ByteSpan plaintext);
    void finish(UnitStatus status);

    const DnaContext& dna_;
    const Parser& parser_;
    Clock parser_clock_;
    std::deque<Slot*> slots_;
};

}  // namespace obu
