#include "models/processors/picoblaze/picoblaze.h"

#include <fmt/core.h>

#include <algorithm>

#include "obusim/errors.h"

namespace obu {
namespace {

ProcessorFacts picoblaze_facts(const KeyValues& options) {
    const PicoBlazeParams params = picoblaze_params(options);
    if (params.interrupt_vector >= params.program_words) {
        throw InputError(fmt::format(
            "controller.interrupt_vector = {} lies outside the {} words of controller.program_words",
            params.interrupt_vector, params.program_words));
    }
    ProcessorFacts facts;
    // An instruction takes two cycles, and about one in eight touches the scratchpad.
    facts.memories = {
        {"program", std::uint64_t{kInstructionBits} * params.program_words, kInstructionBits / 2.0},
        {"scratchpad", std::uint64_t{8} * params.scratchpad_bytes, 0.5}};
    // Two banks of 16 registers, and a stack of 30 addresses with their flags. Decoder, ALU and program
    // counter are assumed.
    constexpr double kStoredBits = 2 * 16 * 8 + 30 * (12 + 3);
    facts.gates = kStoredBits * ge::kRegisterBit + ge::assumed(1200);
    return facts;
}

std::unique_ptr<Processor> create_picoblaze(const Program& program, const KeyValues& options) {
    if (std::any_of(program.words.begin(), program.words.end(),
                    [](std::uint32_t word) { return word >> kInstructionBits != 0; })) {
        throw InputError(fmt::format("controller.program has a word of more than {} bits", kInstructionBits));
    }
    PicoBlazeParams params = picoblaze_params(options);
    params.program = program;
    return std::make_unique<Core>(params, Core::Mode::Checked);
}

}  // namespace

ProcessorType picoblaze_type() {
    const PicoBlazeParams defaults;
    ProcessorType type;
    type.name = "PicoBlaze";
    type.description =
        "A .psm source, or a .hex or .mem image, runs on the PicoBlaze, at two cycles an instruction.";
    type.extensions = {".psm", ".hex", ".mem"};
    type.keys = {
        integer_choice_key("program_words", defaults.program_words, {1024, 2048, 4096}, "",
                           "Size of the program memory."),
        integer_choice_key("scratchpad_bytes", defaults.scratchpad_bytes, {64, 128, 256}, "bytes",
                           "Size of the scratchpad."),
        integer_key("interrupt_vector", defaults.interrupt_vector, 0, kAddressSpaceWords - 1, "",
                    "The address at which an interrupt enters the program."),
        integer_key("hwbuild", defaults.hwbuild, 0, 255, "", "What the HWBUILD instruction reads."),
    };
    type.keys_for_own_firmware = {"hwbuild"};
    type.facts = picoblaze_facts;
    type.create = create_picoblaze;
    return type;
}

PicoBlazeParams picoblaze_params(const KeyValues& options) {
    const auto value = [&options](const char* name) { return std::get<std::int64_t>(options.at(name)); };
    PicoBlazeParams params;
    params.program_words = static_cast<unsigned>(value("program_words"));
    params.scratchpad_bytes = static_cast<unsigned>(value("scratchpad_bytes"));
    params.interrupt_vector = static_cast<std::uint16_t>(value("interrupt_vector"));
    params.hwbuild = static_cast<std::uint8_t>(value("hwbuild"));
    return params;
}

const Core& as_picoblaze(const Processor& processor, std::string_view tool) {
    const auto* core = dynamic_cast<const Core*>(&processor);
    if (core == nullptr) {
        throw InputError(
            fmt::format("{} works only with PicoBlaze firmware; use --gdb for an .elf, or else "
                        "output.instructions or output.ports",
                        tool));
    }
    return *core;
}

}  // namespace obu
