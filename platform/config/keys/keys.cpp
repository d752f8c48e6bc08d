#include "platform/config/keys/keys.h"

namespace obu {

KeyTable all_keys(Settings& settings, const Parts& parts) {
    KeyTable keys;
    add_run_keys(keys, settings);
    add_traffic_keys(keys, settings, parts);
    add_engine_keys(keys, settings, parts.engines);
    add_lattice_keys(keys, settings);
    add_hardware_keys(keys, settings, parts.processors);
    add_output_keys(keys, settings);
    add_cost_keys(keys, settings, parts.engines);
    return keys;
}

}  // namespace obu
