obusim_library(base
    API block_params.h bytes.h circuit.h embedded_file.h errors.h events.h key_spec.h outcome.h probe.h processor.h program.h
        random.h time.h
    PUBLIC fmt::fmt)
target_compile_features(obusim_base PUBLIC cxx_std_17)
target_compile_definitions(obusim_base PUBLIC SC_INCLUDE_DYNAMIC_PROCESSES)
target_include_directories(obusim_base PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
