obusim_library(endpoints PUBLIC obusim_tlm)
