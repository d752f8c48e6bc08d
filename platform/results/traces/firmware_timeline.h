#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/processors/controller/controller_events.h"
#include "platform/results/traces/tracer.h"

namespace obu {

class Controller;

/// Tells the tracers which routine runs, and when the interrupt is requested. It divides exactly the time
/// that the controller reports as work, so sleep and idle loops are gaps, however many passes were skipped.
class FirmwareTimeline {
public:
    /// Before the simulation starts. The tracers must outlive it.
    FirmwareTimeline(Controller& controller, TraceWindow window, std::uint64_t max_spans,
                     const std::vector<std::unique_ptr<Tracer>>& tracers);
    FirmwareTimeline(const FirmwareTimeline&) = delete;
    FirmwareTimeline& operator=(const FirmwareTimeline&) = delete;

    /// The start of the first span that was one too many.
    std::optional<SimTime> cut_at() const { return cut_at_; }

private:
    struct Change {
        SimTime time;
        std::string_view routine;
    };

    void note(const InstructionStart& next);
    void note(const InterruptEvent& event);
    void note(const Pass& pass);
    void change(SimTime time, std::string_view routine);
    void divide(const Activity& work);

    const Controller& controller_;
    TraceWindow window_;
    std::uint64_t spans_left_;
    const std::vector<std::unique_ptr<Tracer>>& tracers_;

    std::set<std::string> names_;
    std::unordered_map<CodeAddress, std::string_view> routines_;
    /// Since the last work that was reported, and the one in force then.
    std::deque<Change> changes_;
    SimTime last_instruction_{};
    bool is_requested_ = false;
    std::optional<SimTime> cut_at_;
};

}  // namespace obu
