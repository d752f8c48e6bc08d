#include "platform/obu/firmware_watch.h"

#include <algorithm>

namespace obu {
namespace {

// Firmware gets both of these before anything is held against it.
constexpr SimTime kPatienceTime = std::chrono::milliseconds(100);
constexpr Cycles kPatienceCycles = 1'000'000;
/// A message needs about ten orders at most.
constexpr std::uint64_t kSuspiciousOrders = 100;
constexpr std::uint64_t kHopelessOrders = 100'000;
/// Entries into the handler that take no event.
constexpr std::uint64_t kStormEntries = 100;

Unit unit_of_engine(unsigned engine) {
    return static_cast<Unit>(static_cast<unsigned>(Unit::Engine) + engine);
}

template <typename Predicate>
bool is_any_unread(const EventFifo& events, const Predicate& matches) {
    return std::any_of(events.unread().begin(), events.unread().end(), matches);
}

}  // namespace

FirmwareWatch::FirmwareWatch(const Controller& controller, RegisterSet& registers, EventFifo& events,
                             SlotBank& slots, const EngineSequencer& engines)
    : controller_(controller),
      registers_(registers),
      events_(events),
      slots_(slots),
      engines_(engines),
      least_patience_(std::max(kPatienceTime, Clock(controller.params().clock_mhz).time(kPatienceCycles))),
      claims_(engines.size()) {
    events.posts.connect([this](const EventFifo::Event& event) { note_post(event); });
    registers.observe_reads(Reg::EventUnit,
                            [this](std::uint8_t unit, SimTime time) { note_event_read(unit, time); });
    registers.observe_reads(Reg::EventCount, [this](std::uint8_t count, SimTime) {
        empty_polls_ += count == 0 && empty_polls_ < 2 ? 1 : 0;
    });
    for (const Reg reg : {Reg::EngineFree, Reg::EngineFit}) {
        registers.observe_reads(reg, [this](std::uint8_t engine, SimTime time) {
            last_lack_of_engine_ = engine == kNoEngine ? time : last_lack_of_engine_;
        });
    }
    for (const Reg reg : {Reg::Command, Reg::EngineCommand}) {
        registers.observe_writes(
            reg, [this, reg](std::uint8_t code, SimTime time) { note_order(reg, code, time); });
    }
    registers.observe_writes(Reg::Verdict, [this](std::uint8_t code, SimTime time) {
        note_verdict(static_cast<VerdictCode>(code), time);
    });
    registers.observe_writes(Reg::EngineOwner,
                             [this](std::uint8_t owner, SimTime time) { note_claim(owner, time); });
}

void FirmwareWatch::note_post(const EventFifo::Event& event) {
    if (event.is_completion()) {
        return;
    }
    const bool is_arrival = event.slot != kNoSlot;
    if (slots_.open_count() == (is_arrival ? 1 : 0)) {
        last_progress_ = event.time;
        last_rest_ = time_at_rest_ = {};
        has_shed_ = false;
    } else if (is_resting()) {
        last_rest_ = event.time;
        time_at_rest_ += event.time - std::min(last_action_, event.time);
    }
    if (is_arrival) {
        progress_[event.slot] = {event.time, event.time};
        registers_.forget_touches(event.slot);
    }
}

void FirmwareWatch::note_action(SimTime time) {
    last_action_ = time;
    empty_polls_ = 0;
}

void FirmwareWatch::note_event_read(std::uint8_t unit, SimTime time) {
    if (static_cast<Unit>(unit) == Unit::None) {
        empty_polls_ += empty_polls_ < 2 ? 1 : 0;
        return;
    }
    note_action(time);
    last_event_taken_ = time;
    entries_at_last_event_ = controller_.interrupt_entries();
    const EventFifo::Event& event = registers_.last_event();
    if (event.unit >= Unit::Engine) {
        claims_[unit - static_cast<unsigned>(Unit::Engine)].last_use = time;
    }
    if (event.is_completion()) {
        last_progress_ = time;
    }
    // Firmware that polls SLOT_BUSY takes a message's events only after its verdict.
    if (event.slot == kNoSlot || event.time < progress_[event.slot].arrival) {
        return;
    }
    Progress& progress = progress_[event.slot];
    progress.last_step = time;
    progress.event = event;
    progress.event_origin = registers_.origin();
    // To ask again and again for a certificate that another slot is checking is no endless work.
    if (event.status == UnitStatus::Pending) {
        for (unsigned engine = 0; engine < engines_.size(); ++engine) {
            progress.orders = engines_.is_busy(engine) ? 0 : progress.orders;
        }
    }
}

void FirmwareWatch::note_order(Reg reg, std::uint8_t code, SimTime time) {
    if (reg == Reg::Command && static_cast<Command>(code) == Command::NextPseudonym) {
        return;
    }
    note_action(time);
    last_progress_ = time;
    if (registers_.last_event().unit == Unit::Timer) {
        last_order_on_tick_ = time;
    }
    last_ordered_slot_ = registers_.selected_slot();
    Progress& progress = progress_[last_ordered_slot_];
    progress.last_step = time;
    progress.order = {reg, code, registers_.origin()};
    ++progress.orders;
    if (reg == Reg::EngineCommand) {
        Claim& claim = claims_[registers_.selected_engine()];
        claim.last_use = time;
        claim.has_had_job = true;
    }
}

void FirmwareWatch::note_verdict(VerdictCode code, SimTime time) {
    note_action(time);
    const std::uint8_t slot = registers_.selected_slot();
    has_shed_ = has_shed_ || code == VerdictCode::QueueFull || code == VerdictCode::TooOld;
    if (code < VerdictCode::QueueFull && progress_[slot].order) {
        last_progress_ = time;
    }
    if (code < VerdictCode::BadSignature) {
        newest_success_ = std::max(newest_success_, progress_[slot].arrival);
    }
    for (unsigned engine = 0; engine < claims_.size(); ++engine) {
        if (registers_.owner_of(engine) == slot && !claims_[engine].verdict_origin) {
            claims_[engine].verdict_origin = registers_.origin();
        }
    }
}

void FirmwareWatch::note_claim(std::uint8_t owner, SimTime time) {
    claims_[registers_.selected_engine()] = {slots_.open_slot(owner) != nullptr, registers_.origin(), time};
}

SimTime FirmwareWatch::patience() const {
    return least_patience_ + registers_.timer_period();
}

bool FirmwareWatch::is_any_unit_busy() const {
    const auto is_busy = [this](unsigned number) {
        const Slot* slot = slots_.open_slot(number);
        return slot != nullptr && (slot->busy != 0 || slot->results.revocation == Revocation::Waiting);
    };
    // Under load the first guess is nearly always right.
    bool found = is_busy(last_ordered_slot_);
    for (unsigned number = 0; !found && number < slots_.size(); ++number) {
        found = is_busy(number);
    }
    return found;
}

bool FirmwareWatch::is_resting() const {
    // A main loop that reads the timer, say, is never idle. It waits if it finds no event twice in a row.
    return events_.size() == 0 && (controller_.is_idle() || empty_polls_ >= 2) && !is_any_unit_busy();
}

/// Such firmware rests on purpose.
bool FirmwareWatch::is_paced_by_timer() const {
    return last_order_on_tick_ && !has_lasted(*last_order_on_tick_);
}

bool FirmwareWatch::has_unread_event(std::uint8_t slot) const {
    return is_any_unread(events_, [slot](const auto& event) { return event.slot == slot; });
}

bool FirmwareWatch::ignores_events() const {
    return events_.size() > 0 && has_lasted(std::max(events_.unread().front().time, last_event_taken_));
}

bool FirmwareWatch::is_in_storm() const {
    return ignores_events() && controller_.interrupt_entries() - entries_at_last_event_ >= kStormEntries;
}

bool FirmwareWatch::stands_still() const {
    if (slots_.open_count() == 0 || !has_lasted(last_progress_) || is_any_unit_busy()) {
        return false;
    }
    // A long job may have just ended; and a slow controller may be working its way towards such an event.
    const bool takes_events = !has_lasted(last_event_taken_);
    if (is_any_unread(events_, [&](const auto& event) {
            return event.is_completion() && (takes_events || !has_lasted(event.time));
        })) {
        return false;
    }
    const auto idle = idle_slots();
    return !takes_events || std::any_of(idle.begin(), idle.end(), [this](std::uint8_t slot) {
        return has_lasted(progress_[slot].last_step);
    });
}

/// No single message need wait long for this, if the newest push the others out.
bool FirmwareWatch::sheds_while_resting() const {
    return has_shed_ && time_at_rest_ >= patience() && (is_resting() || !has_lasted(last_rest_)) &&
           !is_paced_by_timer();
}

bool FirmwareWatch::lacks_only_verdict(std::uint8_t slot) const {
    const Progress& progress = progress_[slot];
    if (!progress.order) {
        const auto& touch = registers_.last_touch(slot);
        return slots_.open_slot(slot)->descriptor.kind >= SlotKind::Unsecured && touch &&
               touch->reg == Reg::SlotKind;
    }
    const auto job = static_cast<EngineCommand>(progress.order->code);
    const bool was_last_job = progress.order->reg == Reg::EngineCommand &&
                              (job == EngineCommand::Verify || job == EngineCommand::Sign);
    return progress.event.status == UnitStatus::Failed ||
           (was_last_job && progress.event.status == UnitStatus::Ok);
}

bool FirmwareWatch::is_engine_wasted(unsigned engine) const {
    return claims_[engine].is_for_message && registers_.owner_of(engine) != kNoSlot &&
           !engines_.is_busy(engine) && has_lasted(claims_[engine].last_use) &&
           !is_any_unread(events_, [&](const auto& event) { return event.unit == unit_of_engine(engine); });
}

FirmwareWatch::SlotNumbers FirmwareWatch::open_slots() const {
    SlotNumbers numbers;
    for (unsigned number = 0; number < slots_.size(); ++number) {
        if (slots_.open_slot(number) != nullptr) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

FirmwareWatch::SlotNumbers FirmwareWatch::idle_slots() const {
    SlotNumbers numbers;
    for (const std::uint8_t slot : open_slots()) {
        if (slots_.open_slot(slot)->busy == 0 && !has_unread_event(slot)) {
            numbers.push_back(slot);
        }
    }
    return numbers;
}

FirmwareWatch::SlotNumbers FirmwareWatch::abandoned_slots() const {
    const SimTime rest = is_paced_by_timer() ? SimTime{} : is_resting() ? now() : last_rest_;
    SlotNumbers numbers;
    bool is_any_overdue = false;
    for (const std::uint8_t slot : idle_slots()) {
        // No lack of time explains why a later message got all the way, and this one not its last write.
        const SimTime passed_over = lacks_only_verdict(slot) ? std::max(rest, newest_success_) : rest;
        if (passed_over > progress_[slot].last_step) {
            numbers.push_back(slot);
            is_any_overdue = is_any_overdue || passed_over >= progress_[slot].last_step + patience();
        }
    }
    return is_any_overdue ? numbers : SlotNumbers{};
}

std::optional<std::string> FirmwareWatch::stall() const {
    const bool is_still = stands_still();
    if ((is_still && ignores_events()) || (is_in_storm() && !is_any_unit_busy())) {
        return report_unread_events();
    }
    for (const std::uint8_t slot : open_slots()) {
        const Progress& progress = progress_[slot];
        if (progress.orders >= kHopelessOrders ||
            (progress.orders >= kSuspiciousOrders && has_lasted(progress.arrival))) {
            return report_endless_work(slot);
        }
    }
    SlotNumbers slots = abandoned_slots();
    if (slots.empty() && (is_still || sheds_while_resting())) {
        slots = open_slots();
    }
    for (unsigned engine = 0; engine < claims_.size(); ++engine) {
        // Firmware that never asks for a free engine need not keep ENGINE_OWNER true.
        const Claim& claim = claims_[engine];
        const bool was_missed = last_lack_of_engine_ >= claim.last_use + patience();
        const bool explains_slots = last_lack_of_engine_ > claim.last_use || !claim.verdict_origin;
        if (is_engine_wasted(engine) && (was_missed || (!slots.empty() && explains_slots))) {
            return report_engine(engine);
        }
    }
    return slots.empty() ? std::nullopt : std::optional(report_slots(slots));
}

bool FirmwareWatch::is_stuck() const {
    const bool is_delivering = slots_.occupied() > slots_.open_count();
    return (!is_delivering && stands_still()) || (slots_.open_slot(last_ordered_slot_) != nullptr &&
                                                  progress_[last_ordered_slot_].orders >= kHopelessOrders);
}

bool FirmwareWatch::is_dormant() const {
    return controller_.is_idle() && registers_.timer_period() == SimTime::zero() &&
           has_lasted(last_action_) && (events_.size() == 0 || has_lasted(events_.unread().back().time)) &&
           !is_any_unit_busy();
}

void FirmwareWatch::reset() {
    claims_.assign(claims_.size(), {});
    last_order_on_tick_.reset();
    last_event_taken_ = last_progress_ = now();
    entries_at_last_event_ = controller_.interrupt_entries();
    last_rest_ = time_at_rest_ = {};
    has_shed_ = false;
    note_action(now());
}

}  // namespace obu
