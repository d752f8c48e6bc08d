obusim_library(assembler COLD . API assembler.h PUBLIC obusim_picoblaze PRIVATE obusim_files)
