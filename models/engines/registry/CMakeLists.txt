obusim_library(ecdsa PUBLIC obusim_engine)
