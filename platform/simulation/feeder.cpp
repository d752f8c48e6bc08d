#include "platform/simulation/feeder.h"

#include <fmt/core.h>

#include "models/processors/picoblaze/controller.h"
#include "models/tlm/clock.h"

namespace obu {
namespace {

/// How often a draining OBU is looked at, and so the most by which such a run outlasts its last message.
constexpr SimTime kDrainStep = std::chrono::microseconds(100);
/// Far more than all the slots together need.
constexpr std::uint64_t kFruitlessJobs = 100'000;

}  // namespace

Feeder::Feeder(const sc_core::sc_module_name& name, Source& source, Recorder& recorder, Obu& obu, bool drains)
    : sc_module(name), source_(source), recorder_(recorder), obu_(obu), drains_(drains) {
    SC_METHOD(wake);
    if (drains) {
        obu.probes().verdict.connect([this](const Verdict&) { jobs_since_verdict_ = 0; });
        obu.probes().activity.connect([this](const Activity& activity) {
            const Block block = activity.block;
            const bool is_job = block == Block::Cache || block == Block::Hash || block == Block::Engine ||
                                block == Block::SigningEngine || block == Block::Cipher;
            jobs_since_verdict_ += is_job && has_source_ended_ ? 1 : 0;
        });
    }
}

std::optional<std::string> Feeder::stall() const {
    if (jobs_since_verdict_ < kFruitlessJobs) {
        return obu_.stall();
    }
    return fmt::format("{}: the OBU stalled: by {:.3f} ms the firmware had ordered {} jobs without a verdict",
                       obu_.controller().location(), to_milliseconds(now()), kFruitlessJobs);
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
    if (!next_) {
        next_ = source_.next();
    }
    while (next_ && next_->time <= time) {
        deliver(*next_);
        next_ = source_.next();
    }
    has_source_ended_ = !next_;
    if (next_) {
        next_trigger(to_sc_time(next_->time - time));
    } else if (drains_) {
        next_trigger(to_sc_time(kDrainStep));
    }
}

void Feeder::deliver(const Stimulus& stimulus) {
    const MessageId id = recorder_.observe(stimulus);
    obu_.set_position(stimulus.own_position);
    if (stimulus.clock) {
        obu_.set_clock(*stimulus.clock);
    }
    if (const auto* frame = std::get_if<Frame>(&stimulus.content)) {
        obu_.receive(id, frame->message, frame->has_envelope);
    } else if (const auto* own = std::get_if<OwnMessage>(&stimulus.content)) {
        obu_.send(id, own->payload, own->psid, own->attach_certificate);
    } else if (std::holds_alternative<OwnPseudonymChange>(stimulus.content)) {
        obu_.change_pseudonym();
    }
}

void Feeder::drain() {
    has_drained_ = obu_.is_idle() || stall();
    if (has_drained_) {
        sc_core::sc_pause();
    }
    // Even at the end an event must follow, or a controller that is due now would run on past it.
    next_trigger(to_sc_time(has_drained_ ? SimTime(1) : kDrainStep));
}

}  // namespace obu
