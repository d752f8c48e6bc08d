#pragma once

#include <string>

#include "obusim/config.h"

namespace obu {

/// Commented TOML that resolves to the same values, wherever it is saved.
std::string to_toml(const Config& config);

/// {"config": {KEY: VALUE}, "input_files": {KEY: [PATH]}, "warnings": [TEXT]}
std::string to_json(const Config& config, const InputFiles& input_files);

/// The manual's tables of every key.
std::string key_tables_in_markdown(const Parts& parts);

}  // namespace obu
