obusim_library(assembler API assembler.h PUBLIC obusim_picoblaze PRIVATE obusim_files)
