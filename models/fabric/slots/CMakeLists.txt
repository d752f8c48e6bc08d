obusim_library(slots PUBLIC obusim_tlm)
