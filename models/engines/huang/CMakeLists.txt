obusim_library(huang PUBLIC obusim_engine PRIVATE obusim_files PkgConfig::GMP)
obusim_embed(obusim_huang huang_programs ${CMAKE_CURRENT_SOURCE_DIR}/programs *.asm)
