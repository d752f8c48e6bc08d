#pragma once

#include "obusim/embedded_file.h"
#include "obusim/engine.h"
#include "platform/validation/comparison.h"

namespace obu {

/// configs/published, whose README gives the format. A file is named after its engine.
const std::vector<EmbeddedFile>& published_files();

/// Measures each of a file's figures on the engine that it names. Throws InputError.
std::vector<Comparison> compare_with_paper(const EmbeddedFile& file, const EngineRegistry& engines);

}  // namespace obu
