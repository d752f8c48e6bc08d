#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "obusim/obu.h"
#include "obusim/source.h"
#include "platform/results/scoreboard/scoreboard.h"
#include "platform/serve/kernel.h"

namespace obu {

/// What became of a received frame.
struct Decision {
    /// Its Frame::number.
    std::uint64_t frame = 0;
    Outcome outcome = Outcome::InFlight;
    SimTime done{};
    bool is_assumed = false;
};

/// One node's OBU, with its own kernel and scoreboard. It is switched on at `start`, and from there goes as a
/// run goes from time zero. Times are those of the caller. A fault throws SimulationError.
class ServedObu {
public:
    /// `own_messages` counts from `start`. Decisions are added to `decisions`, which must outlive the OBU.
    ServedObu(const ObuParams& params, SimTime start, std::unique_ptr<Source> own_messages,
              std::vector<Decision>& decisions);
    ~ServedObu();
    ServedObu(const ServedObu&) = delete;
    ServedObu& operator=(const ServedObu&) = delete;

    Probe<ConsoleLine>& console() { return obu_->probes().console; }

    /// Runs up to the arrival of this frame, and hands it over.
    void receive(const Stimulus& arrival);
    /// Decides all that is done by `time`.
    void advance(SimTime time);

    /// Without any, the OBU may be left behind until its next frame.
    std::size_t undecided_frames() const { return undecided_; }
    /// As Obu::stall().
    std::optional<std::string> stall() const;

private:
    void send_own_before(SimTime local);
    void run_to(SimTime local);
    void run_kernel(SimTime span);

    SimTime start_;
    std::unique_ptr<Source> own_messages_;
    std::optional<Stimulus> next_own_;
    Scoreboard scoreboard_;
    std::size_t undecided_ = 0;
    Kernel kernel_;
    std::unique_ptr<Obu> obu_;
};

}  // namespace obu
