#pragma once

#include "obusim/obu_params.h"

namespace obu {

/// Gives back `params` if an OBU can be built from them. Otherwise throws an InputError that names each field
/// at fault.
const ObuParams& checked(const ObuParams& params);

}  // namespace obu
