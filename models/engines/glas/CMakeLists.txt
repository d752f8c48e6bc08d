obusim_library(glas PUBLIC obusim_engine)
