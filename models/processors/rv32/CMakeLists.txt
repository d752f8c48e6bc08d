obusim_library(rv32 PUBLIC obusim_base PRIVATE obusim_files PkgConfig::ELFUTILS)
