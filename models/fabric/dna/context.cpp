#include "models/fabric/dna/context.h"

#include <fmt/core.h>

#include "models/fabric/slots/firmware_fault.h"

namespace obu {

void refuse_command(const Slot& slot, std::string_view need) {
    throw FirmwareFault(fmt::format("for slot {} needs {}", slot.number, need));
}

void require_idle(const Slot& slot, std::uint8_t allowed) {
    const unsigned work = slot.busy & ~allowed;
    if (work != 0) {
        constexpr std::array<std::string_view, 4> kUnits{"cache", "hash unit", "engine", "cipher"};
        throw FirmwareFault(
            fmt::format("while the {} is busy with slot {}", kUnits.at(__builtin_ctz(work)), slot.number));
    }
}

}  // namespace obu
