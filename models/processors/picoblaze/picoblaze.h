#pragma once

#include "models/processors/picoblaze/core.h"

namespace obu {

/// Without ProcessorType::load, which needs the assembler.
ProcessorType picoblaze_type();

/// From a value for each of the type's keys. The program stays empty.
PicoBlazeParams picoblaze_params(const KeyValues& options);

/// For a tool that knows only the PicoBlaze. Throws InputError, which names `tool`, for any other processor.
const Core& as_picoblaze(const Processor& processor, std::string_view tool);

}  // namespace obu
