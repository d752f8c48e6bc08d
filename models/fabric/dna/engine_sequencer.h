#pragma once

#include <functional>
#include <vector>

#include "models/fabric/dna/context.h"
#include "models/fabric/dna/engine_jobs.h"
#include "models/fabric/dna/point_carrier.h"
#include "models/tlm/wires.h"

namespace obu {

/// An engine as firmware sees it: one lane of a signature unit.
struct EngineLane {
    /// On the data bus.
    std::uint64_t address;
    std::function<bool(const Scheme&, Operation)> takes;
    /// Kept for signing.
    bool is_reserved = false;
    /// Of the precomputed points that it takes with a key.
    std::size_t table_bytes = 0;
};

/// Carries operands from slots to engines, and results back. Of a hybrid's job an engine gets the half that
/// it can do, and the job has passed only once both halves have.
class EngineSequencer : public DoneWire {
public:
    EngineSequencer(const DnaContext& dna, const std::vector<EngineLane>& engines, bool assume_all);

    void start(unsigned engine, EngineCommand command, Slot& slot);
    void reset();
    std::size_t size() const { return lanes_.size(); }
    bool is_busy(unsigned engine) const { return lanes_[engine].slot != nullptr; }
    /// Whether the engine can do the slot's next job. If none of the pool can, every one will do, to refuse
    /// it.
    bool fits(unsigned engine, const Slot& slot) const;
    UnitStatus last_status(unsigned engine) const { return lanes_[engine].status; }

    void done_at(unsigned unit, SimTime time) override;
    void note_cycles(unsigned unit, Cycles cycles) override;

private:
    struct Lane {
        EngineLane engine;
        Unit unit;
        PointCarrier points;
        Slot* slot = nullptr;
        EngineCommand command = EngineCommand::Verify;
        EngineOrder order;
        UnitStatus status = UnitStatus::Ok;
        /// The hybrid's job of which `order` has only this part.
        std::optional<Job> whole = {};
        Hybrid::Part part = Hybrid::kEcdsa;
    };

    bool pool_can(const Ability& ability) const;
    bool suits(const Lane& lane, const Ability& ability) const;
    static void take_half(Lane& lane, const Hybrid& hybrid);
    void fetch_recipient(Lane& lane);
    void send(Lane& lane);
    void collect(Lane& lane);
    void finish(Lane& lane, const engine_window::Answer& answer);
    UnitStatus pass_half(const Lane& lane, Slot& slot, const Blob& output);
    UnitStatus pass(const Lane& lane, Slot& slot, const Blob& output);

    const DnaContext& dna_;
    std::vector<Lane> lanes_;
    bool assume_all_;
};

}  // namespace obu
