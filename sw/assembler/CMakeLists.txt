obusim_library(assembler API assembler.h PUBLIC obusim_base PRIVATE obusim_files)
