obusim_library(vliegen PUBLIC obusim_engine PRIVATE PkgConfig::GMP)
obusim_embed(obusim_vliegen vliegen_programs ${CMAKE_CURRENT_SOURCE_DIR}/programs *.asm)
