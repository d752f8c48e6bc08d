obusim_library(register_set PUBLIC obusim_dna)
