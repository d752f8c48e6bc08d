#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "models/fabric/register_set/register_map.h"
#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/processors/picoblaze/bare_run.h"
#include "models/processors/picoblaze/location.h"
#include "models/processors/rv32/bare_program.h"
#include "models/processors/rv32/memory_map.h"
#include "obusim/assembler.h"
#include "obusim/errors.h"
#include "obusim/firmware.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"
#include "sw/debugger/numbers.h"
#include "sw/debugger/stimulus.h"

namespace obu {
namespace {

constexpr std::uint64_t kDefaultMaxInstructions = 1'000'000'000;

/// Through a format string, a line would take as long as thirty instructions.
class OutputPrinter {
public:
    void print(const BareOutput& out) {
        constexpr std::string_view kDigits = "0123456789ABCDEF";
        constexpr std::size_t kMaxLineBytes = 32;
        char* const line = buffer_.data() + used_;
        const std::array rest{' ',
                              out.is_constant ? 'K' : 'O',
                              ' ',
                              kDigits[out.port >> 4],
                              kDigits[out.port & 15],
                              ' ',
                              kDigits[out.value >> 4],
                              kDigits[out.value & 15],
                              '\n'};
        char* const count_end = std::to_chars(line, line + kMaxLineBytes, out.instruction).ptr;
        used_ += std::copy(rest.begin(), rest.end(), count_end) - line;
        if (used_ + kMaxLineBytes > buffer_.size()) {
            flush();
        }
    }

    void flush() { print_output({buffer_.data(), std::exchange(used_, 0)}); }

private:
    std::array<char, 1 << 16> buffer_{};
    std::size_t used_ = 0;
};

unsigned hex_option(const Arguments& arguments, const std::string& option, unsigned fallback, unsigned most) {
    const auto text = arguments.value(option);
    const auto value = text ? parse_whole(*text, 16) : fallback;
    if (!value || *value > most) {
        throw InputError(fmt::format("{} must be a hex number up to {:X}, not \"{}\"", option, most, *text));
    }
    return static_cast<unsigned>(*value);
}

PicoBlazeParams processor_from(const Arguments& arguments) {
    const auto scratchpad_bytes = arguments.whole_number("--scratchpad").value_or(64);
    if (scratchpad_bytes != 64 && scratchpad_bytes != 128 && scratchpad_bytes != 256) {
        throw InputError(fmt::format("--scratchpad must be 64, 128 or 256, not {}", scratchpad_bytes));
    }
    PicoBlazeParams params;
    params.scratchpad_bytes = scratchpad_bytes;
    params.interrupt_vector = hex_option(arguments, "--vector", params.interrupt_vector, 0xFFF);
    params.hwbuild = hex_option(arguments, "--hwbuild", params.hwbuild, 0xFF);
    AssemblerOptions options;
    options.built_in = firmware_files();
    params.program = load_program(*arguments.value("IMAGE"), options);
    return params;
}

BareBench bench_from(const Arguments& arguments) {
    BareBench bench;
    bench.max_instructions = arguments.whole_number("--max-instructions").value_or(kDefaultMaxInstructions);
    if (const auto path = arguments.value("--ports")) {
        bench.inputs = parse_port_values(*path, read_file(*path));
    }
    if (const auto path = arguments.value("--irq")) {
        bench.interrupts = parse_interrupt_counts(*path, read_file(*path));
    }
    return bench;
}

BareResult run_and_print(const PicoBlazeParams& params, const BareBench& bench) {
    OutputPrinter printer;
    try {
        const auto result = run_bare(params, bench, [&](const BareOutput& out) { printer.print(out); });
        printer.flush();
        return result;
    } catch (const SimulationError&) {
        printer.flush();
        throw;
    }
}

/// The RISC-V tests are built with no extension.
bool is_elf(const std::filesystem::path& path) {
    return to_lower(path.extension().string()) == ".elf" ||
           (std::filesystem::is_regular_file(path) && read_file(path).rfind("\177ELF", 0) == 0);
}

ExitStatus run_elf(const Arguments& arguments) {
    for (const char* option : {"--ports", "--irq", "--scratchpad", "--vector", "--hwbuild"}) {
        if (arguments.has(option)) {
            throw InputError(fmt::format("{} is for the PicoBlaze; leave it out for an .elf", option));
        }
    }
    const rv32::Image image = rv32::read_elf(*arguments.value("IMAGE"));
    rv32::BareSetup setup;
    setup.max_instructions = arguments.whole_number("--max-instructions").value_or(kDefaultMaxInstructions);
    setup.console_address = rv32::kRegisterBase + static_cast<unsigned>(Reg::Console);
    bool is_in_line = false;
    setup.print = [&is_in_line](char character) {
        is_in_line = character != '\n';
        // Control codes would reach the user's terminal.
        print_output(
            std::string(1, is_in_line && character != '\t' && is_control(character) ? '?' : character));
    };
    const rv32::BareEnd end = rv32::run_bare(image, setup);
    print_output(
        fmt::format("{}{} instructions, {} cycles\n", is_in_line ? "\n" : "", end.instructions, end.cycles));
    if (end.tohost == 0) {
        throw SimulationError(fmt::format(
            "{}: tohost was not written within {} instructions; --max-instructions sets the limit",
            image.location(end.last_pc), end.instructions));
    }
    if (end.tohost != 1) {
        throw SimulationError(fmt::format("{}: the program has failed: it wrote {} to tohost",
                                          image.location(end.last_pc), end.tohost));
    }
    return ExitStatus::Done;
}

ExitStatus run_iss(const Arguments& arguments) {
    if (is_elf(*arguments.value("IMAGE"))) {
        return run_elf(arguments);
    }
    const auto params = processor_from(arguments);
    const auto result = run_and_print(params, bench_from(arguments));
    if (result.resets > 0) {
        print_warning(fmt::format("stack overflow or underflow reset the processor {} time{}", result.resets,
                                  result.resets == 1 ? "" : "s"));
    }
    if (!result.halted) {
        const auto text = fmt::format("{}: no jump to itself within {} instructions",
                                      location_of(params.program, result.last_address), result.instructions);
        if (!arguments.has("--max-instructions")) {
            throw SimulationError(text + "; --max-instructions sets another limit");
        }
        print_warning(text);
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand iss_command() {
    using Kind = Parameter::Kind;
    return {"iss",
            "Run a program on the bare PicoBlaze or RV32 core, and print its outputs",
            {{Kind::Required, "IMAGE", "", "A .hex or .mem image, a .psm source, or an .elf program"},
             {Kind::Optional, "--ports", "FILE", "What INPUT reads: a hex byte a line, from port 00 (zeros)"},
             {Kind::Optional, "--irq", "FILE", "The instructions during which the interrupt request rises"},
             {Kind::Optional, "--max-instructions", "N", "Stop after this many"},
             {Kind::Optional, "--scratchpad", "N", "Bytes of scratchpad (64)"},
             {Kind::Optional, "--vector", "HEX", "The interrupt vector (3FF)"},
             {Kind::Optional, "--hwbuild", "HEX", "What HWBUILD reads (00)"}},
            {"obusim iss program.hex --ports ports.txt --irq requests.txt", "obusim iss coremark.elf"},
            run_iss};
}

}  // namespace obu
