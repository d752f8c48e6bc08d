#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/fabric/register_set/register_set.h"
#include "models/processors/controller/controller.h"

namespace obu {

/// Looks on as firmware takes events and gives orders, and tells a stall from an overload. It is no part of
/// the hardware, and knows nothing of the firmware's own lists.
///
/// A long wait alone proves nothing, since a policy may starve a message while there is other work. So the
/// watch looks for rests: moments at which no unit works, no event is unread and the firmware itself waits.
/// An overloaded OBU never rests.
class FirmwareWatch {
public:
    /// All of them must outlive the watch.
    FirmwareWatch(const Controller& controller, RegisterSet& registers, EventFifo& events, SlotBank& slots,
                  const EngineSequencer& engines);
    FirmwareWatch(const FirmwareWatch&) = delete;
    FirmwareWatch& operator=(const FirmwareWatch&) = delete;

    /// If the firmware is to blame for messages that wait now: the source line, the cause and the slots.
    std::optional<std::string> stall() const;
    /// Messages wait, and none of them will get a verdict unless something new arrives.
    bool is_stuck() const;
    /// The firmware has long been waiting, and nothing is under way that could wake it.
    bool is_dormant() const;
    /// Firmware that starts anew is not blamed for its earlier life.
    void reset();

private:
    /// A write to COMMAND or ENGINE_COMMAND.
    struct Order {
        Reg reg;
        std::uint8_t code;
        CodeAddress origin;
    };

    /// What has happened to the message in a slot.
    struct Progress {
        SimTime arrival{};
        /// When firmware last gave an order for it, or took one of its events.
        SimTime last_step{};
        std::optional<Order> order;
        /// The last of its events that firmware took, and where.
        EventFifo::Event event{Unit::None, kNoSlot, UnitStatus::Ok, {}};
        CodeAddress event_origin = 0;
        std::uint64_t orders = 0;
    };

    /// Firmware's claim on an engine, by a write to ENGINE_OWNER.
    struct Claim {
        /// Only a claim for a message counts: firmware may also keep an engine in reserve.
        bool is_for_message = false;
        CodeAddress origin = 0;
        SimTime last_use{};
        bool has_had_job = false;
        /// Where the owner got its verdict, if it has one.
        std::optional<CodeAddress> verdict_origin;
    };

    using SlotNumbers = std::vector<std::uint8_t>;

    // What happens, in firmware_watch.cpp.
    void note_post(const EventFifo::Event& event);
    void note_event_read(std::uint8_t unit, SimTime time);
    void note_order(Reg reg, std::uint8_t code, SimTime time);
    void note_verdict(VerdictCode code, SimTime time);
    void note_claim(std::uint8_t owner, SimTime time);
    void note_action(SimTime time);

    // What follows from it, likewise.
    SimTime patience() const;
    bool has_lasted(SimTime since) const { return now() - since >= patience(); }
    bool is_any_unit_busy() const;
    bool is_resting() const;
    bool is_paced_by_timer() const;
    bool has_unread_event(std::uint8_t slot) const;
    bool ignores_events() const;
    bool is_in_storm() const;
    bool stands_still() const;
    bool sheds_while_resting() const;
    bool lacks_only_verdict(std::uint8_t slot) const;
    bool is_engine_wasted(unsigned engine) const;
    SlotNumbers open_slots() const;
    /// Open, and in the hands of neither a unit nor the event FIFO.
    SlotNumbers idle_slots() const;
    SlotNumbers abandoned_slots() const;

    // How it is told, in stall_report.cpp.
    std::string report(CodeAddress blamed, SimTime since, const std::string& cause) const;
    std::string report_unread_events() const;
    std::string report_engine(unsigned engine) const;
    std::string report_slots(const SlotNumbers& slots) const;
    std::string report_endless_work(std::uint8_t slot) const;
    std::string last_step_text(std::uint8_t slot) const;

    const Controller& controller_;
    RegisterSet& registers_;
    const EventFifo& events_;
    SlotBank& slots_;
    const EngineSequencer& engines_;
    SimTime least_patience_;

    std::array<Progress, kMaxSlots> progress_{};
    std::vector<Claim> claims_;
    std::uint8_t last_ordered_slot_ = kNoSlot;

    /// An event was taken, or an order or a verdict given.
    SimTime last_action_{};
    unsigned empty_polls_ = 0;
    SimTime last_event_taken_{};
    std::uint64_t entries_at_last_event_ = 0;
    /// A unit was set to work or its end was taken, or a verdict other than a drop was given.
    SimTime last_progress_{};
    std::optional<SimTime> last_order_on_tick_;
    SimTime last_lack_of_engine_{};
    /// Of the messages that were passed or sent, the one that arrived last.
    SimTime newest_success_{};

    // Since the slots were last all empty.
    SimTime last_rest_{};
    SimTime time_at_rest_{};
    bool has_shed_ = false;
};

}  // namespace obu
