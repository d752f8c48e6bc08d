#pragma once

#include <vector>

#include "models/fabric/slots/slot.h"
#include "models/tlm/resettable.h"
#include "obusim/probe.h"

namespace obu {

/// The message slots, and the account of where each message's time goes.
class SlotBank final : public Resettable {
public:
    struct Params {
        unsigned received;
        /// Kept apart, so that no flood of frames can silence the vehicle.
        unsigned own;
    };

    struct Drop {
        MessageId message;
        bool is_own;
        Outcome outcome;
        SimTime time;
    };

    Probe<Verdict> verdicts;
    Probe<Drop> drops;
    Probe<QueueLevel> levels;

    explicit SlotBank(const Params& params);

    /// A cleared slot; or null, and the message is dropped.
    Slot* admit(MessageId id, bool is_own, SimTime time);
    /// Null unless firmware may touch it.
    Slot* open_slot(std::uint8_t number) {
        return number < slots_.size() && slots_[number].is_open ? &slots_[number] : nullptr;
    }

    /// `work` is one of the `busy` bits.
    void begin_work(Slot& slot, std::uint8_t work, Stage stage, SimTime time);
    void end_work(Slot& slot, std::uint8_t work, SimTime time);
    /// The slot has been waiting for another's certificate.
    void end_certificate_wait(Slot& slot, SimTime time);
    /// Closes the slot to firmware. It is free again after release().
    void decide(Slot& slot, Outcome outcome, SimTime time);
    void release(Slot& slot);
    /// Drops a message that has no slot.
    void turn_away(MessageId id, bool is_own, Outcome outcome, SimTime time) const;
    /// Drops the messages that have no verdict. The others keep their slots until they have left.
    void reset() override;

    /// What the verdict will tell the observers. The hardware decides nothing by it.
    Verdict& books(const Slot& slot) { return accounts_[slot.number].books; }
    MessageId label(const Slot& slot) const { return accounts_[slot.number].books.message; }

    std::size_t size() const { return slots_.size(); }
    std::size_t occupied() const { return slots_.size() - free_[0].size() - free_[1].size(); }
    std::size_t open_count() const { return open_; }

private:
    struct Account {
        Verdict books;
        bool is_waiting = false;
        Stage stage = Stage::Firmware;
        SimTime stage_since{};
        std::optional<SimTime> first_engine_job;

        SimTime& time_in(Stage which) { return books.stages[static_cast<std::size_t>(which)]; }
    };

    void charge_time(const Slot& slot, SimTime time);
    void leave_queue(const Slot& slot, SimTime time);

    std::vector<Slot> slots_;
    /// One for each slot.
    std::vector<Account> accounts_;
    /// Indexed by is_own.
    std::array<std::vector<std::uint8_t>, 2> free_;
    std::size_t open_ = 0;
    unsigned waiting_ = 0;
    SimTime last_completion_{};
};

}  // namespace obu
