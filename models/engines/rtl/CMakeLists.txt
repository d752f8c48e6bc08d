obusim_library(rtl
    COLD .
    PUBLIC obusim_engine
    PRIVATE obusim_files PkgConfig::GMP Threads::Threads tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
obusim_embed(obusim_rtl rtl_harness_files ${CMAKE_CURRENT_SOURCE_DIR}/tools harness.h harness.cc)
