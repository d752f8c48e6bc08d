obusim_library(engine API engine.h PUBLIC obusim_crypto)
