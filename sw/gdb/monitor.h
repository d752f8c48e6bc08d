#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/processors/controller/controller.h"

namespace obu {

/// GDB's `monitor` commands, which show what lies outside the core.
class Monitor {
public:
    explicit Monitor(Controller& controller) : controller_(controller) {}

    /// Returns whole lines. Throws InputError.
    std::string run(std::string_view command);

    /// Set by `until`, for the server to take.
    std::optional<SimTime> alarm;

private:
    std::string set_alarm(std::string_view time);
    std::string show_slots();
    std::string show_slot(std::string_view number);
    /// The readable registers with `part` in their name, as they would read with `slot` selected.
    std::string show_registers(std::string_view part, std::optional<std::uint8_t> slot);

    Controller& controller_;
};

}  // namespace obu
