#include "models/processors/picoblaze/picoblaze.h"
#include "models/processors/rv32/rv32.h"
#include "obusim/firmware.h"
#include "obusim/processor.h"

namespace obu {
namespace {

/// Its firmware comes as source, so the model needs the assembler and the built-in files.
ProcessorType picoblaze_with_assembler() {
    ProcessorType type = picoblaze_type();
    type.load = [](const std::string& path, const KeyValues& values) {
        const PicoBlazeParams params = picoblaze_params(values);
        const AssemblerOptions options{params.program_words, params.scratchpad_bytes, firmware_files()};
        return path.empty() ? builtin_firmware(options) : load_program(path, options);
    };
    return type;
}

}  // namespace

ProcessorRegistry builtin_processors() {
    return {
        picoblaze_with_assembler(),
        rv32_type(),
    };
}

}  // namespace obu
