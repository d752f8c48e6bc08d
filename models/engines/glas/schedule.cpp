#include "models/engines/glas/schedule.h"

#include <algorithm>
#include <array>

namespace obu::glas {
namespace {

constexpr Unit kAdd = Unit::Add, kSub = Unit::Sub, kMul = Unit::Mul, kDiv = Unit::Div;
constexpr bool kAlongside = true;

}  // namespace

// clang-format off
const Schedule& point_addition() {
    static const Schedule steps{
        {T1, kSub, Y2, Y1},
        {T2, kSub, X2, X1},
        {T3, kAdd, X1, X2, kAlongside},
        {T2, kDiv, T1, T2},  // the slope
        {T1, kMul, T2, T2},
        {X3, kSub, T1, T3},
        {T1, kSub, X1, X3},
        {T1, kMul, T2, T1},
        {Y3, kSub, T1, Y1},
    };
    return steps;
}

const Schedule& point_doubling() {
    static const Schedule steps{
        {T1, kMul, X1, X1},
        {T2, kAdd, T1, T1},
        {T1, kAdd, T1, T2},
        {T1, kAdd, T1, A},
        {T2, kAdd, Y1, Y1},
        {T3, kAdd, X1, X1, kAlongside},
        {T2, kDiv, T1, T2},  // the slope
        {T1, kMul, T2, T2},
        {X3, kSub, T1, T3},
        {T1, kSub, X1, X3},
        {T1, kMul, T2, T1},
        {Y3, kSub, T1, Y1},
    };
    return steps;
}

const Schedule& curve_polynomial() {
    static const Schedule steps{
        {T1, kMul, X1, X1},
        {T1, kAdd, T1, A},
        {T1, kMul, T1, X1},
        {T1, kAdd, T1, B},
    };
    return steps;
}

const Schedule& curve_check() {
    static const Schedule steps = [] {
        Schedule all = curve_polynomial();
        all.push_back({T2, kMul, Y1, Y1});
        all.push_back({T1, kSub, T2, T1});
        return all;
    }();
    return steps;
}

const Schedule& signature_equation() {
    static const Schedule steps{
        {T1, kMul, X1, A},
        {T1, kAdd, T1, B},
        {T1, kDiv, T1, Y1},
    };
    return steps;
}

const Schedule& verification_equations() {
    static const Schedule steps{
        {T1, kDiv, A, B},
        {T2, kMul, X1, T1},
        {T3, kMul, Y1, T1},
    };
    return steps;
}
// clang-format on

Cycles duration(Cycles multiplication, std::initializer_list<Task> tasks) {
    struct Progress {
        const Step* next = nullptr;
        const Step* end = nullptr;
        Cycles division = 0;
        Cycles ready = 0;
    };
    std::array<Progress, 2> both{};
    std::size_t count = 0;
    for (const auto& [schedule, division] : tasks) {
        both.at(count++) = {schedule->data(), schedule->data() + schedule->size(), division};
    }
    auto& [first, second] = both;
    std::array<Cycles, 4> unit_free{};
    while (first.next != first.end || second.next != second.end) {
        const bool first_asks =
            first.next != first.end && (second.next == second.end || first.ready <= second.ready);
        Progress& task = first_asks ? first : second;
        const Step& step = *task.next++;
        Cycles& free = unit_free[static_cast<std::size_t>(step.unit)];
        free = std::max(free, task.ready) + (step.unit == kMul   ? multiplication
                                             : step.unit == kDiv ? task.division
                                                                 : 1);
        if (!step.is_alongside_next) {
            task.ready = free;
        }
    }
    return *std::max_element(unit_free.begin(), unit_free.end());
}

}  // namespace obu::glas
