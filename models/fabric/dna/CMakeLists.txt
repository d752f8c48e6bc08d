obusim_library(dna PUBLIC obusim_slots)
