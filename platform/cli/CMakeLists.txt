file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(obusim ${sources})
set_target_properties(obusim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(obusim PRIVATE
    obusim_assembler
    obusim_base
    obusim_config
    obusim_debugger
    obusim_ecdsa
    obusim_files
    obusim_firmware
    obusim_gdb
    obusim_host_window
    obusim_lattice
    obusim_register_set
    obusim_results
    obusim_rtl
    obusim_rv32
    obusim_serve
    obusim_simulation
    obusim_validation
    CLI11::CLI11
    nlohmann_json::nlohmann_json
    SystemC::systemc)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS OBUSIM_VERSION="${PROJECT_VERSION}")
obusim_set_options(obusim)
obusim_use_headers(obusim SystemC::systemc)
obusim_optimise_lightly(obusim)
obusim_add_sanitizer_hooks(obusim)
