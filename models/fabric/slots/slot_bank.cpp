#include "models/fabric/slots/slot_bank.h"

#include <algorithm>
#include <utility>

#include "models/lib/base/renew.h"
#include "models/tlm/clock.h"

namespace obu {

SlotBank::SlotBank(const Params& params) : slots_(params.received + params.own), accounts_(slots_.size()) {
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
        turn_away(id, is_own, Outcome::QueueFull, time);
        return nullptr;
    }
    auto& slot = slots_[free.back()];
    free.pop_back();
    slot.is_open = true;
    slot.arrival = time;
    renew(slot.results);
    slot.notes = {};
    accounts_[slot.number] = {{id}, !is_own, Stage::Firmware, time};
    if (!is_own) {
        levels({time, ++waiting_});
    }
    ++open_;
    return &slot;
}

// The queue is firmware's, so hardware cannot see it. An idle slot is taken to have queued for as long as
// units went on finishing other messages, and to have waited for firmware after that.
void SlotBank::charge_time(const Slot& slot, SimTime time) {
    Account& account = accounts_[slot.number];
    const auto since = std::exchange(account.stage_since, time);
    if (slot.busy != 0) {
        account.time_in(account.stage) += time - since;
        return;
    }
    const auto queued_until = std::clamp(last_completion_, since, time);
    account.time_in(Stage::Queue) += queued_until - since;
    account.time_in(Stage::Firmware) += time - queued_until;
}

void SlotBank::leave_queue(const Slot& slot, SimTime time) {
    if (std::exchange(accounts_[slot.number].is_waiting, false)) {
        levels({time, --waiting_});
    }
}

void SlotBank::begin_work(Slot& slot, std::uint8_t work, Stage stage, SimTime time) {
    charge_time(slot, time);
    leave_queue(slot, time);
    slot.busy |= work;
    Account& account = accounts_[slot.number];
    account.stage = stage;
    if (work == busy::kEngine && !account.first_engine_job) {
        account.first_engine_job = time;
    }
}

void SlotBank::end_work(Slot& slot, std::uint8_t work, SimTime time) {
    charge_time(slot, time);
    slot.busy &= static_cast<std::uint8_t>(~work);
    last_completion_ = time;
    if (work == busy::kEngine) {
        books(slot).engine_held = time - *accounts_[slot.number].first_engine_job;
    }
}

void SlotBank::end_certificate_wait(Slot& slot, SimTime time) {
    if (slot.busy == 0) {
        Account& account = accounts_[slot.number];
        account.time_in(Stage::CertificateCheck) += time - std::exchange(account.stage_since, time);
    }
}

void SlotBank::decide(Slot& slot, Outcome outcome, SimTime time) {
    charge_time(slot, time);
    leave_queue(slot, time);
    slot.is_open = false;
    --open_;
    books(slot).time = time;
    books(slot).outcome = outcome;
    verdicts(books(slot));
    if (is_dropped(outcome)) {
        drops({label(slot), slot.is_own, outcome, time});
    }
}

void SlotBank::release(Slot& slot) {
    free_[slot.is_own ? 1 : 0].push_back(slot.number);
}

void SlotBank::turn_away(MessageId id, bool is_own, Outcome outcome, SimTime time) const {
    verdicts({id, time, outcome});
    drops({id, is_own, outcome, time});
}

void SlotBank::reset() {
    for (Slot& slot : slots_) {
        if (slot.is_open) {
            // Firmware that leads the kernel may itself have set off the reset.
            decide(slot, Outcome::Reset, std::max(now(), accounts_[slot.number].stage_since));
            slot.busy = 0;
            release(slot);
        }
    }
}

}  // namespace obu
