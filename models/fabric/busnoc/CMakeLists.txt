obusim_library(busnoc PUBLIC obusim_tlm)
