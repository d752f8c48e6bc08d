// How the core looks ahead, and finds and skips idle loops.

#include <algorithm>
#include <utility>

#include "models/processors/rv32/core.h"
#include "models/processors/rv32/timing.h"

namespace obu::rv32 {
namespace {

class TrialBus final : public Bus {
public:
    Access load(std::uint32_t, unsigned, std::uint32_t&) override { return Access::Yield; }
    Access store(std::uint32_t, unsigned, std::uint32_t) override { return Access::Yield; }
};

}  // namespace

template <typename Trial>
auto Core::try_out(const Trial& trial) {
    const State before = state_;
    std::swap(journal_, spare_journal_);
    journal_.start();
    TrialBus bus;
    const auto result = trial(bus);
    journal_.undo(memory_);
    std::swap(journal_, spare_journal_);
    state_ = before;
    return result;
}

std::uint64_t Core::next_outward_cycle(std::uint64_t limit) {
    // The journal must hold every store.
    limit = std::min<std::uint64_t>(limit, cycle() + Journal::kMaxEntries * timing::kAccess);
    return try_out([&](Bus& bus) {
        while (cycle() < limit) {
            const std::uint64_t start = cycle();
            const Stop stop = run(start + 1, bus);
            if (stop != Stop::Limit && stop != Stop::Loop && stop != Stop::Interrupt) {
                return start;
            }
        }
        return limit;
    });
}

Core::Preview Core::preview() {
    return try_out([this](Bus& bus) {
        const std::uint64_t start = cycle();
        execute(start + 1, bus);
        wake_up();
        return Preview{static_cast<unsigned>(cycle() - start), pc()};
    });
}

void Core::mark() {
    last_pass_ = {cycle() - mark_.progress.cycles, instructions() - mark_.progress.instructions};
    mark_ = state_;
    journal_.start();
}

bool Core::is_at_mark() const {
    const auto has_bubble = [](const State& state) { return state.bubble_end == state.progress.cycles; };
    return state_.pc == mark_.pc && state_.disturbances == mark_.disturbances &&
           std::equal(state_.x.begin(), state_.x.begin() + kRegisters, mark_.x.begin()) &&
           state_.csrs == mark_.csrs && has_bubble(state_) == has_bubble(mark_) &&
           journal_.is_as_at_start(memory_);
}

void Core::idle_until(std::uint64_t cycle) {
    Progress& progress = state_.progress;
    if (cycle <= progress.cycles) {
        return;
    }
    Progress pass{1, 0};
    if (state_.last_stop == Stop::JumpToItself) {
        pass = {state_.last_jump_cycles, 1};
    } else if (state_.last_stop == Stop::Loop) {
        pass = last_pass_;
    }
    const std::uint64_t passes = (cycle - progress.cycles + pass.cycles - 1) / pass.cycles;
    const bool has_bubble = state_.bubble_end == progress.cycles;
    progress = {progress.cycles + passes * pass.cycles, progress.instructions + passes * pass.instructions};
    state_.bubble_end = has_bubble ? progress.cycles : UINT64_MAX;
    if (state_.last_stop == Stop::Loop) {
        mark_ = state_;
    }
}

}  // namespace obu::rv32
