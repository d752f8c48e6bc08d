#pragma once

#include <vector>

#include "models/fabric/dna/context.h"
#include "models/fabric/dna/engine_jobs.h"
#include "models/tlm/wires.h"

namespace obu {

/// Carries operands from slots to engines, and results back.
class EngineSequencer : public DoneWire {
public:
    /// `addresses` has one lane's address for each engine that firmware sees.
    EngineSequencer(const DnaContext& dna, const std::vector<std::uint64_t>& addresses, bool assume_all);

    void start(unsigned engine, EngineCommand command, Slot& slot);
    std::size_t size() const { return lanes_.size(); }
    bool is_busy(unsigned engine) const { return lanes_[engine].slot != nullptr; }
    UnitStatus last_status(unsigned engine) const { return lanes_[engine].status; }

    void done_at(unsigned unit, SimTime time) override;
    void note_cycles(unsigned unit, Cycles cycles) override;

private:
    struct Lane {
        std::uint64_t address;
        Unit unit;
        Slot* slot = nullptr;
        EngineCommand command = EngineCommand::Verify;
        EngineOrder order;
        UnitStatus status = UnitStatus::Ok;
    };

    void fetch_recipient(Lane& lane);
    void send(Lane& lane);
    void collect(Lane& lane);
    void finish(Lane& lane, const engine_window::Answer& answer);

    const DnaContext& dna_;
    std::vector<Lane> lanes_;
    bool assume_all_;
};

}  // namespace obu
