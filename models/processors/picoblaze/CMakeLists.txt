obusim_library(picoblaze PUBLIC obusim_base)
