#include "sw/gdb/monitor.h"

#include <fmt/core.h>

#include "models/fabric/register_set/register_set.h"
#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "sw/debugger/numbers.h"
#include "sw/debugger/peripherals.h"
#include "sw/debugger/time_text.h"

namespace obu {
namespace {

constexpr std::string_view kMonitorHelp =
    "monitor time                Show the simulated time and the controller's cycle\n"
    "monitor until TIME          Have the program halt at a time, such as 12.5ms; then type continue\n"
    "monitor slots               List the slots that wait for a verdict\n"
    "monitor slot N              Show the slot window as it would be with slot N selected\n"
    "monitor peripherals [PART]  Show the readable registers, or those with PART in their name\n";

/// Least significant byte first. Nothing if it cannot be read now.
std::optional<std::uint64_t> peek_register(Controller& controller, Reg reg, unsigned bytes,
                                           std::optional<std::uint8_t> slot) {
    std::uint64_t value = 0;
    for (unsigned byte = 0; byte < bytes; ++byte) {
        const unsigned port = static_cast<unsigned>(reg) + byte;
        const auto part = controller.peek(slot ? RegisterSet::debug_address(*slot, port) : port);
        if (!part) {
            return std::nullopt;
        }
        value |= std::uint64_t{*part} << (8 * byte);
    }
    return value;
}

/// As C writes it, with the name that the value has, or in decimal.
std::string register_text(Reg reg, std::uint64_t value) {
    const std::string names =
        value_names(*peripheral_at(static_cast<std::uint8_t>(reg)), static_cast<std::int64_t>(value));
    return fmt::format("{:#04x} ({})", value, names.empty() ? std::to_string(value) : names);
}

}  // namespace

std::string Monitor::run(std::string_view command) {
    command = trim(command);
    const std::string name = to_lower(command.substr(0, command.find_first_of(" \t")));
    const std::string_view argument = trim(command.substr(name.size()));
    if (name == "until") {
        return set_alarm(argument);
    }
    if (name == "slot") {
        return show_slot(argument);
    }
    if (name == "peripherals") {
        return show_registers(argument, std::nullopt);
    }
    if (name == "time" && argument.empty()) {
        return fmt::format("{:.6f} ms, cycle {}\n", to_milliseconds(now()),
                           Clock(controller_.params().clock_mhz).edge_from(now()));
    }
    if (name == "slots" && argument.empty()) {
        return show_slots();
    }
    if (name == "help" || name.empty()) {
        return std::string(kMonitorHelp);
    }
    throw InputError(fmt::format("there is no monitor command {}; type monitor help", shown(command)));
}

std::string Monitor::set_alarm(std::string_view time) {
    const auto parsed = parse_time(time);
    if (!parsed || *parsed <= now()) {
        throw InputError(fmt::format("until needs a time after {:.6f} ms, with s, ms, us or ns, and not {}",
                                     to_milliseconds(now()), shown(time)));
    }
    alarm = parsed;
    return fmt::format("The program will halt at its first instruction from {:.6f} ms on.\n",
                       to_milliseconds(*parsed));
}

std::string Monitor::show_slots() {
    constexpr std::string_view kRow = "{:>4}  {:>7}  {:>6}  {:<16}  {}\n";
    std::string rows;
    for (unsigned slot = 0; slot < kMaxSlots; ++slot) {
        const auto read = [&](Reg reg, unsigned bytes = 1) {
            return peek_register(controller_, reg, bytes, slot).value_or(0);
        };
        if (!peek_register(controller_, Reg::SlotKind, 1, slot)) {
            continue;
        }
        std::string names;
        for (const Reg reg : {Reg::SlotKind, Reg::SlotFlags, Reg::SlotBusy}) {
            const auto more = value_names(*peripheral_at(static_cast<std::uint8_t>(reg)),
                                          static_cast<std::int64_t>(read(reg)));
            names += (names.empty() || more.empty() ? "" : ", ") + more;
        }
        rows += fmt::format(kRow, slot, read(Reg::SlotWait, 2), read(Reg::SlotPsid, 4),
                            fmt::format("{:016x}", read(Reg::SlotSigner, 8)), names);
    }
    return rows.empty() ? "No slot waits for a verdict.\n"
                        : fmt::format(kRow, "slot", "wait_ms", "psid", "signer", "kind, flags, work") + rows;
}

std::string Monitor::show_slot(std::string_view number) {
    const auto slot = parse_whole(number, number.substr(0, 2) == "0x" ? 16 : 10);
    if (!slot || *slot >= kMaxSlots || !peek_register(controller_, Reg::SlotKind, 1, *slot)) {
        throw InputError(
            fmt::format("{} is no slot that waits for a verdict; type monitor slots", shown(number)));
    }
    return show_registers("SLOT_", *slot);
}

std::string Monitor::show_registers(std::string_view part, std::optional<std::uint8_t> slot) {
    std::string text;
    for (const RegisterGroup& group : register_groups()) {
        for (const Register& reg : group.registers) {
            const std::size_t found = to_lower(reg.name).find(to_lower(part));
            if (reg.access == RegisterAccess::Write || found == std::string::npos || (slot && found != 0)) {
                continue;
            }
            const auto value = peek_register(controller_, reg.first_port, reg.bytes, slot);
            text += fmt::format("{:<16}{}\n", reg.name,
                                value ? register_text(reg.first_port, *value) : "cannot be read now");
        }
    }
    if (text.empty()) {
        throw InputError(fmt::format("no readable register has {} in its name", shown(part)));
    }
    return text;
}

}  // namespace obu
