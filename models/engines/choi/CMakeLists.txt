obusim_library(choi PUBLIC obusim_engine PRIVATE PkgConfig::GMP)
