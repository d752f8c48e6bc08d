obusim_library(serve
    PUBLIC obusim_simulation nlohmann_json::nlohmann_json
    PRIVATE obusim_tlm)
