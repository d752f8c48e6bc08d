obusim_library(config
    API config.h parts.h
    COLD .
    PUBLIC obusim_obu obusim_debugger obusim_results obusim_traffic
    PRIVATE obusim_ecdsa obusim_endpoints obusim_firmware obusim_lattice obusim_units tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
obusim_embed(obusim_config preset_files ${PROJECT_SOURCE_DIR}/configs *.toml engines/*.toml lattice/*.toml scenarios/*.toml)
