obusim_library(validation
    COLD .
    PUBLIC obusim_engine obusim_lattice
    PRIVATE obusim_config obusim_simulation obusim_traffic tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
obusim_embed(obusim_validation published_files ${PROJECT_SOURCE_DIR}/configs/published *.toml)
