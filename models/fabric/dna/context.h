#pragma once

#include <algorithm>
#include <string_view>

#include "models/fabric/slots/event_fifo.h"
#include "models/fabric/slots/slot_bank.h"
#include "models/tlm/agenda.h"
#include "models/tlm/port.h"

namespace obu {

/// The nodes of the DNA controller's two buses, in the order in which they must be bound.
namespace data_bus {
inline constexpr std::uint64_t kHash = node_address(0);
inline constexpr std::uint64_t kCipher = node_address(1);
constexpr std::uint64_t engine(unsigned number) {
    return node_address(2 + number);
}
}  // namespace data_bus

namespace key_bus {
inline constexpr std::uint64_t kCache = node_address(0);
inline constexpr std::uint64_t kKeyContainer = node_address(1);
inline constexpr std::uint64_t kRevocation = node_address(2);
}  // namespace key_bus

/// What the DNA controller's sequencers share. Firmware may give a command ahead of the kernel, but never
/// past its next event, so the command is carried out at once and the DNA controller's time moves on with it.
struct DnaContext {
    SlotBank& slots;
    EventFifo& events;
    Agenda& agenda;
    /// To the hash unit, the cipher and the engines.
    Port& data;
    /// To the cache and the key container, so that a search runs beside the hashing.
    Port& keys;
    const Records& records;
    SimTime last_command{};
    mutable Bytes packed;

    /// Valid until the next one.
    template <typename Record>
    ByteSpan pack(const Record& record) const {
        return records.pack(record, packed);
    }
    Port::Header header(std::uint64_t address, const Slot& slot) const {
        return {address, slots.label(slot)};
    }

    SimTime time() const { return std::max(last_command, now()); }

    void catch_up(SimTime command_time) {
        last_command = command_time;
        data.catch_up(command_time);
        keys.catch_up(command_time);
    }

    void finish(Slot& slot, std::uint8_t work, Unit unit, UnitStatus status) const {
        slots.end_work(slot, work, time());
        events.post({unit, slot.number, status, time()});
    }
};

[[noreturn]] void refuse_command(const Slot& slot, std::string_view need);

/// Throws FirmwareFault, saying that the command needs `need`.
inline void require(bool condition, const Slot& slot, std::string_view need) {
    if (!condition) {
        refuse_command(slot, need);
    }
}

/// Throws FirmwareFault if a unit is at work on the slot, other than those in `allowed`.
void require_idle(const Slot& slot, std::uint8_t allowed = 0);

}  // namespace obu
