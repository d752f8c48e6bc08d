obusim_library(lattice PUBLIC obusim_engine)
