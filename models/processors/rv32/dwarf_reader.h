#pragma once

#include <libelf.h>

#include "models/processors/rv32/image.h"

namespace obu::rv32 {

/// Fills in the files, lines and inlined calls of an image that has its code. What cannot be read is left
/// out.
void read_dwarf(Elf* elf, Image& image);

}  // namespace obu::rv32
