#pragma once

#include <nlohmann/json.hpp>

#include "platform/results/summary/summary.h"

namespace obu {

nlohmann::ordered_json area_json(const Summary& summary);
nlohmann::ordered_json energy_json(const Summary& summary);

}  // namespace obu
