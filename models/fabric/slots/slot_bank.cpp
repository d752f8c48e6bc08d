#include "models/fabric/slots/slot_bank.h"

#include <algorithm>
#include <utility>

namespace obu {
namespace {

SimTime& time_in(Slot& slot, Stage stage) {
    return slot.books.stages[static_cast<std::size_t>(stage)];
}

}  // namespace

SlotBank::SlotBank(const Params& params) : slots_(params.received + params.own) {
    for (std::size_t number = slots_.size(); number-- > 0;) {
        auto& slot = slots_[number];
        slot.number = static_cast<std::uint8_t>(number);
        slot.is_own = number >= params.received;
        release(slot);
    }
}

Slot* SlotBank::admit(MessageId id, bool is_own, SimTime time) {
    auto& free = free_[is_own ? 1 : 0];
    if (free.empty()) {
        verdicts({id, time, Outcome::QueueFull});
        drops({id, is_own, Outcome::QueueFull, time});
        return nullptr;
    }
    auto& slot = slots_[free.back()];
    free.pop_back();
    slot.is_open = true;
    slot.arrival = slot.stage_since = time;
    slot.results = {};
    slot.notes = {};
    slot.books = {id};
    slot.first_engine_job.reset();
    slot.is_waiting = !is_own;
    if (slot.is_waiting) {
        levels({time, ++waiting_});
    }
    ++open_;
    return &slot;
}

// The queue is firmware's, so hardware cannot see it. An idle slot is taken to have queued for as long as
// units went on finishing other messages, and to have waited for firmware after that.
void SlotBank::charge_time(Slot& slot, SimTime time) const {
    const auto since = std::exchange(slot.stage_since, time);
    if (slot.busy != 0) {
        time_in(slot, slot.stage) += time - since;
        return;
    }
    const auto queued_until = std::clamp(last_completion_, since, time);
    time_in(slot, Stage::Queue) += queued_until - since;
    time_in(slot, Stage::Firmware) += time - queued_until;
}

void SlotBank::leave_queue(Slot& slot, SimTime time) {
    if (std::exchange(slot.is_waiting, false)) {
        levels({time, --waiting_});
    }
}

void SlotBank::begin_work(Slot& slot, std::uint8_t work, Stage stage, SimTime time) {
    charge_time(slot, time);
    leave_queue(slot, time);
    slot.busy |= work;
    slot.stage = stage;
    if (work == busy::kEngine && !slot.first_engine_job) {
        slot.first_engine_job = time;
    }
}

void SlotBank::end_work(Slot& slot, std::uint8_t work, SimTime time) {
    charge_time(slot, time);
    slot.busy &= static_cast<std::uint8_t>(~work);
    last_completion_ = time;
    if (work == busy::kEngine) {
        slot.books.engine_held = time - *slot.first_engine_job;
    }
}

void SlotBank::end_certificate_wait(Slot& slot, SimTime time) {
    if (slot.busy == 0) {
        time_in(slot, Stage::CertificateCheck) += time - std::exchange(slot.stage_since, time);
    }
}

void SlotBank::decide(Slot& slot, Outcome outcome, SimTime time) {
    charge_time(slot, time);
    leave_queue(slot, time);
    slot.is_open = false;
    --open_;
    slot.books.time = time;
    slot.books.outcome = outcome;
    verdicts(slot.books);
    if (is_dropped(outcome)) {
        drops({slot.id(), slot.is_own, outcome, time});
    }
}

void SlotBank::release(Slot& slot) {
    free_[slot.is_own ? 1 : 0].push_back(slot.number);
}

}  // namespace obu
