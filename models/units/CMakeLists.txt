obusim_library(units PUBLIC obusim_engine obusim_tlm)
