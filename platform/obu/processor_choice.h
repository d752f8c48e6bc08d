#pragma once

#include <memory>

#include "obusim/processor.h"

// The processor that ControllerParams name, or the default one. Each function throws InputError for an option
// that the processor lacks or cannot take.

namespace obu {

ProcessorFacts processor_facts(const ControllerParams& params);
std::unique_ptr<Processor> create_processor(const ControllerParams& params);

}  // namespace obu
