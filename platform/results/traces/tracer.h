#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "obusim/obu_params.h"
#include "platform/results/scoreboard/message.h"

namespace obu {

/// The part of the run that a trace shows.
struct TraceWindow {
    SimTime start;
    SimTime end;

    bool contains(SimTime time) const { return start <= time && time < end; }
};

/// Numbers the instances of all blocks, in the order in which a received message meets them.
class Tracks {
public:
    explicit Tracks(const ObuParams& obu);

    /// Such as "hash" and "engine_2".
    const std::vector<std::string>& names() const { return names_; }
    std::size_t of(const Activity& activity) const;

private:
    std::vector<std::string> names_;
    std::array<std::size_t, kBlockNames.size()> first_{};
};

/// Writes one kind of trace. Events come as the models report them, slightly out of order. A `message`
/// pointer is null where the event belongs to none.
class Tracer {
public:
    virtual ~Tracer() = default;

    virtual void arrival(MessageId id, const Message& message) = 0;
    virtual void activity(const Activity& activity, const Message* message) = 0;
    /// The message leaves the books at `time`.
    virtual void closed(const Message& message, SimTime time) = 0;
    virtual void cache(const CacheEvent& event) = 0;
    /// These come in order of time.
    virtual void queue(const QueueLevel& level) = 0;
    virtual void console(const ConsoleLine& /*line*/) {}
    /// The controller works in this routine. These come in order of time, and lie within the window.
    virtual void routine(SimTime start, SimTime end, std::string_view name) = 0;
    /// The controller's interrupt input changes. These come in order of time.
    virtual void interrupt(SimTime time, bool is_high) = 0;
    /// The kernel has reached `now`.
    virtual void advance(SimTime /*now*/) {}
    virtual void finish(SimTime end) = 0;
};

class ResultFile;
std::unique_ptr<Tracer> make_vcd_tracer(ResultFile& file, TraceWindow window, const ObuParams& obu);
std::unique_ptr<Tracer> make_perfetto_tracer(ResultFile& file, TraceWindow window, const ObuParams& obu);

}  // namespace obu
