obusim_library(controller PUBLIC obusim_tlm)
