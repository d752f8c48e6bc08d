// What debuggers, traces and messages see of the core.

#include <fmt/core.h>

#include "models/processors/picoblaze/core.h"
#include "models/processors/picoblaze/disassembler.h"
#include "models/processors/picoblaze/location.h"
#include "models/processors/picoblaze/port_writes.h"

namespace obu {

std::string Core::location(CodeAddress address) const {
    return location_of(params_.program, address);
}

std::string Core::disassemble(CodeAddress address) const {
    const auto& words = params_.program.words;
    return obu::disassemble(address < words.size() ? words[address] : 0);
}

std::string Core::routine(CodeAddress address) const {
    // The code before the vector has nothing to do with it.
    const bool is_vector = address == interrupt_vector_;
    std::string name = is_vector ? "interrupt vector" : "";
    CodeAddress nearest = is_vector ? address : 0;
    for (const auto& [label, start] : params_.program.labels) {
        if (nearest <= start && start <= address) {
            name = label;
            nearest = start;
        }
    }
    return name;
}

std::vector<Processor::Register> Core::registers() const {
    std::string bank;
    for (const std::uint8_t value : state_.registers()) {
        bank += fmt::format("{:02X} ", value);
    }
    bank.pop_back();
    return {{"z", state_.zero ? "1" : "0"},
            {"c", state_.carry ? "1" : "0"},
            {"bank", state_.bank == 0 ? "A" : "B"},
            {"depth", std::to_string(state_.depth)},
            {"registers", bank}};
}

std::optional<CodeAddress> Core::find_write(std::uint8_t port, std::uint8_t value) const {
    return obu::find_write(params_.program, port, value);
}

}  // namespace obu
