#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "platform/obu/firmware_watch.h"

namespace obu {
namespace {

const RegisterSpec& spec_of(Reg reg) {
    return *std::find_if(register_map().begin(), register_map().end(),
                         [reg](const RegisterSpec& spec) { return spec.port == static_cast<unsigned>(reg); });
}

/// Such as "COMMAND_HASH".
template <typename Code>
std::string value_name(Reg reg, Code code) {
    const auto value = static_cast<std::uint8_t>(code);
    for (const NamedValue& named : spec_of(reg).values) {
        if (named.value == value) {
            return std::string(named.name);
        }
    }
    return fmt::format("{:02X}", value);
}

/// "slot 3 has", or "slots 0 to 4, 7 have".
std::string slots_have(const std::vector<std::uint8_t>& slots) {
    std::string text;
    for (std::size_t first = 0, last = 0; first < slots.size(); first = ++last) {
        while (last + 1 < slots.size() && slots[last + 1] == slots[last] + 1) {
            ++last;
        }
        text += fmt::format("{}{}", text.empty() ? "" : ", ", slots[first]);
        text += last > first ? fmt::format(" to {}", slots[last]) : "";
    }
    return slots.size() == 1 ? "slot " + text + " has" : "slots " + text + " have";
}

}  // namespace

std::string FirmwareWatch::report(CodeAddress blamed, SimTime since, const std::string& cause) const {
    const std::size_t waiting = slots_.open_count();
    return fmt::format("{}: the OBU stalled at {:.3f} ms: {} {}, and the firmware is at fault: {}",
                       controller_.core().location(blamed), to_milliseconds(since), waiting,
                       waiting == 1 ? "message waits" : "messages wait", cause);
}

std::string FirmwareWatch::report_unread_events() const {
    const EventFifo::Event& oldest = events_.unread().front();
    const std::string unread =
        fmt::format("{} unread, the oldest from {}{}",
                    events_.size() == 1 ? "1 event is" : fmt::format("{} events are", events_.size()),
                    value_name(Reg::EventUnit, std::min(oldest.unit, Unit::Engine)),
                    oldest.slot == kNoSlot ? "" : fmt::format(" for slot {}", oldest.slot));
    const SimTime since = std::max(oldest.time, last_event_taken_);
    const auto last_switch = controller_.core().interrupts().last_switch;
    if (is_in_storm() && last_switch) {
        return report(last_switch->address, since,
                      fmt::format("an interrupt storm. The handler has been entered {} times without reading "
                                  "EVENT_UNIT, so the interrupt stays high; {}",
                                  controller_.interrupt_entries() - entries_at_last_event_, unread));
    }
    if (last_switch && !last_switch->enables) {
        return report(last_switch->address, since,
                      fmt::format("this line turned interrupts off, and the firmware waits at {}; {}",
                                  controller_.location(), unread));
    }
    return report(
        controller_.core().last_address(), since,
        (last_switch ? "interrupts are off, as the handler has not returned from the last one; "
                     : "interrupts have never been enabled, and this loop does not read EVENT_UNIT; ") +
            unread);
}

std::string FirmwareWatch::report_engine(unsigned engine) const {
    const Claim& claim = claims_[engine];
    const std::uint8_t owner = registers_.owner_of(engine);
    const std::string held = fmt::format("engine {} is idle but still owned by slot {}", engine, owner);
    if (claim.verdict_origin) {
        return report(*claim.verdict_origin, claim.last_use,
                      fmt::format("{}, which got its verdict here. ENGINE_OWNER was set at {}, and never "
                                  "back to NO_SLOT",
                                  held, controller_.core().location(claim.origin)));
    }
    const auto& touch = registers_.last_touch(owner);
    if (claim.has_had_job && touch) {
        return report(touch->origin, claim.last_use,
                      fmt::format("{}, which has no verdict. {}", held, last_step_text(owner)));
    }
    return report(claim.origin, claim.last_use,
                  fmt::format("{}: this line set ENGINE_OWNER, and no ENGINE_COMMAND followed. {}", held,
                              last_step_text(owner)));
}

std::string FirmwareWatch::report_slots(const SlotNumbers& slots) const {
    // A message that was dropped halfway is more likely the cause, and one that merely waits its victim.
    const auto rank = [this](std::uint8_t slot) {
        const Progress& progress = progress_[slot];
        const bool is_halfway = progress.order && progress.event.status != UnitStatus::Pending;
        return std::tuple(!lacks_only_verdict(slot) && !is_halfway, progress.arrival);
    };
    const std::uint8_t first = *std::min_element(
        slots.begin(), slots.end(), [&](std::uint8_t a, std::uint8_t b) { return rank(a) < rank(b); });
    const Progress& progress = progress_[first];
    const auto& touch = registers_.last_touch(first);
    // Firmware that runs on interrupts always waits at the same line, which tells nothing.
    const CodeAddress untouched = controller_.interrupt_entries() > 0 && progress.event.unit != Unit::None
                                      ? progress.event_origin
                                      : controller_.core().last_address();
    return report(touch ? touch->origin : untouched, progress.last_step,
                  fmt::format("{} no verdict. {}", slots_have(slots), last_step_text(first)));
}

std::string FirmwareWatch::report_endless_work(std::uint8_t slot) const {
    const Progress& progress = progress_[slot];
    return report(progress.order->origin, progress.arrival,
                  fmt::format("slot {} has had {} commands without a verdict, the last {}", slot,
                              progress.orders, value_name(progress.order->reg, progress.order->code)));
}

std::string FirmwareWatch::last_step_text(std::uint8_t slot) const {
    const Progress& progress = progress_[slot];
    std::string step = "its arrival";
    if (const auto& order = progress.order) {
        step = fmt::format("{} at {}", value_name(order->reg, order->code),
                           controller_.core().location(order->origin));
        if (progress.event.is_completion() && !has_unread_event(slot)) {
            step += ", which ended with " + value_name(Reg::EventStatus, progress.event.status);
        }
    } else if (progress.event.unit != Unit::None) {
        step += fmt::format(", taken at {}", controller_.core().location(progress.event_origin));
    }
    const auto& touch = registers_.last_touch(slot);
    return fmt::format("The last step of slot {} ({}) was {}; {}", slot,
                       value_name(Reg::SlotKind, slots_.open_slot(slot)->descriptor.kind), step,
                       touch
                           ? fmt::format("{} last touched it, at {}",
                                         controller_.core().location(touch->origin), spec_of(touch->reg).name)
                           : "no line has touched it");
}

}  // namespace obu
