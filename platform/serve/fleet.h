#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/config/settings.h"
#include "platform/serve/served_obu.h"
#include "platform/simulation/setup.h"

namespace obu {

/// The OBUs of another simulator's nodes, all of one design. They share nothing but the time, so each runs
/// alone. A call that throws InputError has changed nothing.
class Fleet {
public:
    static constexpr std::size_t kMaxObus = 2000;
    /// Of frames whose time has not come.
    static constexpr std::size_t kMaxWaitingFrames = 1'000'000;
    static constexpr std::size_t kMaxWaitingBytes = std::size_t{256} << 20;

    using Console = std::function<void(const std::string& obu, const ConsoleLine& line)>;

    /// `settings` must be those of a capture's replay.
    Fleet(Settings settings, Console console);

    /// What the vehicles' clocks show at time zero. Only before the first frame.
    void set_epoch(Time64 epoch);
    /// A frame will reach this OBU, which is made if it is new. `time` must not have passed.
    void add(const std::string& obu, SimTime time, Frame frame, const std::optional<GeoPosition>& position);
    /// Frees an OBU, all of whose frames must be decided.
    void remove(const std::string& obu);
    /// Returns what is done by `time`, in order of time. Throws SimulationError if an OBU fails.
    std::vector<Decision> advance(SimTime time);

    /// For the end: what the decisions alone do not show.
    std::vector<std::string> warnings() const;

private:
    struct Node {
        /// Null until its first frame is due.
        std::unique_ptr<ServedObu> obu;
        std::multimap<SimTime, Stimulus> waiting;

        std::size_t undecided_frames() const { return waiting.size() + (obu ? obu->undecided_frames() : 0); }
    };

    void require_not_past(SimTime time) const;
    Time64 clock_at(SimTime time) const;
    void switch_on(const std::string& name, Node& node, SimTime first_frame);
    void advance(const std::string& name, Node& node);

    Settings settings_;
    Console console_;
    Time64 epoch_ = 0;
    std::unique_ptr<Setup> setup_;
    SimTime now_{};
    std::vector<Decision> decisions_;
    std::map<std::string, Node> nodes_;
    /// Those with frames that are not decided.
    std::vector<std::pair<const std::string, Node>*> busy_;
    bool has_had_frames_ = false;
    std::size_t waiting_frames_ = 0;
    std::size_t waiting_bytes_ = 0;
    std::uint64_t assumed_ = 0;
};

}  // namespace obu
