obusim_library(results
    API run_results.h
    COLD cost summary
    PUBLIC obusim_obu obusim_traffic
    PRIVATE obusim_controller obusim_endpoints obusim_slots obusim_units nlohmann_json::nlohmann_json)
