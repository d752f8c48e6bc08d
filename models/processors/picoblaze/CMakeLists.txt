obusim_library(picoblaze PUBLIC obusim_tlm)
