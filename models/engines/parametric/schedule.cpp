#include "models/engines/parametric/schedule.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace obu::parametric {
namespace {

/// The adder, the subtractor and the divider come first.
constexpr std::size_t kFirstMultiplier = 3;
using UnitTimes = std::array<Cycles, kFirstMultiplier + kMaxMultipliers>;
constexpr Cycles kNever = std::numeric_limits<Cycles>::max();

std::size_t first_free_unit(Unit kind, const UnitTimes& free, unsigned multipliers) {
    if (kind != Unit::Mul) {
        return kind == Unit::Add ? 0 : kind == Unit::Sub ? 1 : 2;
    }
    const auto* first = free.data() + kFirstMultiplier;
    return std::min_element(first, first + multipliers) - free.data();
}

}  // namespace

Schedule::Schedule(Formula formula, const Design& design, unsigned modulus_bits)
    : formula_(std::move(formula)), multiplication_(design.multiplication_cycles(modulus_bits)) {
    // The binary divider's mean.
    typical_divisions_.fill(modulus_bits * 7 / 5);
    if (kInputCount + formula_.operations.size() > kMaxValues) {
        throw std::length_error("a formula has too many operations");
    }
    const auto values = static_cast<ValueId>(kInputCount + formula_.operations.size());
    const Times latency = latencies(typical_divisions_);
    Times way_to_go{};
    for (ValueId id = values - 1; id >= kInputCount; --id) {
        way_to_go[id] += latency[id];
        for (const ValueId operand : {operation(id).left, operation(id).right}) {
            way_to_go[operand] = std::max(way_to_go[operand], way_to_go[id]);
        }
    }

    Times finish{};
    std::fill(finish.begin() + kInputCount, finish.end(), kNever);
    UnitTimes free{};
    while (slots_.size() < formula_.operations.size()) {
        Slot best{};
        Cycles best_start = kNever;
        for (ValueId id = kInputCount; id < values; ++id) {
            const auto [kind, left, right] = operation(id);
            const std::size_t unit = first_free_unit(kind, free, design.multipliers);
            const Cycles start = std::max({finish[left], finish[right], free[unit]});
            if (finish[id] == kNever &&
                (start < best_start || (start == best_start && way_to_go[id] > way_to_go[best.result]))) {
                best = {id, static_cast<std::uint8_t>(unit)};
                best_start = start;
            }
        }
        free[best.unit] = finish[best.result] = best_start + latency[best.result];
        slots_.push_back(best);
    }
}

Schedule::Times Schedule::latencies(const DivisionTimes& divisions) const {
    Times latency{};
    std::size_t id = kInputCount;
    std::size_t division = 0;
    for (const Operation& step : formula_.operations) {
        latency[id++] = step.unit == Unit::Mul   ? multiplication_
                        : step.unit == Unit::Div ? divisions.at(division++)
                                                 : 1;
    }
    return latency;
}

Schedule::Times Schedule::finish_times(const DivisionTimes& divisions) const {
    Times finish = latencies(divisions);
    UnitTimes free{};
    for (const auto [result, unit] : slots_) {
        const Operation& step = operation(result);
        finish[result] += std::max({finish[step.left], finish[step.right], free[unit]});
        free[unit] = finish[result];
    }
    return finish;
}

bool Schedule::divides() const {
    return std::any_of(formula_.operations.begin(), formula_.operations.end(),
                       [](const Operation& step) { return step.unit == Unit::Div; });
}

Cycles Schedule::duration(const DivisionTimes& divisions) const {
    const Times finish = finish_times(divisions);
    return *std::max_element(finish.begin(), finish.end());
}

unsigned Schedule::registers() const {
    const Times appears = finish_times(typical_divisions_);
    Times needed_until{};
    for (const Slot& slot : slots_) {
        for (const ValueId operand : {operation(slot.result).left, operation(slot.result).right}) {
            needed_until[operand] = std::max(needed_until[operand], appears[slot.result]);
        }
    }
    for (const ValueId output : formula_.outputs) {
        needed_until[output] = kNever;
    }
    unsigned most = 0;
    for (const Cycles now : appears) {
        unsigned held = 0;
        for (std::size_t id = 0; id < kMaxValues; ++id) {
            held += appears[id] <= now && now < needed_until[id] ? 1 : 0;
        }
        most = std::max(most, held);
    }
    return most;
}

}  // namespace obu::parametric
