#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/lib/files/input_guard.h"
#include "obusim/assembler.h"
#include "obusim/errors.h"
#include "obusim/firmware.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/standard_output.h"
#include "sw/assembler/image.h"
#include "sw/assembler/listing.h"
#include "sw/assembler/rom.h"

namespace obu {
namespace {

namespace fs = std::filesystem;

struct Output {
    fs::path path;
    std::string text;
};

unsigned memory_size(const Arguments& arguments, const std::string& option, unsigned least, unsigned most) {
    const auto size = arguments.whole_number(option).value_or(most);
    if (size < least || size > most || (size & (size - 1)) != 0) {
        throw InputError(
            fmt::format("{} must be a power of two from {} to {}, not {}", option, least, most, size));
    }
    return static_cast<unsigned>(size);
}

std::string image(const fs::path& path, std::vector<std::uint32_t> words, unsigned size,
                  const Arguments& arguments) {
    if (arguments.has("--pad")) {
        words.resize(size);
    }
    const auto name = arguments.value("--name").value_or("kcpsm6_rom");
    const auto extension = to_lower(path.extension().string());
    if (extension == ".hex" || extension.empty()) {
        return hex_image(words);
    }
    if (extension == ".mem") {
        return mem_image(words);
    }
    if (extension == ".v" || extension == ".sv") {
        return verilog_rom(words, size, name);
    }
    if (extension == ".vhd" || extension == ".vhdl") {
        return vhdl_rom(words, size, name);
    }
    throw InputError(
        fmt::format("{}: unknown kind of image; end the name in .hex, .mem, .v or .vhd", path.string()));
}

/// Comes before the first write, so that a slip of the hand costs no source and leaves no half of the
/// outputs.
void check_destinations(const std::vector<Output>& outputs, const Program& program) {
    std::error_code ignored;
    std::vector<std::string> inputs{program.name};
    for (const auto& file : program.files) {
        inputs.push_back(file.path);
    }
    const InputGuard guard(inputs);
    std::vector<fs::path> taken;
    for (const auto& output : outputs) {
        const auto path = fs::weakly_canonical(fs::absolute(output.path, ignored), ignored);
        if (fs::is_other(output.path, ignored)) {
            continue;
        }
        if (fs::is_directory(path, ignored) || !fs::is_directory(path.parent_path(), ignored)) {
            throw InputError(
                fmt::format("{}: cannot write: name a file in a folder that exists", output.path.string()));
        }
        if (guard.is_input(output.path) || std::find(taken.begin(), taken.end(), path) != taken.end()) {
            throw InputError(fmt::format(
                "{}: would overwrite an input or another output; choose another name", output.path.string()));
        }
        taken.push_back(path);
    }
}

ExitStatus assemble(const Arguments& arguments) {
    AssemblerOptions options;
    options.built_in = firmware_files();
    options.program_words = memory_size(arguments, "--words", 64, 4096);
    options.scratchpad_bytes = memory_size(arguments, "--scratchpad", 64, 256);
    options.build_time = source_date();
    const auto program = load_program(*arguments.value("FILE"), options);

    std::vector<Output> outputs;
    for (const auto& path : arguments.values("--output")) {
        outputs.push_back({path, image(path, program.words, options.program_words, arguments)});
    }
    if (const auto path = arguments.value("--listing")) {
        outputs.push_back({*path, listing(program)});
    }
    if (const auto path = arguments.value("--symbols")) {
        outputs.push_back({*path, symbol_table(program)});
    }
    check_destinations(outputs, program);
    for (const auto& output : outputs) {
        write_file(output.path, output.text);
    }
    if (outputs.empty()) {
        print_output(image({}, program.words, options.program_words, arguments));
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand asm_command() {
    using Kind = Parameter::Kind;
    return {"asm",
            "Assemble PicoBlaze (KCPSM6) firmware",
            {{Kind::Required, "FILE", "", "A .psm source, or a .hex or .mem image to convert"},
             {Kind::Repeated, "-o,--output", "FILE",
              "The image, as .hex, .mem, or a ROM in .v or .vhd. With no output file, .hex is printed"},
             {Kind::Optional, "--listing", "FILE", "Write the source with addresses and words"},
             {Kind::Optional, "--symbols", "FILE", "Write the labels, constants and register names"},
             {Kind::Optional, "--words", "N", "Size of the program memory (4096)"},
             {Kind::Optional, "--scratchpad", "N", "Bytes of scratchpad (256)"},
             {Kind::Flag, "--pad", "", "Fill a .hex or .mem image to the size of the program memory"},
             {Kind::Optional, "--name", "NAME", "The ROM's module or entity (kcpsm6_rom)"}},
            {"obusim asm policy.psm -o policy.hex",
             "obusim asm policy.psm -o rom.vhd --words 1024 --listing policy.lst"},
            assemble};
}

}  // namespace obu
