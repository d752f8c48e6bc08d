obusim_library(debugger
    COLD .
    PUBLIC obusim_controller obusim_files obusim_picoblaze obusim_register_set nlohmann_json::nlohmann_json
    PRIVATE obusim_assembler obusim_rv32)
add_subdirectory(vscode)
