#pragma once

#include "obusim/parts.h"
#include "platform/config/key_table.h"
#include "platform/config/settings.h"

namespace obu {

inline constexpr double kMinClockMhz = 0.01;
inline constexpr double kMaxClockMhz = 100'000;

// Each area's keys, in AREA_keys.cpp.
void add_run_keys(KeyTable& keys, Settings& settings);
void add_traffic_keys(KeyTable& keys, Settings& settings, const Parts& parts);
void add_scheme_keys(KeyTable& keys, Settings& settings, const SchemeRegistry& schemes,
                     const Need& someone_signs);
void add_engine_keys(KeyTable& keys, Settings& settings, const EngineRegistry& engines);
void add_lattice_keys(KeyTable& keys, Settings& settings);
/// One that those keys add to the pool.
bool is_lattice_group(const EngineGroup& group);
void add_hardware_keys(KeyTable& keys, Settings& settings, const ProcessorRegistry& processors);
void add_controller_keys(KeyTable& keys, Settings& settings, const ProcessorRegistry& processors);
void add_output_keys(KeyTable& keys, Settings& settings);
void add_cost_keys(KeyTable& keys, Settings& settings, const EngineRegistry& engines);
void add_firmware_report_keys(KeyTable& keys, Settings& settings);

/// Every area's keys. The table refers to both arguments.
KeyTable all_keys(Settings& settings, const Parts& parts);

}  // namespace obu
