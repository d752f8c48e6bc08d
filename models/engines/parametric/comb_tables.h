#pragma once

#include "models/engines/parametric/cost_model.h"
#include "models/engines/support/per_curve.h"
#include "obusim/engine.h"

namespace obu::parametric {

/// A design, with what it holds for each curve.
struct Machine {
    Design design;
    PerCurve<CurveSetup> setups;
    PerCurve<CostModel> cost_models;

    const CurveSetup& setup(CurveId curve) const { return setups.get(curve, design); }
    const CostModel& cost_model(CurveId curve) const { return cost_models.get(curve, setup(curve)); }
};

/// Keeps a comb's table for each key, and one for the generator in the engine.
class CombTables final : public KeyTables {
public:
    CombTables(const Machine& machine, unsigned points)
        : machine_(machine), comb_(Comb::with_room_for(points)) {}

    Shape shape() const override;
    JobRun execute(const EcJob& job, Bytes& table) const override;
    JobCost estimate(const EcJob& job, bool builds_table) const override;

private:
    struct Generator {
        Generator(const Curve& curve, const CurveSetup& setup, const Comb& comb)
            : table(Datapath(setup).comb_table(comb, curve.generator)) {}

        CombTable table;
    };

    const Machine& machine_;
    Comb comb_;
    PerCurve<Generator> generators_;
};

}  // namespace obu::parametric
