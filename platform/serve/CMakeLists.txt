obusim_library(serve COLD .
    PUBLIC obusim_simulation nlohmann_json::nlohmann_json
    PRIVATE obusim_tlm)
