obusim_library(trust PUBLIC obusim_wire)
