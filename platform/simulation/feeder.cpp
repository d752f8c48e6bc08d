#include "platform/simulation/feeder.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/fabric/register_set/register_map.h"
#include "models/processors/controller/controller.h"
#include "models/tlm/clock.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// How often a draining OBU is looked at, and so the most by which such a run outlasts its last message.
constexpr SimTime kDrainStep = std::chrono::microseconds(100);
/// How long a firmware test may keep working once the traffic is done.
constexpr Cycles kTestCycles = 250'000'000;

}  // namespace

Feeder::Feeder(const sc_core::sc_module_name& name, Source& source, Recorder& recorder, Obu& obu, bool drains)
    : sc_module(name),
      source_(source),
      recorder_(recorder),
      obu_(obu),
      drains_(drains),
      test_end_(obu.controller().core().find_write(static_cast<std::uint8_t>(Reg::TestEnd), kTestPassed)) {
    SC_METHOD(wake);
    if (source.listens()) {
        listen();
    }
}

void Feeder::listen() {
    const auto end = [this](MessageId id, ByteSpan message) {
        if (const auto place = std::find(awaited_.begin(), awaited_.end(), id); place != awaited_.end()) {
            awaited_.erase(place);
            ended_.push_back(message.copy());
        }
    };
    // A drop puts nothing on the air, so it can wait for the end of the pause.
    obu_.probes().verdict.connect([end](const Verdict& verdict) {
        if (verdict.outcome != Outcome::Signed) {
            end(verdict.message, {});
        }
    });
    obu_.probes().delivery.connect([this, end](const Delivery& delivery) {
        if (delivery.endpoint == Endpoint::Radio) {
            end(delivery.message, delivery.bytes);
            sent_.notify(sc_core::SC_ZERO_TIME);
        }
    });
}

void Feeder::report_own_frames() {
    if (ended_.empty() || !next_ || !std::holds_alternative<Pause>(next_->content)) {
        return;
    }
    for (const Bytes& message : ended_) {
        source_.hear_obu(now(), message);
    }
    ended_.clear();
    next_.reset();
}

void Feeder::expect_test_ended() const {
    if (!test_end_ || obu_.test_passed()) {
        return;
    }
    const Controller& controller = obu_.controller();
    throw SimulationError(fmt::format(
        "{}: the firmware's test has not ended at {:.3f} ms: it is still here, and has not written the "
        "TEST_PASSED of {}{}",
        controller.location(), to_milliseconds(now()), controller.core().location(*test_end_),
        obu_.is_dormant() ? "" : " (if it needs more time, set a longer run.duration_s)"));
}

void Feeder::rethrow() const {
    if (error_) {
        std::rethrow_exception(error_);
    }
}

void Feeder::wake() {
    try {
        if (has_source_ended_) {
            drain();
        } else {
            feed();
        }
    } catch (const std::exception&) {
        error_ = std::current_exception();
        sc_core::sc_pause();
    }
}

void Feeder::feed() {
    const SimTime time = now();
    report_own_frames();
    if (!next_) {
        next_ = source_.next();
    }
    while (next_ && next_->time <= time) {
        deliver(*next_);
        next_ = source_.next();
    }
    has_source_ended_ = !next_;
    if (next_ && std::holds_alternative<Pause>(next_->content)) {
        next_trigger(to_sc_time(next_->time - time), sent_);
    } else if (next_) {
        next_trigger(to_sc_time(next_->time - time));
    } else if (drains_) {
        next_trigger(to_sc_time(kDrainStep));
    }
}

void Feeder::deliver(const Stimulus& stimulus) {
    if (std::holds_alternative<Pause>(stimulus.content)) {
        return;
    }
    const auto* frame = std::get_if<Frame>(&stimulus.content);
    const bool is_fragment = frame != nullptr && recorder_.is_fragment(*frame);
    const auto joined = is_fragment ? obu_.join(frame->message) : std::nullopt;
    const MessageId id =
        is_fragment ? recorder_.observe_fragment(stimulus.time, *frame, joined) : recorder_.observe(stimulus);
    obu_.set_position(stimulus.own_position);
    if (stimulus.clock) {
        obu_.set_clock(*stimulus.clock);
    }
    if (joined) {
        obu_.receive(id, *joined, true, frame->network);
    } else if (frame != nullptr && !is_fragment) {
        obu_.receive(id, frame->message, frame->has_envelope, frame->network);
    } else if (const auto* own = std::get_if<OwnMessage>(&stimulus.content)) {
        if (source_.listens()) {
            awaited_.push_back(id);
        }
        obu_.send(id, own->payload, own->psid, own->attach_certificate);
    } else if (std::holds_alternative<OwnPseudonymChange>(stimulus.content)) {
        obu_.change_pseudonym();
    }
}

void Feeder::drain() {
    has_drained_ = obu_.is_idle() || obu_.is_stuck();
    if (has_drained_ && test_end_) {
        if (!test_deadline_) {
            test_deadline_ = now() + Clock(obu_.controller().params().clock_mhz).time(kTestCycles);
        }
        has_drained_ = obu_.is_dormant() || now() >= *test_deadline_;
    }
    if (has_drained_) {
        sc_core::sc_pause();
    }
    // Even at the end an event must follow, or a controller that is due now would run on past it.
    next_trigger(to_sc_time(has_drained_ ? SimTime(1) : kDrainStep));
}

}  // namespace obu
