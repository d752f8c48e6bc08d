#include "models/engines/huang/firmware.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "models/engines/huang/processor.h"
#include "models/lib/base/text.h"
#include "obusim/embedded_file.h"
#include "obusim/errors.h"

namespace obu {

const std::vector<EmbeddedFile>& huang_programs();

namespace huang {
namespace {

void add_builtin(const std::string& name, Issue issue, Firmware& firmware) {
    for (const EmbeddedFile& file : huang_programs()) {
        if (file.name == name) {
            assemble(file.text, name, issue, firmware);
        }
    }
}

/// Sets a point program beside the chord-and-tangent rule on one curve.
class Trial {
public:
    Trial(const Firmware& firmware, const Curve& curve)
        : firmware_(firmware), curve_(curve), field_(curve.mod_p), parameters_(curve) {}

    /// What the program does wrong, if anything.
    std::optional<std::string> fault_of(Routine routine) {
        constexpr int kRounds = 4;
        Point p = curve_.generator;
        for (int round = 0; round < kRounds; ++round) {
            // A table's first entry and the Q of k·P + Q have Z = 1, which a program may treat apart.
            first_is_affine_ = (round & 1) != 0;
            second_is_affine_ = (round & 2) != 0;
            const Point twice = sum(p, p);
            const Point thrice = sum(twice, p);
            if (auto fault = routine == Routine::PointAdd ? addition_fault(p, twice, thrice)
                                                          : doubling_fault(routine, p, twice)) {
                return fault;
            }
            p = thrice;
        }
        return std::nullopt;
    }

private:
    static constexpr const char* kWrongPoint =
        "gives a wrong point; check its formulas, and that no product is read in the word after its issue";

    std::optional<std::string> doubling_fault(Routine routine, const Point& p, Point expected) {
        for (int i = 1; routine == Routine::PointDoubleX4 && i < 4; ++i) {
            expected = sum(expected, expected);
        }
        return run(routine, p, {}) && result_is(expected) ? std::nullopt : std::optional(kWrongPoint);
    }

    std::optional<std::string> addition_fault(const Point& p, const Point& twice, const Point& thrice) {
        if (!run(Routine::PointAdd, p, twice) || !result_is(thrice)) {
            return kWrongPoint;
        }
        if (!run(Routine::PointAdd, p, p) || !(result_is(twice) || (is_zero(r_[Z3]) && is_zero(r_[X3])))) {
            return "must give X3 = Z3 = 0, or the double, for equal points";
        }
        if (!run(Routine::PointAdd, p, negate(curve_, p)) || !is_zero(r_[Z3]) || is_zero(r_[X3])) {
            return "must give Z3 = 0 and X3 other than 0 for opposite points";
        }
        return std::nullopt;
    }

    bool run(Routine routine, const Point& first, const Point& second) {
        for (Value& leftover : r_) {
            leftover = to_value(random_below(random_, curve_.p));
        }
        load(first, first_is_affine_, X1);
        if (routine == Routine::PointAdd) {
            load(second, second_is_affine_, X2);
        }
        return run_program(firmware_, program_of(firmware_, routine), parameters_, r_).succeeded;
    }

    void load(const Point& point, bool is_affine, Register x) {
        const U256 z = is_affine ? U256::of(1) : random_below(random_, curve_.p);
        const Point xy = scaled(point, z);
        r_[x] = to_value(xy.x);
        r_[x + 1] = to_value(xy.y);
        r_[x + 2] = to_value(z);
    }

    bool result_is(const Point& expected) const {
        const Point xy = scaled(expected, field_.reduce(to_number(r_[Z3])));
        return !is_zero(r_[Z3]) && is_less(r_[Z3], parameters_.field.p) && r_[X3] == to_value(xy.x) &&
               r_[Y3] == to_value(xy.y);
    }

    Point scaled(const Point& point, const U256& z) const {
        const U256 zz = field_.mul(z, z);
        return {field_.mul(point.x, zz), field_.mul(point.y, field_.mul(zz, z))};
    }

    Point sum(const Point& p, const Point& q) const {
        const PrimeField& f = field_;
        const U256 rise = p == q ? f.add(f.mul(U256::of(3), f.mul(p.x, p.x)), curve_.a) : f.sub(q.y, p.y);
        const U256 slope = f.mul(rise, f.invert(p == q ? f.add(p.y, p.y) : f.sub(q.x, p.x)));
        const U256 x = f.sub(f.mul(slope, slope), f.add(p.x, q.x));
        return {x, f.sub(f.mul(slope, f.sub(p.x, x)), p.y)};
    }

    const Firmware& firmware_;
    const Curve& curve_;
    const PrimeField& field_;
    Parameters parameters_;
    RandomStream random_{0, "point program trial"};
    Registers r_{};
    bool first_is_affine_ = false;
    bool second_is_affine_ = false;
};

Routine point_routine(const Program& program) {
    const auto* const end = kRoutineNames.begin() + kPointRoutines;
    const auto* const found = std::find(kRoutineNames.begin(), end, program.name);
    if (found == end) {
        throw InputError(
            fmt::format("{}: nothing starts a program {}; name it point_add, point_double or point_double_x4",
                        program.place, shown(program.name)));
    }
    return static_cast<Routine>(found - kRoutineNames.begin());
}

}  // namespace

Firmware builtin_firmware(Issue issue) {
    Firmware firmware;
    add_builtin(issue == Issue::Dual ? "points_dual_issue.asm" : "points_single_issue.asm", issue, firmware);
    add_builtin("protocol.asm", issue, firmware);
    return firmware;
}

Firmware example_firmware() {
    Firmware firmware;
    add_builtin("example.asm", Issue::Dual, firmware);
    return firmware;
}

std::vector<CurveId> load_user_programs(std::string_view text, const std::string& file, Issue issue,
                                        Firmware& firmware) {
    std::vector<CurveId> curves(kCurves.begin(), kCurves.end());
    for (const Program& program : assemble(text, file, issue, firmware)) {
        const Routine routine = point_routine(program);
        std::vector<CurveId> passed;
        std::string first_fault;
        for (const CurveId id : curves) {
            try {
                const auto fault = Trial(firmware, curve_of(id)).fault_of(routine);
                if (!fault) {
                    passed.push_back(id);
                } else if (first_fault.empty()) {
                    first_fault =
                        fmt::format("on {}, program {} {}", curve_of(id).name, program.name, *fault);
                }
            } catch (const SimulationError& endless) {
                throw InputError(endless.what());
            }
        }
        if (passed.empty()) {
            throw InputError(program.place + ": " + first_fault);
        }
        curves = passed;
    }
    return curves;
}

}  // namespace huang
}  // namespace obu
