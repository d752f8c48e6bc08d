#pragma once

#include <utility>

#include "models/engines/parametric/comb.h"
#include "models/engines/parametric/schedule.h"
#include "obusim/ec_job.h"

namespace obu::parametric {

/// P, 3P, 5P and so on, affine.
using Table = std::array<Point, 1U << (kMaxWindowBits - 1)>;

/// What a design holds for one curve.
struct CurveSetup {
    CurveSetup(const Curve& for_curve, const Design& for_design);

    const Curve& curve;
    Design design;
    /// By FormulaId.
    std::vector<Schedule> schedules;
    /// Worked out beforehand.
    Table generator_table;
};

/// Runs one formula after another. Every call adds to cycles().
class Datapath {
public:
    explicit Datapath(const CurveSetup& setup) : setup_(setup), curve_(setup.curve) {}

    EcResult run(const EcJob& job);
    /// A verification by combs. An empty `key_table` is built first.
    EcResult verify(const EcJob& job, const Comb& comb, const CombTable& generator_table,
                    CombTable& key_table);
    Table odd_multiples(const Point& p);
    CombTable comb_table(const Comb& comb, const Point& p);

    Cycles cycles() const { return cycles_; }

private:
    /// Infinity has z = 0.
    struct Jacobian {
        Jacobian() = default;
        explicit Jacobian(const Point& p) : x(p.x), y(p.y), z(U256::of(p.is_infinity() ? 0 : 1)) {}
        Jacobian(const U256& x_in, const U256& y_in, const U256& z_in) : x(x_in), y(y_in), z(z_in) {}

        U256 x, y, z;
    };
    using Inputs = std::array<U256, kInputCount>;
    using Outputs = std::array<U256, 6>;

    Inputs load(const Jacobian& p, const Jacobian& q = {}) const;
    Inputs load(const Point& p, const Point& q = {}) const { return load(Jacobian(p), Jacobian(q)); }
    Outputs perform(FormulaId id, const PrimeField& field, const Inputs& inputs);

    Point add(const Point& p, const Point& q);
    Jacobian add(const Jacobian& p, const Point& q);
    Point twice(const Point& p);
    Jacobian twice(const Jacobian& p);
    /// (p + q, 2·q), for two finite points that differ.
    std::pair<Point, Point> ladder_step(const Point& p, const Point& q);
    std::pair<Jacobian, Jacobian> ladder_step(const Jacobian& p, const Jacobian& q);
    static Point to_affine(const Point& p) { return p; }
    Point to_affine(const Jacobian& p);

    // Sum is Point or Jacobian: the coordinates in which the result builds up.

    template <typename Sum>
    Sum ladder(const U256& k, const Point& p);
    /// u1·G + u2·q.
    template <typename Sum>
    Sum shamir(const U256& u1, const U256& u2, const Point& q);
    /// u1·G + u2·q, with one chain of doublings.
    template <typename Sum>
    Sum sliding_windows(const U256& u1, const U256& u2, const Point& q);
    /// u1·G + u2·q, from their tables.
    template <typename Sum>
    Sum combs(const Comb& comb, const U256& u1, const CombTable& g, const U256& u2, const CombTable& q);
    /// The points of a comb's table that one tooth alone picks, from one chain of doublings.
    template <typename Sum>
    CombTable comb_teeth(const Comb& comb, const Point& p);
    /// `combine` gives u1·G + u2·Q, affine.
    template <typename Combine>
    EcResult verify_by(const EcJob& job, Combine combine);
    /// k·p + q, where q may be infinity.
    template <typename Sum>
    Point multiply_add(const U256& k, const Point& p, const Point& q);
    template <typename Sum>
    EcResult run_in(const EcJob& job);

    bool accepts(const Point& p);
    EcResult finish_signature(const EcJob& job, const U256& x);
    EcResult decompress(const Point& compressed);

    const CurveSetup& setup_;
    const Curve& curve_;
    Cycles cycles_ = 0;
};

}  // namespace obu::parametric
