#pragma once

#include <string>

#include "obusim/obu_params.h"

namespace obu {

/// The manual's page of record layouts, for an OBU of these parameters and the jobs of this scheme.
std::string record_tables_in_markdown(const ObuParams& params, const Scheme& scheme);

}  // namespace obu
