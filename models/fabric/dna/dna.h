#pragma once

#include "models/fabric/dna/cipher_sequencer.h"
#include "models/fabric/dna/engine_sequencer.h"
#include "models/fabric/dna/hash_sequencer.h"
#include "models/fabric/dna/lookup_sequencer.h"
#include "models/fabric/dna/outlet.h"
#include "models/fabric/slots/checker.h"

namespace obu {

/// The Direct Network Access controller: firmware decides, and it moves the bytes. Each command throws
/// FirmwareFault if the slot or the unit is not ready for it. Its time must lie before the kernel's next
/// event.
class Dna : public sc_core::sc_module, public Resettable {
public:
    struct Params {
        Timing timing;
        /// Of the checker, and of the parser, which also reads what the cipher gives.
        double clock_mhz;
        std::size_t wide_packet_bytes;
        std::size_t small_packet_bytes;
        std::vector<EngineLane> engines;
        bool assume_all;
    };

    Port data;
    Port keys;
    Port wide_out;
    Port small_out;
    sc_core::sc_export<DoneWire> hash_done{"hash_done"};
    sc_core::sc_export<DoneWire> cipher_done{"cipher_done"};
    sc_core::sc_export<DoneWire> table_done{"table_done"};
    sc_core::sc_export<DoneWire> engine_done{"engine_done"};

    Dna(const sc_core::sc_module_name& name, const Params& params, SlotBank& slots, EventFifo& events,
        Parser& parser, Checker& checker, const Records& records);

    void command(Command command, Slot& slot, SimTime time);
    void next_pseudonym(SimTime time);
    void start_engine(unsigned engine, EngineCommand command, Slot& slot, SimTime time);
    void verdict(VerdictCode code, Slot& slot, SimTime time);
    void notify(const SlotBank::Drop& drop) { outlet_.notify(drop); }
    /// The revocation table holds this edition of the lists.
    void note_revocation_lists(std::uint32_t edition) { revocation_.set_edition(edition); }
    /// Forgets all work on slots. What it sends over the NoCs has its verdict, and still leaves.
    void reset() override;
    const Schemes& schemes() const { return context_.records.schemes(); }
    const EngineSequencer& engines() const { return engines_; }
    bool is_idle() const {
        return agenda_.is_empty() && data.is_idle() && keys.is_idle() && small_out.backlog() == 0;
    }

private:
    Agenda agenda_{"agenda"};
    DnaContext context_;
    Checker& checker_;
    RequestList& requests_;
    HashSequencer hashes_;
    CipherSequencer ciphers_;
    RevocationSequencer revocation_;
    LookupSequencer lookups_;
    EngineSequencer engines_;
    Outlet outlet_;
};

}  // namespace obu
