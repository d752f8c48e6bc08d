#include "platform/traffic/media/fragmenting_medium.h"

#include <algorithm>

#include "models/lib/wire/fragments.h"
#include "platform/traffic/signing/frame_plan.h"

namespace obu {

/// A message, until its last fragment is settled.
struct FragmentedMessage {
    Transmission whole;
    std::size_t unsettled = 0;
    Fate fate;
};

namespace {

class FragmentingMedium final : public Medium, private Air {
public:
    FragmentingMedium(Air& air, Settlement on_frame, const TrafficParams& params, const TrafficRun& run)
        : air_(air),
          on_frame_(std::move(on_frame)),
          frame_bytes_(params.fragment_bytes),
          inner_(params.medium.create(*this, params, run)) {}

    SimTime airtime(std::size_t bytes) const override {
        const Fragmentation split(bytes, frame_bytes_);
        SimTime sum{};
        for (std::size_t index = 0; index < split.count(); ++index) {
            sum += inner_->airtime(split.frame_bytes(index));
        }
        return sum;
    }

    void transmit(const Transmission& frame) override {
        const Fragmentation split(frame.bytes, frame_bytes_);
        const auto plans = frame.plan ? in_frames(*frame.plan, split.count()) : std::vector<FramePlan>();
        Transmission fragment = frame;
        fragment.part_of = std::make_shared<FragmentedMessage>(FragmentedMessage{frame, split.count()});
        for (std::size_t index = 0; index < split.count(); ++index) {
            fragment.bytes = split.frame_bytes(index);
            fragment.plan = frame.plan ? std::make_shared<const FramePlan>(plans[index]) : nullptr;
            inner_->transmit(fragment);
        }
    }

    bool reaches(const Transmission& frame, Place listener) override {
        const Fragmentation split(frame.bytes, frame_bytes_);
        Transmission fragment = frame;
        // A medium draws a listener's luck from the frame's time.
        for (std::size_t index = 0; index < split.count(); ++index, ++fragment.sent) {
            fragment.bytes = split.frame_bytes(index);
            if (!inner_->reaches(fragment, listener)) {
                return false;
            }
        }
        return true;
    }

    SimTime next_time() const override { return inner_->next_time(); }
    void step() override { inner_->step(); }
    double sensed_share(double distance_m) const override { return inner_->sensed_share(distance_m); }
    std::string notice(const AirLoad& load, SimTime measured) const override {
        return inner_->notice(load, measured);
    }
    void add_figures(PartFigures& figures) const override { inner_->add_figures(figures); }

private:
    SimTime now() const override { return air_.now(); }
    const World& world() const override { return air_.world(); }

    void settle(const Transmission& frame, const Fate& fate) override {
        on_frame_(frame, fate);
        FragmentedMessage& message = *frame.part_of;
        Fate& sum = message.fate;
        // With a fragment that was never sent, nobody hears the message.
        if (sum.kind == Fate::Kind::Arrives || fate.kind == Fate::Kind::LostToCongestion) {
            sum.kind = fate.kind;
        }
        sum.end = std::max(sum.end, fate.end);
        sum.busy += fate.busy;
        if (--message.unsettled == 0) {
            air_.settle(message.whole, sum);
        }
    }

    Air& air_;
    Settlement on_frame_;
    std::size_t frame_bytes_;
    std::unique_ptr<Medium> inner_;
};

}  // namespace

std::unique_ptr<Medium> make_fragmenting_medium(Air& air, Settlement on_frame, const TrafficParams& params,
                                                const TrafficRun& run) {
    return std::make_unique<FragmentingMedium>(air, std::move(on_frame), params, run);
}

}  // namespace obu
